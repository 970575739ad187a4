#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "core/lattice.hpp"
#include "core/limits.hpp"
#include "search/shape.hpp"

namespace graintouch::search {

/// The input of one search.
struct Query {
  /// Throws `Error` for a bad count, box, gap or thread count. Grains are checked as they are read.
  Query(Centers centers, Radii radii, const Box& box, double gap, int threads);

  Centers centers;
  Radii radii;
  Lattice lattice;
  double gap;
  int threads;
  bool with_shifts = false;

  [[nodiscard]] std::size_t size() const { return centers.size(); }

  /// One grain from the `row`th of `rows` equal stretches of the input.
  [[nodiscard]] std::size_t sampled_grain(std::size_t row, std::size_t rows) const {
    return row * size() / rows + scramble(row) % (size() / rows);
  }

  [[nodiscard]] bool valid(std::size_t grain) const;

  /// Throws `Error`, naming the first grain from `begin` on that is not valid, if there is one.
  void check_grains(std::size_t begin, std::size_t end) const;

  /// The cell that the search moves a grain out of.
  [[nodiscard]] Shift home_cell(std::size_t grain) const {
    return Lattice::cell_at(lattice.fractions(centers[grain]));
  }

  void prefetch(std::size_t grain) const {
    __builtin_prefetch(&centers(grain, 0));
    __builtin_prefetch(&centers(grain, 2));
    __builtin_prefetch(&radii[grain]);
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
