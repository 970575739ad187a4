#pragma once

#include "search/bounds.hpp"
#include "search/query.hpp"

namespace graintouch::search {

/// Thrown when floats turn out too coarse for a cloud. The search then starts again in doubles.
struct TooCoarse : std::exception {};

/// How a tree stores lengths. The default is the caller's own doubles, on which a test is the
/// predicate itself. Floats are twice as quick: their radii are padded so that no contact is lost,
/// and the predicate decides the hits within a margin. docs/exactness.md derives both.
struct Precision {
  /// A float's relative rounding error.
  static constexpr double rounding = 0x1p-24;
  /// Stored floats stay below this, and stored radii above `least_pad`, so squares stay normal.
  static constexpr float largest = 0x1p40F;
  static constexpr double least_pad = 0x1p-60;
  static constexpr double pad_per_radius = 32 * rounding;

  bool floats = false;
  /// A float tree holds `(x - origin) * scale`. The scale is a power of two.
  Vec3 origin{};
  double scale = 1;
  /// Times |x| + |y| + |z|.
  double pad_per_coordinate = 0;
  /// The largest `Lattice::wrapping_error` in any stored radius.
  double wrapping_pad = 0;

  /// Floats around the middle of the cloud, unless a sample shows that they cannot resolve it.
  static Precision choose(const Query& query);

  /// A float tree holds half of the gap in each radius.
  [[nodiscard]] double gap(const Query& query) const { return floats ? 0 : query.gap; }

  /// A hit that lies deeper than this is a contact. It holds between a grain within `bounds` and a
  /// grain no larger, moved by `offset`. All are stored lengths.
  [[nodiscard]] double sure_depth(const Bounds<double>& bounds, const Vec3& offset) const;
};

} // namespace graintouch::search
