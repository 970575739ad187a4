#pragma once

#include <functional>
#include <span>

#include "search/tree.hpp"

namespace graintouch::search {

static_assert(std::endian::native == std::endian::little, "two ids are stored as one 64-bit word");

/// Two entries of `Tree::ids`. The first is in the low half.
using Hit = std::uint64_t;
using HitSink = std::function<void(std::span<const Hit>)>;

/// A test to run. The low half is a lane of a node or leaf, counted through the whole tree, and the
/// high half is the `Child` to test it against.
using Item = std::uint64_t;
constexpr Item to_node = Item{node_flag} << 32;
/// The item's lane is the partner's and its child is the block's, so the offset changes sign.
constexpr Item reversed = Item{1} << 62;

constexpr std::uint32_t lane_of(Item item) { return static_cast<std::uint32_t>(item); }
constexpr std::size_t child_of(Item item) { return (item & ~(to_node | reversed)) >> 32; }

/// Work that a scan has yet to do.
struct ScanQueues {
  struct Queue {
    Array<std::uint64_t> items;
    std::size_t size = 0;
  };
  Queue bounds_to_node;
  Queue bounds_to_leaf;
  Queue grain_to_node;
  Queue grain_to_leaf;
  /// Pairs of lanes that touch.
  Queue bounds_and_bounds;
  Queue grain_and_bounds;
  Queue grain_and_grain;

  void clear() {
    for (Queue* queue : {&bounds_to_node, &bounds_to_leaf, &grain_to_node, &grain_to_leaf,
                         &bounds_and_bounds, &grain_and_bounds, &grain_and_grain}) {
      queue->size = 0;
    }
  }
};

/// The touching pairs between a block and its partners.
struct ScanJob {
  const Tree* tree;
  double gap;
  std::size_t block;
  std::span<const std::uint32_t> partners;
  /// How far the partners are moved. A hit then has the block's grain first. If this is null, a
  /// hit has the lower id first, and the block as its own partner gives each of its pairs once.
  const Vec3* offset;
};

void scan(const ScanJob& job, ScanQueues& queues, const HitSink& sink);

} // namespace graintouch::search
