#include "agglomerate/groups.hpp"

namespace graintouch::agglomerate {
namespace {

/// One depth-first walk finds each group, unwraps it, and finds its bridges by Tarjan's rule: a
/// link is a bridge if nothing below it links back above it.
class Walk {
public:
  Walk(const Graph& graph, Groups& groups)
      : graph_(graph), groups_(groups), turn_of_(graph.size(), unseen) {
    path_.reserve(graph.size());
  }

  void explore(std::int32_t root) {
    if (turn_of_[root] != unseen || !graph_.owns(root) ||
        graph_.first_edge[root] == graph_.first_edge[root + 1]) {
      return;
    }
    group_ = {turns_, 0, {}, {}};
    for (std::size_t edge = enter(root); edge != no_edge || path_.size() > 1;) {
      edge = edge == no_edge ? leave() : follow(edge);
    }
    group_.weight = path_.back().weight;
    path_.clear();
    group_.size = turns_ - group_.first;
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
    Weight weight;
    std::int32_t node;
    /// The earliest turn that those link to, leaving out the link that the walk came by.
    std::int32_t earliest;
  };

  /// Each of the three steps returns the edge to follow next, if there is one.
  std::size_t follow(std::size_t edge) {
    const std::int32_t node = graph_.neighbours[edge];
    path_.back().followed = edge;
    if (!groups_.images.empty()) {
      groups_.images[node] = groups_.images[path_.back().node] + graph_.shifts[edge];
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
    graph_.each_edge(node, [&](std::size_t edge) {
      const bool linked = graph_.joins(node, edge, Bond::link);
      const std::int32_t other = linked ? graph_.neighbours[edge] : node;
      const std::int32_t its_turn = turn_of_[other];
      prefetch(other);
      to_parent += other == parent ? 1 : 0;
      earliest = std::min(earliest, other == parent ? unseen : its_turn);
      const std::int32_t candidate = other | (-std::int32_t{its_turn != unseen} & unseen);
      open += its_turn == unseen ? 1 : 0;
      best += (edge - best) & -std::size_t{candidate < lowest};
      lowest = std::min(lowest, candidate);
      if (!groups_.images.empty() && linked && its_turn != unseen) {
        note_spans(groups_.images[node] + graph_.shifts[edge] - groups_.images[other]);
      }
    });
    path_.push_back({open > 1 ? graph_.first_edge[node] : no_edge, no_edge, graph_.weight_of(node),
                     node, to_parent > 1 ? std::min(earliest, turn_of_[parent]) : earliest});
    return best;
  }

  std::size_t leave() {
    const Step step = path_.back();
    path_.pop_back();
    Step& above = path_.back();
    above.weight.add(step.weight);
    above.earliest = std::min(above.earliest, step.earliest);
    if (step.earliest == turn_of_[step.node]) {
      groups_.bridges.push_back({above.node, step.node, step.weight, above.followed});
    }
    while (above.next_edge != no_edge && above.next_edge < graph_.first_edge[above.node + 1]) {
      const std::size_t edge = above.next_edge++;
      if (turn_of_[graph_.neighbours[edge]] == unseen &&
          graph_.joins(above.node, edge, Bond::link)) {
        return edge;
      }
    }
    return no_edge;
  }

  /// Each step waits on memory, so all that it may go on to are fetched together.
  void prefetch(std::int32_t node) const {
    __builtin_prefetch(graph_.neighbours.data() + graph_.first_edge[node]);
    __builtin_prefetch(graph_.bonds.data() + graph_.first_edge[node]);
  }

  void note_spans(const Shift& loop) {
    for (int axis = 0; axis < 3; ++axis) {
      group_.spans[axis] |= loop[axis] != 0;
    }
  }

  const Graph& graph_;
  Groups& groups_;
  Array<std::int32_t> turn_of_;
  std::int32_t turns_ = 0;
  Array<Step> path_;
  Groups::Group group_{};
};

void list_members(Groups& groups) {
  Array<std::int32_t> next(groups.groups.size());
  std::ranges::transform(groups.groups, next.begin(), &Groups::Group::first);
  groups.members.resize(next.empty() ? 0 : next.back() + groups.groups.back().size);
  for (std::int32_t node = 0; node < std::ssize(groups.group_of); ++node) {
    if (const std::int32_t group = groups.group_of[node]; group >= 0) {
      groups.members[next[group]++] = node;
    }
  }
}

} // namespace

Groups::Groups(const Graph& graph)
    : group_of(graph.size(), -1), images(graph.periodic ? graph.size() : 0, Shift{}) {
  // Pages that get no rows are never touched.
  groups.reserve(graph.size());
  bridges.reserve(graph.size());
  Walk walk(graph, *this);
  for (std::size_t node = 0; node < graph.size(); ++node) {
    walk.explore(static_cast<std::int32_t>(node));
  }
  list_members(*this);
}

void Groups::bring_in_spanning(const Network& network) {
  for (std::size_t node = 0; node < images.size(); ++node) {
    if (group_of[node] < 0 ? !network.owns(node) : groups[group_of[node]].spanning()) {
      images[node] =
          Shift{} - Lattice::cell_at(network.lattice.fractions(network.spheres[node].center));
    }
  }
}

FragileLink fragile_link(std::int64_t upper, std::int64_t lower, const Weight& below,
                         const Weight& whole, std::int32_t agglomerate, double overlap) {
  const Weight above = whole.without(below);
  const double rest = std::max(0.0, above.mass.value());
  return std::pair(below.mass.value(), upper) < std::pair(rest, lower)
             ? FragileLink{upper, lower, agglomerate, below.mass.value(), below.grains, overlap}
             : FragileLink{lower, upper, agglomerate, rest, above.grains, overlap};
}

void keep_most_fragile(std::size_t count, Array<FragileLink>& links) {
  const auto before = [](const auto& a, const auto& b) { return is_more_fragile(a, b); };
  if (count < links.size()) {
    std::ranges::partial_sort(links, links.begin() + std::ptrdiff_t(count), before);
    links = {links.begin(), links.begin() + std::ptrdiff_t(count)};
  } else {
    std::ranges::sort(links, before);
  }
}

DisjointSets join_by(const Network& network, Bond least) {
  DisjointSets sets(network.size());
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    network.each_edge(node, [&](std::size_t edge) {
      if (network.neighbours[edge] < node && network.joins(node, edge, least)) {
        sets.join(node, network.neighbours[edge]);
      }
    });
  }
  return sets;
}

} // namespace graintouch::agglomerate
