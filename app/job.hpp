#pragma once

#include <functional>
#include <map>
#include <set>

#include "summary.hpp"

namespace graintouch::app {

/// One command's pass over its frames: reading, progress, summaries and output files.
class Job {
public:
  /// Refuses outputs that would replace an input or each other. Empty names are no outputs.
  Job(const Common& common, const std::vector<std::string>& outputs);

  /// Calls `work` for each frame and prints its summary. The files appear once all have gone well,
  /// except that a name with `*` gets each frame's file as it is done.
  void run(const std::function<void(const Frame&, Summary&)>& work);

  /// The writer of one of the outputs, for the frame at hand.
  Writer& writer(const std::string& output);

private:
  void open(const std::string& output, const std::string& file);
  void commit(bool numbered);

  const Common& common_;
  Trajectory trajectory_;
  /// The device and inode of each input that is a regular file.
  std::set<std::pair<std::uint64_t, std::uint64_t>> inputs_;
  Frame frame_;
  std::map<std::string, Writer> writers_;
  bool output_is_taken_ = false;
};

} // namespace graintouch::app
