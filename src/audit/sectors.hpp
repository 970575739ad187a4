#pragma once

#include <algorithm>

#include "core/lattice.hpp"
#include "graintouch/audit.hpp"

namespace graintouch::audits {

/// A sector's indices. They are whole numbers, in doubles so that a far grain cannot overflow them.
using Sector = Vec3;

/// How far apart two sectors are.
struct Apart {
  /// On the axis where they are farthest.
  double layers = 0;
  /// On how many axes they differ.
  int axes = 0;

  [[nodiscard]] Place place(std::int64_t shell) const {
    return layers > static_cast<double>(shell) ? Place::beyond : static_cast<Place>(axes);
  }
};

/// How a grid's cell size cuts up one box.
class Sectors {
public:
  Sectors(const Lattice& lattice, double cell_size);

  /// The share of each periodic edge, and the distance along each open axis. It is the same for
  /// every cell size.
  [[nodiscard]] Vec3 locate(const Vec3& point) const;
  [[nodiscard]] Sector at(const Vec3& location) const {
    const auto along = [&](int axis) {
      return counts_[axis] == 0
                 ? std::floor(location[axis] / cell_size_)
                 : std::min(counts_[axis] - 1, std::floor(location[axis] * counts_[axis]));
    };
    return {along(0), along(1), along(2)};
  }
  [[nodiscard]] Sector of(const Vec3& point) const { return at(locate(point)); }
  /// How many sectors each axis has, or 0 if it is open.
  [[nodiscard]] const Vec3& counts() const { return counts_; }
  /// How many layers are certain to hold every grain within `reach`.
  [[nodiscard]] double layers_for(double reach) const;
  [[nodiscard]] Apart apart(const Sector& a, const Sector& b) const {
    Apart apart;
    for (int axis = 0; axis < 3; ++axis) {
      double steps = std::abs(a[axis] - b[axis]);
      steps = counts_[axis] == 0 ? steps : std::min(steps, counts_[axis] - steps);
      apart = {std::max(apart.layers, steps), apart.axes + (steps > 0 ? 1 : 0)};
    }
    return apart;
  }

  /// Distances at right angles to the sectors' faces, which lie at the multiples of `spacing`.
  [[nodiscard]] Vec3 coordinates(Vec3 point) const;
  /// The same for a displacement.
  [[nodiscard]] Vec3 across(const Vec3& d) const;
  [[nodiscard]] Vec3 spacing() const;
  /// The width of each periodic axis, or 0.
  [[nodiscard]] Vec3 periods() const;
  /// The rows turn coordinates into lengths along perpendicular axes, of which the last is kept.
  [[nodiscard]] std::array<Vec3, 3> projection() const;

private:
  const Lattice& lattice_;
  double cell_size_;
  Vec3 counts_{};
  /// Unit vectors for the open axes, at right angles to the periodic edges.
  std::array<Vec3, 3> directions_{};
  /// The thinnest sector's width.
  double least_width_ = std::numeric_limits<double>::infinity();
};

/// Whether a grid searches a sector in this place.
constexpr bool searches(const SectorGrid& grid, Place place) {
  const Place last = grid.stencil == 27   ? Place::corner
                     : grid.stencil == 19 ? Place::edge
                                          : Place::face;
  return place <= last || place == Place::unknown;
}

} // namespace graintouch::audits
