// Rows of a table whose delimiter is not known beforehand.
#pragma once

#include <array>

#include "io/text.hpp"

namespace graintouch::io {

using Fields = std::vector<std::string_view>;

inline constexpr std::array delimiters{';', '|', '\t', ',', ' '};
constexpr std::size_t max_title_lines = 1000;

bool has_decimal_comma(std::string_view field);
std::size_t count_numbers(const Fields& fields);

/// Leaves out a comment at the end, and empty last fields.
Fields split_row(std::string_view line, char delimiter);

/// The delimiter that gives the most numbers.
char delimiter_of(std::string_view line);

} // namespace graintouch::io
