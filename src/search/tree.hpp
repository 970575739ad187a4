#pragma once

#include <vector>

#include "search/bounds.hpp"
#include "search/precision.hpp"

namespace graintouch::search {

/// These widths are the same for every instruction set, so that the order of the pairs is too.
constexpr std::size_t leaf_width = 16;
constexpr std::size_t node_width = 8;

/// The grains of a leaf, one a lane. Unused lanes have a NaN radius, and so touch nothing.
template <class Real> struct alignas(64) Leaf {
  std::array<std::array<Real, leaf_width>, 3> center;
  std::array<Real, leaf_width> radius;
};

/// For each child, the box around its centres and its largest radius. Unused lanes are as in
/// `Leaf`.
template <class Real> struct Node {
  std::array<std::array<Real, node_width>, 3> low;
  std::array<std::array<Real, node_width>, 3> high;
  std::array<Real, node_width> radius;
};

/// A leaf's index, or a node's index with `node_flag` set.
using Child = std::uint32_t;
constexpr Child node_flag = 1U << 31;

/// What lies behind a node's lane.
struct Link {
  Child child;
  /// Rises with how much the child's centres and radii vary, and so with how loose its bounds are.
  std::uint32_t slack;
};

/// Marks the id of a grain that was moved into the periodic box, where its hits need more work.
constexpr std::uint32_t wrapped_flag = 1U << 31;

/// A few thousand nearby grains: what one thread builds or scans at a time, within its own cache.
struct Block {
  std::uint32_t first_leaf = 0;
  std::uint32_t grains = 0;
  std::uint32_t first_node = 0;
  std::uint32_t nodes = 0;
  Bounds<double> bounds;
};

/// A bounding-volume tree for each block. Lanes are numbered through all leaves, and through all
/// nodes. Block `b`'s root is node lane `b`. How well the tree groups the grains affects only time.
struct Tree {
  Precision precision;
  /// Both precisions share this memory.
  Array<std::byte> leaf_bytes;
  Array<std::byte> node_bytes;
  /// For each leaf lane, the grain's position in the input, with `wrapped_flag`.
  Array<std::uint32_t> ids;
  /// For each node lane.
  Array<Link> links;
  std::vector<Block> blocks;
  /// A binary heap over the blocks: entry 1 bounds them all, and the second half is the blocks.
  std::vector<Bounds<double>> block_heap;
  /// In a periodic box, the range of the wrapped centres in units of the edges.
  Bounds<double> fractions;
  bool any_flagged = false;
};

/// The array of `T` that some bytes of the tree hold.
template <class T> T* as(Array<std::byte>& bytes) { return reinterpret_cast<T*>(bytes.data()); }
template <class T> const T* as(const Array<std::byte>& bytes) {
  return reinterpret_cast<const T*>(bytes.data());
}

} // namespace graintouch::search
