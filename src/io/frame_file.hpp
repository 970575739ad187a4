#pragma once

#include "graintouch/read.hpp"
#include "io/input.hpp"

namespace graintouch::io {

/// The frames of one file, in whatever format it has. It throws `Error` with the file and line.
class FrameFile {
public:
  explicit FrameFile(const std::filesystem::path& file);
  FrameFile(std::string_view contents, const std::string& name);

  [[nodiscard]] bool has_frame();
  void read(Frame& frame, const ReadOptions& options);
  void pass();
  /// Reads the last frame, and returns how many there were.
  std::size_t read_last(Frame& frame, const ReadOptions& options);

  [[nodiscard]] std::optional<double> progress() const { return input_->progress(); }

  struct Format;

private:
  void detect();

  std::string name_;
  std::optional<Input> input_;
  const Format* format_ = nullptr;
  bool started_ = false;
};

} // namespace graintouch::io
