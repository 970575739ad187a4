#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "search/query.hpp"

namespace graintouch::search {

/// Grains in a leaf, and children in a node. It is the same for every instruction set, so that the
/// order of the pairs is too.
constexpr std::size_t fanout = 8;

/// A leaf holds `fanout` values of x, then of y, z and radius. Unused lanes have a NaN radius.
constexpr std::size_t leaf_doubles = 4 * fanout;

/// A leaf's index, or a node's index with `node_flag` set.
using Child = std::uint32_t;
constexpr Child node_flag = 1U << 31;

/// Marks the id of a grain that was moved into the periodic box, and so is stored inexactly.
constexpr std::uint32_t wrapped_flag = 1U << 31;

/// The least and greatest x, y, z and radius of some grains.
struct Bounds {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  Record low{infinity, infinity, infinity, infinity};
  Record high{-infinity, -infinity, -infinity, -infinity};

  void include(const Bounds& other) {
    for (int field = 0; field < 4; ++field) {
      low[field] = std::min(low[field], other.low[field]);
      high[field] = std::max(high[field], other.high[field]);
    }
  }

  [[nodiscard]] double radius() const { return high[3]; }
};

/// The bounds of `fanout` children, one a lane. Unused lanes have a NaN radius.
struct alignas(64) Node {
  using Lanes = std::array<double, fanout>;
  std::array<Lanes, 3> low;
  std::array<Lanes, 3> high;
  Lanes radius;
  /// The `Child` in the low half. The high half rises with the size of its bounds.
  std::array<std::uint64_t, fanout> link;

  void set(std::size_t lane, const Bounds& bounds, Child child) {
    double size = 6 * bounds.radius();
    for (int axis = 0; axis < 3; ++axis) {
      low[axis][lane] = bounds.low[axis];
      high[axis][lane] = bounds.high[axis];
      size += bounds.high[axis] - bounds.low[axis];
    }
    radius[lane] = bounds.radius();
    link[lane] = (std::bit_cast<std::uint64_t>(size) & 0x7FFF'FFFF'0000'0000) | child;
  }
};

/// A few thousand nearby grains: what one thread builds or scans at a time, within its own cache.
struct Block {
  std::uint32_t first_leaf = 0;
  std::uint32_t grains = 0;
  std::uint32_t first_node = 0;
  std::uint32_t nodes = 0;
  Bounds bounds;
};

/// A bounding-volume tree for each block. Block `b`'s root is lane `b % fanout` of node
/// `b / fanout`. The results never depend on how well it groups the grains; only the time does.
struct Tree {
  Array<double> leaves;
  /// Each leaf lane's position in the input, with `wrapped_flag`.
  Array<std::uint32_t> ids;
  Array<Node> nodes;
  std::vector<Block> blocks;
  /// A binary heap over the blocks: entry 1 bounds them all, and the second half is the blocks.
  std::vector<Bounds> block_heap;
  /// In a periodic box, the range of the stored centres in units of the edges.
  Bounds fractions;
  bool any_wrapped = false;
};

} // namespace graintouch::search
