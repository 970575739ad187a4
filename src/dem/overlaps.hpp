// Overlaps that grains start with.
#pragma once

#include <functional>

#include "dem/grains.hpp"

namespace graintouch::dem {

/// For two grains, or for a grain and -1, which is a wall.
using Excuse = std::function<bool(std::int32_t, std::int32_t)>;

/// Returns the deepest overlap that is not `excused`, as a share of the smaller radius. Throws
/// `Error` if it is past one half.
double check_overlaps(const Grains& grains, const Physics& physics, const Excuse& excused,
                      double time, int threads);

} // namespace graintouch::dem
