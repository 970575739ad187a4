// Why a step cannot go on. Each of these throws `Error`.
#pragma once

#include "dem/sweep.hpp"

namespace graintouch::dem {

/// For a batch in which `any_trouble` holds.
[[noreturn]] void fail_at_contact(const Batch& batch, const Block& block, const NarrowList& list,
                                  std::size_t first, const Grains& grains, const Stride& stride);

/// Throws if a grain's contacts together are unstable, or if it moves too far in a step.
void check_motion(const Extremes& extremes, const Grains& grains, const Physics& physics,
                  double step);

} // namespace graintouch::dem
