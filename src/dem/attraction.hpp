// The pull of a centre grain on all others.
#pragma once

#include "dem/grains.hpp"

namespace graintouch::dem {

/// The acceleration towards the centre, over the distance from it.
inline double pull_per_length(const Attraction& attraction, double squared_distance) {
  if (attraction.law == Attraction::Law::linear) {
    return attraction.strength;
  }
  const double softened = squared_distance + attraction.softening * attraction.softening;
  const double distance = std::sqrt(softened);
  return softened > 0
             ? attraction.strength /
                   (attraction.law == Attraction::Law::constant ? distance : distance * softened)
             : 0;
}

/// For each kilogram.
inline double potential(const Attraction& attraction, double squared_distance) {
  const double distance = std::sqrt(squared_distance + attraction.softening * attraction.softening);
  return attraction.strength * (attraction.law == Attraction::Law::constant ? distance
                                : attraction.law == Attraction::Law::linear ? 0.5 * squared_distance
                                                                            : -1 / distance);
}

/// To the centre grain's nearest image.
inline Vec3 towards_center(const Grains& grains, const Lattice& lattice, const Vec3& point) {
  const Vec3 d = grains.bodies[grains.center].center - point;
  return lattice.periodic() ? d - lattice.offset(lattice.nearest_image(d)) : d;
}

/// Adds the pull and its reaction to the loads, if there is a centre grain.
void attract(Grains& grains, const Physics& physics, int threads);

double attraction_energy(const Grains& grains, const Physics& physics);

} // namespace graintouch::dem
