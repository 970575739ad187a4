#include "io/delimited.hpp"

#include <algorithm>

namespace graintouch::io {

bool has_decimal_comma(std::string_view field) {
  return field.contains(',') && is_digit(field.back()) && to_number(field, ',');
}

std::size_t count_numbers(const Fields& fields) {
  return static_cast<std::size_t>(std::ranges::count_if(
      fields, [](std::string_view field) { return to_number(field) || has_decimal_comma(field); }));
}

Fields split_row(std::string_view line, char delimiter) {
  const std::size_t comment = line.find('#', starts_comment(line) ? 0 : 1);
  const bool comment_ends_row =
      comment != std::string_view::npos && comment > 0 && is_space(line[comment - 1]) &&
      !line.substr(comment).contains({&delimiter, delimiter == ' ' ? 0U : 1U});
  Fields fields =
      split(comment_ends_row || delimiter == ' ' ? line.substr(0, comment) : line, delimiter);
  while (!fields.empty() && fields.back().empty()) {
    fields.pop_back();
  }
  return fields;
}

char delimiter_of(std::string_view line) {
  return std::ranges::max(delimiters, {},
                          [&](char one) { return count_numbers(split_row(line, one)); });
}

} // namespace graintouch::io
