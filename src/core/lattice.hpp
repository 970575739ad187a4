#pragma once

#include "core/predicate.hpp"
#include "core/vec3.hpp"

namespace graintouch {

/// The periodic part of a box. Open axes have zero edges, so nothing moves along them.
class Lattice {
public:
  /// Lengths in a periodic box stay within these, so that the rounding bounds hold.
  static constexpr double min_length = 1e-100;
  static constexpr double max_length = 1e100;
  /// How many cells a grain may lie from the origin, so that shifts fit in 32 bits.
  static constexpr double max_cells_away = 5e8;

  /// Throws `Error` if the periodic edges are not finite, or do not span a cell.
  explicit Lattice(const Box& box);

  [[nodiscard]] GRAINTOUCH_SHARED bool periodic() const { return box_.any_periodic(); }
  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] GRAINTOUCH_SHARED Vec3 offset(const Shift& shift) const {
    return image_offset(shift, box_.cell);
  }

  /// The distance between the two faces that a periodic edge joins.
  [[nodiscard]] double width(int axis) const { return 1 / length(duals_[axis]); }

  /// A displacement in units of the edges.
  [[nodiscard]] GRAINTOUCH_SHARED Vec3 in_edges(const Vec3& d) const {
    return {dot(duals_[0], d), dot(duals_[1], d), dot(duals_[2], d)};
  }

  /// How many edges along each axis a box with these half widths, grown by `reach`, can span.
  [[nodiscard]] Vec3 span_in_edges(const Vec3& half_widths, double reach) const;

  /// A point in units of the edges. It is inside the box where all three are from 0 to 1.
  [[nodiscard]] GRAINTOUCH_SHARED Vec3 fractions(const Vec3& point) const {
    return in_edges(point - box_.origin);
  }

  /// The cell that holds a point with these fractions, which are within `max_cells_away`.
  GRAINTOUCH_SHARED static Shift cell_at(const Vec3& fractions) {
    const auto floor = [](double value) {
      const auto truncated = static_cast<std::int32_t>(value);
      return truncated - static_cast<std::int32_t>(value < truncated);
    };
    return {floor(fractions[0]), floor(fractions[1]), floor(fractions[2])};
  }

  /// Brings a point into a periodic box, and returns the cell that it was in.
  GRAINTOUCH_SHARED Shift wrap(Vec3& point) const {
    const Shift cell = periodic() ? cell_at(fractions(point)) : Shift{};
    point = (cell[0] | cell[1] | cell[2]) == 0 ? point : point - offset(cell);
    return cell;
  }

  /// The whole edges that come nearest to a displacement, along each axis by itself.
  [[nodiscard]] Shift nearest_image(const Vec3& d) const {
    return cell_at(in_edges(d) + Vec3{0.5, 0.5, 0.5});
  }

  /// Whether a point is near enough to the box for `cell_at` and for the bounds on rounding.
  [[nodiscard]] GRAINTOUCH_SHARED bool within_limits(const Vec3& point) const {
    return dot(magnitudes(point - box_.origin), edges_per_length_) <= max_cells_away;
  }

  /// A bound on how far rounding can move a point, relative to any image within `reach` of it,
  /// when the point is brought into the box from `cell` (docs/exactness.md).
  [[nodiscard]] GRAINTOUCH_SHARED double wrapping_error(const Vec3& point, const Shift& cell,
                                                        double reach) const {
    const Vec3 cells{std::abs(cell[0]) + 2.0, std::abs(cell[1]) + 2.0, std::abs(cell[2]) + 2.0};
    return 0x1p-46 * (dot(magnitudes(point), moved_axes_) + dot(cells, edge_magnitudes_) +
                      reach * (1 + skew_));
  }

  /// The same bound for a point that has moved from `before` to `now`, and is not brought in.
  [[nodiscard]] double drift_error(const Vec3& now, const Vec3& before, double reach) const {
    const Vec3 travel = magnitudes(now - box_.origin) + magnitudes(before - box_.origin);
    return wrapping_error({}, {}, reach + dot(travel, moved_axes_));
  }

private:
  Box box_;
  std::array<Vec3, 3> duals_{};
  Vec3 edge_magnitudes_{};
  Vec3 edges_per_length_{};
  /// 1 for each of x, y and z that a shift changes, else 0.
  Vec3 moved_axes_{};
  /// How much longer a path along the edges can be than the straight line.
  double skew_ = 0;
};

GRAINTOUCH_SHARED inline Shift operator+(const Shift& a, const Shift& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

GRAINTOUCH_SHARED inline Shift operator-(const Shift& a, const Shift& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

GRAINTOUCH_SHARED inline bool is_zero(const Shift& shift) {
  return (shift[0] | shift[1] | shift[2]) == 0;
}

} // namespace graintouch
