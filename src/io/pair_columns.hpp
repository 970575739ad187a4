#pragma once

#include "io/delimited.hpp"

namespace graintouch::io {

/// The two columns that hold a pair list's ids: those of the user's request, or those whose names
/// say so, or the only two whose values in `rows` look like ids. Refuses a list that leaves a
/// doubt.
std::array<std::size_t, 2> choose_pair_columns(const std::vector<std::string>& names,
                                               const std::vector<Fields>& rows,
                                               std::string_view request);

/// Whether a column with this name says which moment a row is from.
bool names_a_moment(std::string_view name);

} // namespace graintouch::io
