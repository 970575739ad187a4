#pragma once

#include <cmath>

#include "core/shared.hpp"
#include "graintouch/contacts.hpp"

namespace graintouch {

/// The contact predicate, for doubles and for vectors of them. It is a macro because each
/// instruction set compiles its own vector code, which cannot call a function built for another.
/// Every step is monotonic under rounding, so lower bounds on |d| and upper bounds on the radii
/// can only turn a miss into a hit (docs/exactness.md).
#define GRAINTOUCH_TOUCHES(dx, dy, dz, radius_i, radius_j, gap)                                    \
  ((dx) * (dx) + (dy) * (dy) + (dz) * (dz) <                                                       \
   ((radius_i) + (radius_j) + (gap)) * ((radius_i) + (radius_j) + (gap)))

GRAINTOUCH_SHARED inline bool touches(const Vec3& d, double radius_i, double radius_j, double gap) {
  return GRAINTOUCH_TOUCHES(d[0], d[1], d[2], radius_i, radius_j, gap);
}

/// `shift * cell`, summed in the order a, b, c.
GRAINTOUCH_SHARED inline Vec3 image_offset(const Shift& shift, const std::array<Vec3, 3>& cell) {
  const auto along = [&](int axis) {
    return shift[0] * cell[0][axis] + shift[1] * cell[1][axis] + shift[2] * cell[2][axis];
  };
  return {along(0), along(1), along(2)};
}

/// From centre `i` to the image of centre `j`.
GRAINTOUCH_SHARED inline Vec3 separation(const Vec3& i, const Vec3& j, const Vec3& offset) {
  return {j[0] - i[0] + offset[0], j[1] - i[1] + offset[1], j[2] - i[2] + offset[2]};
}

GRAINTOUCH_SHARED inline double overlap(const Vec3& d, double radius_i, double radius_j) {
  return radius_i + radius_j - std::sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
}

} // namespace graintouch
