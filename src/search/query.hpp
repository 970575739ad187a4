#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "core/lattice.hpp"

namespace graintouch::search {

/// A grain's x, y, z and radius.
using Record = std::array<double, 4>;

constexpr std::size_t max_grains = 2'000'000'000;

/// The input of one search.
struct Query {
  /// Throws `Error` for a bad count, box, gap or thread count. Grains are checked as they are read.
  Query(Centers centers, Radii radii, const Box& box, double gap, int threads);

  Centers centers;
  Radii radii;
  Lattice lattice;
  double gap;
  int threads;

  [[nodiscard]] std::size_t size() const { return centers.size(); }

  /// Throws `Error`, naming the first grain from `begin` on that is not valid, if there is one.
  void check_grains(std::size_t begin, std::size_t end) const;

  /// The cell that the search moves a grain out of.
  [[nodiscard]] Shift home_cell(std::size_t grain) const {
    return Lattice::cell_at(lattice.fractions(centers[grain]));
  }

  /// The predicate on the caller's own numbers.
  [[nodiscard]] bool touching(std::size_t i, std::size_t j, const Shift& shift) const {
    return touches(separation(centers[i], centers[j], lattice.offset(shift)), radii[i], radii[j],
                   gap);
  }
};

/// Throws `Error` unless a distance such as the gap is finite and not negative.
void check_distance(const char* name, double distance);

} // namespace graintouch::search
