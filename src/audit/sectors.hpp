#pragma once

#include "core/lattice.hpp"
#include "graintouch/audit.hpp"

namespace graintouch::audits {

/// A sector's indices. They are whole numbers, in doubles so that a far grain cannot overflow them.
using Sector = Vec3;

/// How a grid's cell size cuts up one box.
class Sectors {
public:
  Sectors(const Lattice& lattice, double cell_size);

  [[nodiscard]] Sector of(const Vec3& point) const;
  /// How many sectors each axis has, or 0 if it is open.
  [[nodiscard]] const Vec3& counts() const { return counts_; }
  /// How many layers are certain to hold every grain within `reach`.
  [[nodiscard]] double layers_for(double reach) const;
  [[nodiscard]] Place place(const Sector& a, const Sector& b, std::int64_t shell) const;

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
