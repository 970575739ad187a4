#pragma once

#include <functional>
#include <map>

#include "summary.hpp"

namespace graintouch::app {

/// One command's pass over its frames: reading, progress, summaries and output files.
class Job {
public:
  /// Refuses outputs that would replace an input or each other. Empty names are no outputs.
  Job(const Common& common, const std::vector<std::string>& outputs,
      const std::vector<std::string>& other_inputs = {});

  /// Calls `work` for each frame and prints its summary. The files appear once all have gone well,
  /// except that a name with `*` gets each frame's file as it is done.
  void run(const std::function<void(const Frame&, Summary&)>& work);

  /// The writer of one of the outputs, for the frame at hand.
  Writer& writer(const std::string& output);

  [[nodiscard]] bool is_range() const { return trajectory_.is_range(); }

private:
  void open(const std::string& output, const std::string& file);
  void commit(bool numbered);

  const Common& common_;
  Trajectory trajectory_;
  std::vector<std::filesystem::path> inputs_;
  Frame frame_;
  std::map<std::string, Writer> writers_;
  bool output_is_taken_ = false;
};

} // namespace graintouch::app
