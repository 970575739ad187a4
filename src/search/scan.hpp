#pragma once

#include <functional>
#include <span>

#include "search/tree.hpp"

namespace graintouch::search {

/// Two entries of `Tree::ids`.
using Hit = std::array<std::uint32_t, 2>;

/// Receives hits. Those that are not `sure` are within rounding of touching.
using HitSink = std::function<void(std::span<const Hit> hits, bool sure)>;

/// A lane of a node or leaf, and the child to test it against.
struct Test {
  std::uint32_t lane;
  Child child;
};

struct TestStack {
  Array<Test> tests;
  std::size_t size = 0;
};

/// The work that a scan has yet to do.
struct ScanStacks {
  TestStack bounds_to_node;
  TestStack bounds_to_leaf;
  TestStack grain_to_node;
  TestStack grain_to_leaf;
};

/// The touching pairs between a block and its partners. Lengths are as the tree stores them.
struct ScanJob {
  const Tree* tree;
  std::uint32_t block;
  std::span<const std::uint32_t> partners;
  double gap;
  /// How far the partners are moved. A hit then has the block's grain first. If this is null, a
  /// hit has the lower id first, and the block as its own partner gives each of its pairs once.
  const Vec3* offset;
};

void scan(const ScanJob& job, ScanStacks& stacks, const HitSink& sink);

} // namespace graintouch::search
