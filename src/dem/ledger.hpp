#pragma once

#include "core/sum.hpp"
#include "dem/grains.hpp"
#include "graintouch/simulation.hpp"

namespace graintouch::dem {

/// What some mass carries as it moves with a grain.
struct Carried {
  Vec3 momentum{};
  Vec3 angular_momentum{};
  /// Kinetic, rotational, and of weight.
  double energy = 0;

  void add(const Carried& other, double sign = 1) {
    *this = {momentum + sign * other.momentum, angular_momentum + sign * other.angular_momentum,
             energy + sign * other.energy};
  }
};

/// A fixed grain is outside of the sums.
inline Carried carried_by(const Body& body, const Physics& physics) {
  const double mass = body.mobility > 0 ? 1 / body.mobility : 0;
  const double inertia = inertia_ratio * mass * body.radius * body.radius;
  return {mass * body.velocity, mass * cross(body.center, body.velocity) + inertia * body.spin,
          0.5 * (mass * dot(body.velocity, body.velocity) + inertia * dot(body.spin, body.spin)) -
              mass * dot(physics.fall(body.radius, body.mobility), body.center)};
}

/// What merging, breakup and burning have taken from the grains.
struct Books {
  Sum gas_mass;
  Carried burnt;
  /// What drag gave to grains whose own impulses no longer hold it.
  Impulse earlier_drag{};
  double merging_energy = 0;
  double breakup_energy = 0;
  double reshaping_energy = 0;
  std::int64_t merges = 0;
  std::int64_t breakups = 0;
  std::int64_t burnouts = 0;
  std::int64_t next_id = 0;
  /// The smallest radius at the start. The default limits on size follow from it.
  double first_radius = 0;
  std::vector<Lineage> lineage;

  [[nodiscard]] double least_radius(const std::optional<double>& min_diameter) const {
    return min_diameter ? *min_diameter / 2 : 0.1 * first_radius;
  }
};

} // namespace graintouch::dem
