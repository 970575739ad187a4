#pragma once

#include "audit/sectors.hpp"

namespace graintouch::audits {

/// How many pairs of grains in these sectors lie within a grid's stencil. It visits no pair, and
/// takes O(n log n log shell) time. `counts` is that of `Sectors`.
std::int64_t count_checks(std::span<const Sector> sectors, const Vec3& counts,
                          const SectorGrid& grid);

} // namespace graintouch::audits
