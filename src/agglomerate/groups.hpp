#pragma once

#include "agglomerate/disjoint_sets.hpp"
#include "agglomerate/network.hpp"

namespace graintouch::agglomerate {

/// A link that is the only path between its ends.
struct Bridge {
  /// `light` is in the lighter piece.
  std::int32_t heavy, light;
  std::int32_t grains_at_stake;
  double mass_at_stake;
  /// From either end to the other.
  std::size_t edge;
};

/// The nodes that links connect.
struct Groups {
  explicit Groups(const Network& network);

  struct Group {
    /// The group's nodes are `members[first]` and the next ones, `size` in all, in rising order.
    std::int32_t first, size;
    std::array<bool, 3> spans;

    [[nodiscard]] bool spanning() const { return spans[0] || spans[1] || spans[2]; }
  };

  /// A lone grain that has an edge is a group too.
  Array<Group> groups;
  Array<std::int32_t> members;
  /// For each node. It is -1 for one with no edge.
  Array<std::int32_t> group_of;
  /// The image of each node that keeps its group in one piece, or for a spanning group the one in
  /// the box. Empty in an open box.
  Array<Shift> images;
  Array<Bridge> bridges;

  /// Where a node's image lies relative to the first of its group.
  [[nodiscard]] Vec3 place(const Network& network, std::size_t node) const {
    const std::int32_t origin = members[groups[group_of[node]].first];
    const Vec3 d = network.spheres[node].center - network.spheres[origin].center;
    return images.empty() ? d : d + network.lattice.offset(images[node] - images[origin]);
  }
};

/// The groups that bonds of at least this kind make.
DisjointSets join_by(const Network& network, Bond least);

} // namespace graintouch::agglomerate
