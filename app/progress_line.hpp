#pragma once

#include <cstdio>
#include <string>

#include <unistd.h>

namespace graintouch::app {

/// A line on the terminal that the next output wipes.
class ProgressLine {
public:
  explicit ProgressLine(bool wanted = true) : shown_(wanted && isatty(STDERR_FILENO) != 0) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  [[nodiscard]] bool is_shown() const { return shown_; }

  void show(const std::string& text) const {
    wipe();
    std::fputs(shown_ ? text.c_str() : "", stderr);
  }

  void wipe() const { std::fputs(shown_ ? "\r\033[K" : "", stderr); }

private:
  bool shown_;
};

} // namespace graintouch::app
