#pragma once

#include <array>

namespace graintouch {

using Vec3 = std::array<double, 3>;

/// The space that the grains live in. The default is open on every side.
struct Box {
  /// The corner that the cell's edges start from.
  Vec3 origin{};
  /// The edges a, b and c, one a row. The search reads only the periodic ones.
  std::array<Vec3, 3> cell{};
  /// Whether space repeats along a, b and c.
  std::array<bool, 3> periodic{};

  /// A box with its edges along x, y and z.
  static Box orthogonal(const Vec3& low, const Vec3& high, std::array<bool, 3> periodic) {
    return {low,
            {{{high[0] - low[0], 0, 0}, {0, high[1] - low[1], 0}, {0, 0, high[2] - low[2]}}},
            periodic};
  }

  [[nodiscard]] constexpr bool any_periodic() const {
    return periodic[0] || periodic[1] || periodic[2];
  }

  bool operator==(const Box&) const = default;
};

} // namespace graintouch
