#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace graintouch::search {

/// A well-mixed number for `value`, the same on every machine.
constexpr std::uint32_t scramble(std::uint64_t value) {
  value *= 0x9E37'79B9'7F4A'7C15;
  return static_cast<std::uint32_t>(((value ^ (value >> 32)) * 0xD6E8'FEB8'6659'FD93) >> 32);
}

struct Slicing {
  std::uint32_t axis;
  std::size_t slices;
};

/// How to slice a region so that `tiles` tiles of it end up near cubic, or square if it is flat.
/// It takes from 2 to `max_slices` slices across the longest axis.
inline Slicing choose_slicing(const std::array<double, 3>& extents, std::size_t tiles,
                              std::size_t max_slices) {
  std::uint32_t axis = extents[1] > extents[0] ? 1 : 0;
  axis = extents[2] > extents[axis] ? 2 : axis;
  const double one = extents[axis == 0 ? 1 : 0] / extents[axis];
  const double other = extents[axis == 2 ? 1 : 2] / extents[axis];
  const auto tiles_with = [&](std::size_t slices) {
    const double along = static_cast<double>(slices) + 0.5;
    return along * std::max(1.0, along * one) * std::max(1.0, along * other);
  };
  std::size_t slices = std::min(tiles, max_slices);
  while (slices > 2 && tiles_with(slices - 1) > static_cast<double>(tiles)) {
    --slices;
  }
  return {axis, slices};
}

} // namespace graintouch::search
