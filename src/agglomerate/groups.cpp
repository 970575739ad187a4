#include "agglomerate/groups.hpp"

namespace graintouch::agglomerate {
namespace {

/// One depth-first walk finds each group, unwraps it, and finds its bridges by Tarjan's rule: a
/// link is a bridge if nothing below it links back above it.
class Walk {
public:
  Walk(const Network& network, Groups& groups)
      : network_(network), groups_(groups), turn_of_(network.size(), unseen) {
    path_.reserve(network.size());
  }

  void explore(std::int32_t root) {
    if (turn_of_[root] != unseen || network_.first_edge[root] == network_.first_edge[root + 1]) {
      return;
    }
    group_ = {turns_, 0, {}};
    const std::size_t first_bridge = groups_.bridges.size();
    for (std::size_t edge = enter(root); edge != no_edge || path_.size() > 1;) {
      edge = edge == no_edge ? leave() : follow(edge);
    }
    const double mass = path_.back().mass;
    path_.clear();
    group_.size = turns_ - group_.first;
    for (Bridge& bridge : std::span(groups_.bridges).subspan(first_bridge)) {
      if (const double rest = std::max(0.0, mass - bridge.mass_at_stake);
          rest < bridge.mass_at_stake) {
        bridge = {bridge.light, bridge.heavy, group_.size - bridge.grains_at_stake, rest,
                  bridge.edge};
      }
    }
    groups_.groups.push_back(group_);
  }

private:
  static constexpr std::int32_t unseen = std::numeric_limits<std::int32_t>::max();
  static constexpr std::size_t no_edge = ~std::size_t{0};

  struct Step {
    /// Where the look for unseen neighbours goes on, if there can be more.
    std::size_t next_edge;
    std::size_t followed;
    /// Of this node and of all that were reached through it.
    double mass;
    std::int32_t node;
    /// The earliest turn that those link to, leaving out the link that the walk came by.
    std::int32_t earliest;
  };

  /// Each of the three steps returns the edge to follow next, if there is one.
  std::size_t follow(std::size_t edge) {
    const std::int32_t node = network_.neighbours[edge];
    path_.back().followed = edge;
    if (!groups_.images.empty()) {
      groups_.images[node] = groups_.images[path_.back().node] + network_.shifts[edge];
    }
    return enter(node);
  }

  /// The neighbours that are seen by now all lie on the path. Going on to the lowest unseen one
  /// keeps the walk in the cache.
  std::size_t enter(std::int32_t node) {
    const std::int32_t turn = turn_of_[node] = turns_++;
    const std::int32_t parent = path_.empty() ? unseen : path_.back().node;
    groups_.group_of[node] = static_cast<std::int32_t>(groups_.groups.size());
    std::int32_t earliest = turn;
    std::int32_t lowest = unseen;
    std::size_t best = no_edge;
    std::size_t open = 0;
    std::size_t to_parent = 0;
    network_.each_edge(node, [&](std::size_t edge) {
      const bool linked = network_.bonds[edge] >= Bond::link;
      const std::int32_t other = linked ? network_.neighbours[edge] : node;
      const std::int32_t its_turn = turn_of_[other];
      prefetch(other);
      to_parent += other == parent ? 1 : 0;
      earliest = std::min(earliest, other == parent ? unseen : its_turn);
      const std::int32_t candidate = other | (-std::int32_t{its_turn != unseen} & unseen);
      open += its_turn == unseen ? 1 : 0;
      best += (edge - best) & -std::size_t{candidate < lowest};
      lowest = std::min(lowest, candidate);
      if (!groups_.images.empty() && linked && its_turn != unseen) {
        note_spans(groups_.images[node] + network_.shifts[edge] - groups_.images[other]);
      }
    });
    path_.push_back({open > 1 ? network_.first_edge[node] : no_edge, no_edge, network_.masses[node],
                     node, to_parent > 1 ? std::min(earliest, turn_of_[parent]) : earliest});
    return best;
  }

  std::size_t leave() {
    const Step step = path_.back();
    path_.pop_back();
    Step& above = path_.back();
    above.mass += step.mass;
    above.earliest = std::min(above.earliest, step.earliest);
    if (step.earliest == turn_of_[step.node]) {
      groups_.bridges.push_back(
          {above.node, step.node, turns_ - step.earliest, step.mass, above.followed});
    }
    while (above.next_edge != no_edge && above.next_edge < network_.first_edge[above.node + 1]) {
      const std::size_t edge = above.next_edge++;
      if (turn_of_[network_.neighbours[edge]] == unseen && network_.bonds[edge] >= Bond::link) {
        return edge;
      }
    }
    return no_edge;
  }

  /// Each step waits on memory, so all that it may go on to are fetched together.
  void prefetch(std::int32_t node) const {
    __builtin_prefetch(network_.neighbours.data() + network_.first_edge[node]);
    __builtin_prefetch(network_.bonds.data() + network_.first_edge[node]);
  }

  void note_spans(const Shift& loop) {
    for (int axis = 0; axis < 3; ++axis) {
      group_.spans[axis] |= loop[axis] != 0;
    }
  }

  const Network& network_;
  Groups& groups_;
  Array<std::int32_t> turn_of_;
  std::int32_t turns_ = 0;
  Array<Step> path_;
  Groups::Group group_{};
};

void list_members(const Network& network, Groups& groups) {
  Array<std::int32_t> next(groups.groups.size());
  std::ranges::transform(groups.groups, next.begin(), &Groups::Group::first);
  groups.members.resize(next.empty() ? 0 : next.back() + groups.groups.back().size);
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    if (const std::int32_t group = groups.group_of[node]; group >= 0) {
      groups.members[next[group]++] = node;
      if (!groups.images.empty() && groups.groups[group].spanning()) {
        groups.images[node] =
            Shift{} - Lattice::cell_at(network.lattice.fractions(network.spheres[node].center));
      }
    }
  }
}

} // namespace

Groups::Groups(const Network& network)
    : group_of(network.size(), -1),
      images(network.lattice.periodic() ? network.size() : 0, Shift{}) {
  // Pages that get no rows are never touched.
  groups.reserve(network.size());
  bridges.reserve(network.size());
  Walk walk(network, *this);
  for (std::size_t node = 0; node < network.size(); ++node) {
    walk.explore(static_cast<std::int32_t>(node));
  }
  list_members(network, *this);
}

DisjointSets join_by(const Network& network, Bond least) {
  DisjointSets sets(network.size());
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    network.each_edge(node, [&](std::size_t edge) {
      if (network.neighbours[edge] < node && network.bonds[edge] >= least) {
        sets.join(node, network.neighbours[edge]);
      }
    });
  }
  return sets;
}

} // namespace graintouch::agglomerate
