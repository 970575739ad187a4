#pragma once

#include <filesystem>
#include <functional>

#include "graintouch/table.hpp"

namespace graintouch {

struct RunProgress {
  std::int64_t step = 0;
  double time = 0;
  /// The share of the whole case that is done.
  double share = 0;
  double seconds_left = 0;
};

struct RunOptions {
  /// Go on from the checkpoint in the output folder.
  bool resume = false;
  /// Replace the output of an earlier run.
  bool overwrite = false;
  /// Check the contacts against a fresh search every so many steps.
  std::int64_t verify_steps = 0;
  int threads = 0;
  /// Called about 20 times a second. If it returns false, the run writes a checkpoint and stops.
  std::function<bool(const RunProgress&)> on_progress{};
  /// Called with what the run assumed or changed.
  std::function<void(const std::string&)> on_note{};
};

struct RunResult {
  /// False if `on_progress` stopped it.
  bool finished = false;
  std::filesystem::path folder;
  std::int64_t step = 0;
  /// Over this call's steps, without their output.
  double grain_steps_per_second = 0;
  /// What `series.csv` holds.
  Table series;
};

/// Runs a case file and writes its outputs. Throws `Error` for bad input, and if a step fails.
RunResult run(const std::filesystem::path& case_file, const RunOptions& options = {});

} // namespace graintouch
