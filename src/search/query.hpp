#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "core/lattice.hpp"
#include "core/limits.hpp"
#include "search/shape.hpp"

namespace graintouch::search {

/// One of `grains` grains, from the `row`th of `rows` equal stretches of them.
constexpr std::size_t sampled_grain(std::size_t row, std::size_t rows, std::size_t grains) {
  return row * grains / rows + scramble(row) % (grains / rows);
}

GRAINTOUCH_SHARED inline bool is_valid(const Vec3& center, double radius, const Lattice& lattice) {
  return is_finite(center) && is_distance(radius) &&
         (!lattice.periodic() || lattice.within_limits(center));
}

/// Throws `Error` with the reason why a grain is not valid.
[[noreturn]] void refuse_grain(std::size_t grain, const Vec3& center, double radius);

/// Throws `Error` for too many grains.
void check_size(std::size_t grains);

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

  [[nodiscard]] std::size_t sampled_grain(std::size_t row, std::size_t rows) const {
    return search::sampled_grain(row, rows, size());
  }

  [[nodiscard]] bool valid(std::size_t grain) const {
    return is_valid(centers[grain], radii[grain], lattice);
  }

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
