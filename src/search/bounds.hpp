#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "graintouch/box.hpp"

namespace graintouch::search {

/// A grain's x, y, z and radius.
template <class Real> using Record = std::array<Real, 4>;

template <class Real> Vec3 center_of(const Record<Real>& record) {
  return {record[0], record[1], record[2]};
}

inline Record<double> record_of(const Vec3& center, double radius) {
  return {center[0], center[1], center[2], radius};
}

/// The least and greatest x, y, z and radius of some grains.
template <class Real> struct Bounds {
  static constexpr Real infinity = std::numeric_limits<Real>::infinity();
  Record<Real> low{infinity, infinity, infinity, infinity};
  Record<Real> high{-infinity, -infinity, -infinity, -infinity};

  template <class Other> void include(const Bounds<Other>& other) {
    for (int field = 0; field < 4; ++field) {
      low[field] = std::min<Real>(low[field], other.low[field]);
      high[field] = std::max<Real>(high[field], other.high[field]);
    }
  }

  void include(const Record<Real>& record) { include(Bounds{record, record}); }

  [[nodiscard]] Real radius() const { return high[3]; }

  /// Half of the box's edges, which cannot overflow.
  [[nodiscard]] Vec3 half_extents() const {
    return {high[0] / 2 - low[0] / 2, high[1] / 2 - low[1] / 2, high[2] / 2 - low[2] / 2};
  }
};

} // namespace graintouch::search
