#pragma once

#include <optional>

#include "audit/sectors.hpp"

namespace graintouch::audits {

/// The ordered pairs of grains within `reach` on each axis, each grain with itself included. It is
/// nothing unless the reach is short and a plane of sectors fits in memory. `counts` is that of
/// `Sectors`.
std::optional<std::int64_t> count_by_planes(std::span<const Sector> sectors, const Vec3& counts,
                                            const Vec3& reach);

} // namespace graintouch::audits
