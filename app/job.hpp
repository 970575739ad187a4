#pragma once

#include <functional>
#include <map>
#include <set>

#include "summary.hpp"

namespace graintouch::app {

/// One command's pass over its frames: reading, progress, summaries and output files.
class Job {
public:
  explicit Job(const Common& common);

  [[nodiscard]] bool is_range() const { return trajectory_.is_range(); }

  /// Names further inputs, which no output may replace.
  void protect(const std::vector<std::filesystem::path>& inputs);
  /// Refuses outputs that would replace an input or each other. Empty names are no outputs.
  void add_outputs(const std::vector<std::string>& outputs);

  /// Calls `work` for each frame and prints its summary. The files appear once all have gone well,
  /// except that a name with `*` gets each frame's file as it is done. `close` words what follows a
  /// range of frames in text.
  void run(const std::function<void(const Frame&, Summary&)>& work,
           const std::function<void(Summary&)>& close = {});

  /// Whether `--report` takes each frame's page. Otherwise there is one page at the end, if any.
  [[nodiscard]] bool reports_each_frame() const;
  void add_report(const Report& report, Summary& summary);

  /// The writer of one of the outputs, for the frame at hand. It is null without a name, and in
  /// a process that does not lead.
  Writer* writer(const std::string& output);
  /// Over a range, a table's rows start with their frame.
  Table dated(Table table);
  /// Adds a table to an output, if it has a name.
  void add_rows(const std::string& output, Table table);
  /// The same for a row that every process has.
  void add_totals(const std::string& output, Table row);
  void add_grains(const std::string& output, const Table& results = {});

private:
  void open(const std::string& output, const std::string& file);
  void commit(bool numbered);

  const Common& common_;
  Trajectory trajectory_;
  /// The device and inode of each input that is a regular file.
  std::set<std::pair<std::uint64_t, std::uint64_t>> inputs_;
  Frame frame_;
  std::map<std::string, Writer> writers_;
  /// Which of the columns for timestep and time the tables have. The first frame settles it.
  std::optional<std::pair<bool, bool>> moments_;
  bool output_is_taken_ = false;
};

} // namespace graintouch::app
