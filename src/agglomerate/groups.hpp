#pragma once

#include "agglomerate/disjoint_sets.hpp"
#include "agglomerate/network.hpp"

namespace graintouch::agglomerate {

/// A link that is the only path between its ends.
struct Bridge {
  std::int32_t upper, lower;
  /// Of `lower`'s side.
  Weight below;
  /// From either end to the other.
  std::size_t edge;

  [[nodiscard]] std::int32_t start(const Graph& graph) const {
    return graph.neighbours[edge] == lower ? upper : lower;
  }
};

/// The nodes that links connect.
struct Groups {
  explicit Groups(const Graph& graph);

  /// A spanning group has no unwrapped shape, so its images become those in the box.
  void bring_in_spanning(const Network& network);

  struct Group {
    /// The group's nodes are `members[first]` and the next ones, `size` in all, in rising order.
    std::int32_t first, size;
    std::array<bool, 3> spans;
    Weight weight;

    [[nodiscard]] bool spanning() const { return spans[0] || spans[1] || spans[2]; }
  };

  /// A lone grain that has an edge is a group too.
  Array<Group> groups;
  Array<std::int32_t> members;
  /// For each node. It is -1 for one with no edge.
  Array<std::int32_t> group_of;
  /// The image of each node that keeps its group in one piece. Empty in an open box.
  Array<Shift> images;
  Array<Bridge> bridges;

  [[nodiscard]] std::span<const std::int32_t> nodes_of(std::size_t group) const {
    return std::span(members).subspan(groups[group].first, groups[group].size);
  }

  [[nodiscard]] Shift image_of(std::size_t node) const {
    return images.empty() ? Shift{} : images[node];
  }

  /// Where a node's image lies relative to the first of its group.
  [[nodiscard]] Vec3 place(const Network& network, std::size_t node) const {
    const std::int32_t origin = members[groups[group_of[node]].first];
    const Vec3 d = network.spheres[node].center - network.spheres[origin].center;
    return images.empty() ? d : d + network.lattice.offset(images[node] - images[origin]);
  }
};

/// `below` is the side of the grain `lower`, and `whole` both sides.
FragileLink fragile_link(std::int64_t upper, std::int64_t lower, const Weight& below,
                         const Weight& whole, std::int32_t agglomerate, double overlap);

inline bool is_more_fragile(const FragileLink& a, const FragileLink& b) {
  return std::tie(b.mass_at_stake, a.j, a.i) < std::tie(a.mass_at_stake, b.j, b.i);
}

/// Sorts them too.
void keep_most_fragile(std::size_t count, Array<FragileLink>& links);

/// The groups that bonds of at least this kind make.
DisjointSets join_by(const Network& network, Bond least);

} // namespace graintouch::agglomerate
