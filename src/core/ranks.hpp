// Picks by rank among many values.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "graintouch/array.hpp"

namespace graintouch {

/// The value with so many below it, or else the largest, or 0 if there is none. It reorders them.
inline double value_at_rank(std::span<double> values, std::size_t rank) {
  if (values.empty()) {
    return 0;
  }
  const auto at = values.begin() + std::ptrdiff_t(std::min(rank, values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// The positions of the `count` least values, in rising order of position.
inline Array<std::int32_t> positions_of_least(std::span<const double> values, std::size_t count) {
  Array<std::int32_t> positions(values.size());
  std::ranges::iota(positions, 0);
  if (count < values.size()) {
    std::ranges::nth_element(positions, positions.begin() + std::ptrdiff_t(count), {},
                             [&](std::int32_t at) { return std::pair(values[at], at); });
    positions.resize(count);
    std::ranges::sort(positions);
  }
  return positions;
}

} // namespace graintouch
