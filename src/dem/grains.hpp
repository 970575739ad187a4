#pragma once

#include "dem/physics.hpp"

namespace graintouch::dem {

/// What a contact reads of a grain, as three rows that each load as one vector.
struct alignas(32) Body {
  Vec3 center;
  /// The radius, and half of the longest neck.
  double reach;
  /// Half a step behind the centre, like the spin.
  Vec3 velocity;
  /// The inverse of the mass, or 0 for a fixed grain.
  double mobility;
  Vec3 spin;
  double radius;
};

/// What the contacts add up for a grain. All is zero between steps.
struct alignas(64) Load {
  Vec3 force;
  /// Over the mass, it tells how near the step is to instability, which sets in at about 4.
  double stiffness;
  Vec3 torque;
  double unused;

  void add(const Vec3& push, double stiffer, const Vec3& turn) {
    *this = {force + push, stiffness + stiffer, torque + turn, 0};
  }
};

/// The solver's grains, in an order that keeps neighbours near in memory.
struct Grains {
  /// These two go on past `size()` with the blocks' copies of each other's grains.
  Array<Body> bodies;
  Array<Load> loads;
  Array<std::uint8_t> materials;
  /// Each grain's position in the frame.
  Array<std::int32_t> rows;
  /// The centres at the last search.
  Array<Vec3> anchors;
  /// A host's, or none.
  Array<Vec3> gas_velocities;
  /// What drag has given each grain, if there is a gas.
  Array<Vec3> drag_impulses;

  /// These stay in the order of the frame.
  Array<std::int64_t> ids;
  Array<std::int32_t> types;
  std::vector<std::string> type_names;

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] std::int64_t id(std::size_t grain) const { return ids[rows[grain]]; }

  /// Adds zero loads until each body has one.
  void make_loads();
  /// Sets what follows from the radii and materials.
  void weigh(const Physics& physics);
  /// Puts the grain `order[k]` at `k`.
  void reorder(const Array<std::int32_t>& order, int threads);
};

/// Throws `Error` for a grain that cannot be simulated.
Grains grains_of(const Frame& frame, const Physics& physics);

/// Of a sample, or 1 if there are none.
double median_of(Radii radii);

/// Brings a centre into a periodic box, and returns the cell that it was in.
inline Shift wrap(Vec3& center, const Lattice& lattice) {
  if (!lattice.periodic()) {
    return {};
  }
  const Shift cell = Lattice::cell_at(lattice.fractions(center));
  center = is_zero(cell) ? center : center - lattice.offset(cell);
  return cell;
}

inline Centers centers_of(const Grains& grains) {
  return Centers::interleaved(reinterpret_cast<const double*>(grains.bodies.data()), grains.size(),
                              sizeof(Body) / sizeof(double));
}

inline Radii sizes_of(const Grains& grains, double Body::* size) {
  return {grains.size() == 0 ? nullptr : &(grains.bodies[0].*size), grains.size(),
          sizeof(Body) / sizeof(double)};
}

} // namespace graintouch::dem
