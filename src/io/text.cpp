#include "io/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fast_float/fast_float.h>

#include "io/problem.hpp"

namespace graintouch::io {

bool starts_comment(std::string_view text) {
  if (!text.starts_with('#')) {
    return text.starts_with('%') || text.starts_with('!');
  }
  const std::size_t end = text.find_first_of(",;|\t ");
  const std::string_view cell = text.substr(0, end);
  const bool shouts = cell.size() > 3 && (cell.back() == '!' || cell.back() == '?') &&
                      end != std::string_view::npos && text[end] != ' ';
  return !shouts && !is_one_of(cell, {"#N/A", "#N/D", "#NV"});
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string_view take_word(std::string_view& text) {
  const auto* const begin = std::ranges::find_if_not(text, is_space);
  const auto* const end = std::find_if(begin, text.end(), is_space);
  text = {end, text.end()};
  return {begin, end};
}

std::string_view take_field(std::string_view& line, char delimiter) {
  const auto ends_field = [=](char letter) {
    return delimiter == ' ' ? is_space(letter) : letter == delimiter;
  };
  const auto* const begin = std::ranges::find_if(line, [&](char letter) {
    return !is_space(letter) || (delimiter != ' ' && ends_field(letter));
  });
  const auto* end = begin;
  for (bool quoted = false; end != line.end() && (quoted || !ends_field(*end)); ++end) {
    quoted = quoted != (*end == '"' && *begin == '"');
  }
  line = {end, line.end()};
  const std::string_view field = trim({begin, end});
  const bool quoted =
      field.size() >= 2 && field.front() == field.back() && (field[0] == '"' || field[0] == '\'');
  return quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

std::vector<std::string_view> split(std::string_view line, char delimiter) {
  std::vector<std::string_view> fields;
  while (!trim(line).empty()) {
    fields.push_back(take_field(line, delimiter));
    line.remove_prefix(line.empty() ? 0 : 1);
  }
  return fields;
}

std::optional<double> to_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  if (constexpr std::string_view typeset_minus = "−"; text.starts_with(typeset_minus)) {
    text.remove_prefix(typeset_minus.size());
    const auto size =
        !text.empty() && is_digit(text[0]) ? to_number(text, decimal_mark) : std::nullopt;
    return size ? std::optional(-*size) : std::nullopt;
  }
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto parsed = fast_float::from_chars_advanced(
      text.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (text.empty() || parsed.ec == std::errc::invalid_argument) {
    return std::nullopt;
  }
  if (parsed.ptr == end) {
    return value;
  }
  if (*parsed.ptr != 'd' && *parsed.ptr != 'D') {
    return std::nullopt;
  }
  std::string plain(text);
  plain[static_cast<std::size_t>(parsed.ptr - text.data())] = 'e';
  return to_number(plain, decimal_mark);
}

std::optional<std::int64_t> to_integer(std::string_view text, char decimal_mark) {
  std::int64_t whole = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (parsed.ec == std::errc() && parsed.ptr == text.data() + text.size()) {
    return whole;
  }
  const auto number = to_number(text, decimal_mark);
  if (number && std::abs(*number) < 0x1p53 && *number == std::floor(*number)) {
    return static_cast<std::int64_t>(*number);
  }
  return std::nullopt;
}

std::vector<double> to_numbers(const std::vector<std::string_view>& words, std::size_t count,
                               std::string_view what) {
  std::vector<double> numbers;
  for (const std::string_view word : words) {
    if (const auto number = to_number(word); number && std::isfinite(*number)) {
      numbers.push_back(*number);
    }
  }
  if (numbers.size() != count || words.size() != count) {
    refuse("expected {} number{} for {}, but found '{}'", count, count == 1 ? "" : "s", what,
           excerpt(fmt::format("{}", fmt::join(words, " ")), 80));
  }
  return numbers;
}

void Digits::include(std::string_view number) {
  const char* begin = number.data();
  const char* end = begin + number.size();
  int exponent = 0;
  for (const char* at = end - std::min<std::size_t>(number.size(), 6); at < end; ++at) {
    if (*at > '9') {
      std::from_chars(at + (at + 1 < end && at[1] == '+' ? 2 : 1), end, exponent);
      end = at;
    }
  }
  const char* mark = std::find_if(begin, end, [](char c) { return c == '.' || c == ','; });
  while (begin < end && *begin < '1') {
    ++begin;
  }
  while (begin < end && end[-1] < '1') {
    --end;
  }
  if (begin < end) {
    significant = std::max(significant, int(end - begin) - (begin < mark && mark < end ? 1 : 0));
    decimals = std::max(decimals, int(end - mark) - (mark < end ? 1 : 0) - exponent);
  }
}

void Digits::include(const Digits& other) {
  significant = std::max(significant, other.significant);
  decimals = std::max(decimals, other.decimals);
}

} // namespace graintouch::io
