#pragma once

#include "core/lattice.hpp"
#include "graintouch/model.hpp"

namespace graintouch::dem {

struct Manner {
  /// The share of a move that carries on into the next.
  double inertia;
  double stride;
  /// Whether a grain goes on moving once it is free.
  bool coasts;
};

/// No grain goes much further than it must.
constexpr Manner gently{0.95, 2.5, false};
/// The grains shake as they settle, and find room several times sooner.
constexpr Manner shaking{0.99, 5, true};

/// Pushes grains apart, and off the walls, until none overlap or no room is left. It moves none
/// that is `fixed`. Returns the deepest overlap that remains, as a share of the smaller radius. The
/// result does not depend on the thread count.
double push_apart(Array<Vec3>& centers, const Array<double>& radii, const std::vector<bool>& fixed,
                  const Lattice& lattice, const std::vector<Wall>& walls, const Manner& manner,
                  int threads);

} // namespace graintouch::dem
