#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace graintouch::io {

/// What is wrong with an input. Whoever opened the input adds its name, and the line that it has
/// reached unless `line` is set.
struct Problem : std::runtime_error {
  /// For formats and causes that have no line.
  static constexpr std::uint64_t whole_file = ~std::uint64_t{0};

  explicit Problem(const std::string& cause, std::uint64_t line = 0)
      : std::runtime_error(cause), line(line) {}

  std::uint64_t line;
  /// The system's `errno`, if it is the cause.
  int system_error = 0;
};

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> cause, Values&&... values) {
  throw Problem(fmt::format(cause, std::forward<Values>(values)...));
}

/// Text from a file, made short and safe to print.
std::string excerpt(std::string_view text, std::size_t most = 40);

/// Refuses a declared count past the limit on grains.
std::size_t checked_count(std::string_view text);

/// Refuses to take this much more memory if it is not there.
void require_memory(double bytes);

/// Refuses compressed data that grows more than real particle data does.
void check_expansion(double compressed, double expanded);

} // namespace graintouch::io
