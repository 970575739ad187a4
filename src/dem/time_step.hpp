#pragma once

#include "dem/grains.hpp"

namespace graintouch::dem {

/// The model's step, or else one that resolves the contacts and the drag (docs/solver.md).
/// `deepest` is the greatest overlap so far, as a share of the smaller radius.
double choose_time_step(const Grains& grains, const Physics& physics, double deepest, double time);

} // namespace graintouch::dem
