// Overlaps that grains start with.
#pragma once

#include "dem/grains.hpp"

namespace graintouch::dem {

/// Returns the deepest overlap, as a share of the smaller radius. Throws `Error` if it is past one
/// half, unless it is between grains that are `excused`.
double check_overlaps(const Grains& grains, const Physics& physics,
                      const std::vector<bool>& excused, double time, int threads);

} // namespace graintouch::dem
