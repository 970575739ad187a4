// The order that groups grains into leaves on the GPU. A poor order costs time, and never a pair.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/vec3.hpp"

namespace graintouch::cuda {

using Cell = std::array<std::uint32_t, 3>;

constexpr int deepest_curve = 21;

/// The bits of x, y and z in turn, from the highest down.
GRAINTOUCH_SHARED inline std::uint64_t interleave(const Cell& cell) {
  const auto spread = [](std::uint64_t bits) {
    bits = (bits | bits << 32) & 0x001F'0000'0000'FFFF;
    bits = (bits | bits << 16) & 0x001F'0000'FF00'00FF;
    bits = (bits | bits << 8) & 0x100F'00F0'0F00'F00F;
    bits = (bits | bits << 4) & 0x10C3'0C30'C30C'30C3;
    return (bits | bits << 2) & 0x1249'2492'4924'9249;
  };
  return spread(cell[0]) << 2 | spread(cell[1]) << 1 | spread(cell[2]);
}

/// A cell's place along Hilbert's curve, by Skilling's method: each level mirrors or swaps the
/// lower bits, and the result is read as a Gray code.
GRAINTOUCH_SHARED inline std::uint64_t hilbert_index(Cell cell, int depth) {
  for (std::uint32_t bit = 1U << (depth - 1); bit > 1; bit >>= 1) {
    cell[0] ^= (cell[0] & bit) != 0 ? bit - 1 : 0;
    for (int axis = 1; axis < 3; ++axis) {
      const bool mirrors = (cell[axis] & bit) != 0;
      const std::uint32_t swapped = mirrors ? 0 : (cell[0] ^ cell[axis]) & (bit - 1);
      cell[0] ^= mirrors ? bit - 1 : swapped;
      cell[axis] ^= swapped;
    }
  }
  std::uint64_t index = interleave(cell);
  for (int step = 1; step < 64; step *= 2) {
    index ^= index >> step;
  }
  return index;
}

/// Hilbert's curve through a cube of `8^depth` cells. Points outside go to the nearest cell.
class Curve {
public:
  GRAINTOUCH_SHARED Curve(const Vec3& low, const Vec3& high, int depth)
      : half_low_(0.5 * low), depth_(depth) {
    const Vec3 half = 0.5 * high - half_low_;
    const double longest = std::max(half[0], std::max(half[1], half[2]));
    scale_ = longest > 1e-290 ? double(1 << depth) / longest : 0;
  }

  /// A curve over a sample's extent, deep enough that a cell holds a few of all the `grains`.
  static Curve through(std::span<const Vec3> sample, std::size_t grains);

  [[nodiscard]] GRAINTOUCH_SHARED Cell cell_of(const Vec3& point) const {
    const auto along = [&](int axis) {
      const double steps = (0.5 * point[axis] - half_low_[axis]) * scale_;
      return std::uint32_t(std::fmin(std::fmax(steps, 0.0), double((1 << depth_) - 1)));
    };
    return {along(0), along(1), along(2)};
  }

  [[nodiscard]] GRAINTOUCH_SHARED std::uint64_t key_of(const Vec3& point) const {
    return hilbert_index(cell_of(point), depth_);
  }

  [[nodiscard]] GRAINTOUCH_SHARED int bits() const { return 3 * depth_; }
  [[nodiscard]] GRAINTOUCH_SHARED bool is_point() const { return scale_ == 0; }
  [[nodiscard]] double half_edge() const { return is_point() ? 0 : double(1 << depth_) / scale_; }

private:
  Vec3 half_low_;
  double scale_;
  int depth_;
};

} // namespace graintouch::cuda
