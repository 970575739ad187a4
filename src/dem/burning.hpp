#pragma once

#include "dem/ledger.hpp"

namespace graintouch::dem {

/// Kilograms of metal a second, from each square metre that is exposed.
inline double flux_at(const Burning& burning, double radius) {
  const double size = 2 * radius / burning.reference_diameter.value_or(1);
  return burning.flux * (burning.exponent == 0 ? 1 : power(size, burning.exponent));
}

/// Measures `Grains::exposed_shares`.
void measure_exposure(Grains& grains, const Physics& physics, int threads);

/// Of all grains, in kilograms a second.
double burn_rate(const Grains& grains, const Physics& physics);

/// Returns the most that a grain's reach has grown, which bulky oxide can do.
double burn(Grains& grains, const Physics& physics, double duration, int threads, Books& books);

} // namespace graintouch::dem
