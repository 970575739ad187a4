// Words and numbers in a line of text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graintouch::io {

constexpr bool is_space(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether text starts with #, % or !, but not with a spreadsheet's error such as #DIV/0!.
bool starts_comment(std::string_view text);

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// Removes the first line from `text` and returns it.
std::string_view take_line(std::string_view& text);

/// Removes the first run of non-spaces from `text` and returns it. It is empty at the end.
std::string_view take_word(std::string_view& text);

/// Removes the first field from `line`, up to the delimiter, and returns it without its padding and
/// quotes. A delimiter of ' ' stands for any run of spaces and tabs.
std::string_view take_field(std::string_view& line, char delimiter);

std::vector<std::string_view> split(std::string_view line, char delimiter = ' ');

/// The whole text as a number. It may have a plus sign or a Fortran exponent.
std::optional<double> to_number(std::string_view text, char decimal_mark = '.');

/// Also takes the likes of 12.0 and 1.2e+01.
std::optional<std::int64_t> to_integer(std::string_view text, char decimal_mark = '.');

/// Exactly `count` finite numbers, or else a `Problem` that says they were to be `what`.
std::vector<double> to_numbers(const std::vector<std::string_view>& words, std::size_t count,
                               std::string_view what);

/// The most digits that some numbers were written with, ignoring trailing zeros.
struct Digits {
  int significant = 0;
  int decimals = 0;

  void include(std::string_view number);
  void include(const Digits& other);
};

} // namespace graintouch::io
