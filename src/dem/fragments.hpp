#pragma once

#include "dem/grains.hpp"

namespace graintouch::dem {

/// Cuts a grain into equal ones that do not touch, with its centre of mass and its momentum. They
/// turn as one body, with its angular momentum. `seed` picks how the cluster lies.
std::vector<Body> fragments_of(const Body& whole, std::size_t count, std::int64_t seed);

} // namespace graintouch::dem
