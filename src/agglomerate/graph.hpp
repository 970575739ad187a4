#pragma once

#include <vector>

#include "core/lattice.hpp"
#include "core/sum.hpp"

namespace graintouch::agglomerate {

/// How two nearby grains stand. Each is also what precedes it, except for `lost`.
enum class Bond : std::uint8_t { lost, near, link, neck, contact };

/// What some grains add up to. The mass does not depend on their order.
struct Weight {
  Sum mass;
  std::int32_t grains = 0;
  /// How many of them are linked to a ghost.
  std::int32_t borders = 0;

  void add(const Weight& other, int sign = 1) {
    mass.add(other.mass, sign);
    grains += sign * other.grains;
    borders += sign * other.borders;
  }

  [[nodiscard]] Weight without(const Weight& part) const {
    Weight rest = *this;
    rest.add(part, -1);
    return rest;
  }
};

/// Nodes and their edges.
struct Graph {
  /// For each node. A node is one grain, unless there are weights.
  Array<double> masses;
  std::vector<Weight> weights;
  /// Which nodes are another process's. They cover surface, and join no group. It may be empty.
  std::vector<bool> ghosts;

  /// For each edge. A pair has one from each end. There are shifts only if it is periodic.
  Array<std::size_t> first_edge;
  Array<std::int32_t> neighbours;
  Array<Shift> shifts;
  Array<Bond> bonds;
  bool periodic = false;

  /// `first_edge` holds each node's count of edges, and then a 0.
  void list_edges(const Contacts& pairs, const Array<Bond>& pair_bonds, bool with_shifts);

  [[nodiscard]] std::size_t size() const { return first_edge.size() - 1; }
  [[nodiscard]] bool owns(std::size_t node) const { return ghosts.empty() || !ghosts[node]; }

  template <class Visit> void each_edge(std::size_t node, const Visit& visit) const {
    for (std::size_t edge = first_edge[node], end = first_edge[node + 1]; edge < end; ++edge) {
      visit(edge);
    }
  }

  /// Whether an edge puts its ends into one group.
  [[nodiscard]] bool joins(std::size_t node, std::size_t edge, Bond least) const {
    return bonds[edge] >= least && (ghosts.empty() || !(ghosts[node] || ghosts[neighbours[edge]]));
  }

  [[nodiscard]] Shift shift(std::size_t edge) const {
    return shifts.empty() ? Shift{} : shifts[edge];
  }

  [[nodiscard]] std::int32_t links_of(std::size_t node) const {
    std::int32_t links = 0;
    each_edge(node, [&](std::size_t edge) { links += bonds[edge] >= Bond::link ? 1 : 0; });
    return links;
  }

  [[nodiscard]] Weight weight_of(std::size_t node) const {
    if (!weights.empty()) {
      return weights[node];
    }
    Weight weight{{}, 1, 0};
    weight.mass += masses[node];
    if (!ghosts.empty()) {
      each_edge(node, [&](std::size_t edge) {
        weight.borders |= bonds[edge] >= Bond::link && ghosts[neighbours[edge]] ? 1 : 0;
      });
    }
    return weight;
  }
};

} // namespace graintouch::agglomerate
