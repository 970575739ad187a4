// Which files, and which of their frames.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace graintouch::io {

/// Expands names with `*`, and sorts so that "step_900" comes before "step_1000".
std::vector<std::filesystem::path> list_series(const std::vector<std::filesystem::path>& names);

/// A slice of the frames, as in Python.
struct FrameChoice {
  /// Throws `Error` for text that `ReadOptions::frames` does not allow.
  explicit FrameChoice(const std::string& text);

  std::int64_t start = 0;
  std::optional<std::int64_t> stop;
  std::int64_t step = 1;
  bool is_range = true;

  [[nodiscard]] bool is_last() const { return !is_range && start == -1; }
  [[nodiscard]] bool counts_from_end() const { return start < 0 || stop.value_or(0) < 0; }
  /// Turns the positions that count from the end into ones from the start.
  void resolve(std::int64_t frames);
};

} // namespace graintouch::io
