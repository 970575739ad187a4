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
    group_ = {static_cast<std::int32_t>(groups_.members.size()), 0, {}};
    const std::size_t first_bridge = groups_.bridges.size();
    enter(root, {});
    while (advance()) {
    }
    const double mass = path_.back().mass;
    path_.clear();
    group_.size = static_cast<std::int32_t>(groups_.members.size()) - group_.first;
    for (Bridge& bridge : std::span(groups_.bridges).subspan(first_bridge)) {
      if (const double rest = std::max(0.0, mass - bridge.mass_at_stake);
          rest < bridge.mass_at_stake) {
        bridge = {bridge.light, bridge.heavy, group_.size - bridge.grains_at_stake, rest,
                  bridge.overlap};
      }
    }
    if (group_.spanning()) {
      for (const std::int32_t node : std::span(groups_.members).subspan(group_.first)) {
        groups_.images[node] =
            Shift{} - Lattice::cell_at(network_.lattice.fractions(network_.spheres[node].center));
      }
    }
    groups_.groups.push_back(group_);
  }

private:
  static constexpr std::int32_t unseen = -1;

  struct Step {
    std::size_t edge;
    /// Of this node and of all that were reached through it.
    double mass;
    std::int32_t node;
    /// The earliest turn that those link to, leaving out the link that the walk came by.
    std::int32_t earliest;
    /// The node that the walk came from, until its link has been passed once.
    std::int32_t came_from;
  };

  void enter(std::int32_t node, const Shift& image) {
    const auto turn = static_cast<std::int32_t>(groups_.members.size());
    turn_of_[node] = turn;
    groups_.members.push_back(node);
    groups_.group_of[node] = static_cast<std::int32_t>(groups_.groups.size());
    if (!groups_.images.empty()) {
      groups_.images[node] = image;
    }
    path_.push_back({network_.first_edge[node], network_.masses[node], node, turn,
                     path_.empty() ? unseen : path_.back().node});
  }

  /// Goes one node deeper or back. Returns false at the end, when only the root is left.
  bool advance() {
    Step& step = path_.back();
    const bool periodic = !groups_.images.empty();
    for (std::size_t edge = step.edge, end = network_.first_edge[step.node + 1]; edge < end;
         ++edge) {
      if (network_.bonds[edge] < Bond::link) {
        continue;
      }
      const std::int32_t other = network_.neighbours[edge];
      const Shift image = periodic ? groups_.images[step.node] + network_.shifts[edge] : Shift{};
      if (turn_of_[other] == unseen) {
        step.edge = edge + 1;
        enter(other, image);
        return true;
      }
      const bool retraced = other == step.came_from;
      step.came_from = retraced ? unseen : step.came_from;
      step.earliest = retraced ? step.earliest : std::min(step.earliest, turn_of_[other]);
      for (int axis = 0; periodic && axis < 3; ++axis) {
        group_.spans[axis] |= image[axis] != groups_.images[other][axis];
      }
    }
    if (path_.size() == 1) {
      return false;
    }
    Step& above = path_.end()[-2];
    above.mass += step.mass;
    above.earliest = std::min(above.earliest, step.earliest);
    if (step.earliest == turn_of_[step.node]) {
      const auto grains = static_cast<std::int32_t>(groups_.members.size()) - step.earliest;
      groups_.bridges.push_back({above.node, step.node, grains, step.mass,
                                 network_.overlap_at(above.node, above.edge - 1)});
    }
    path_.pop_back();
    return true;
  }

  const Network& network_;
  Groups& groups_;
  Array<std::int32_t> turn_of_;
  Array<Step> path_;
  Groups::Group group_{};
};

} // namespace

Groups::Groups(const Network& network)
    : group_of(network.size(), -1),
      images(network.lattice.periodic() ? network.size() : 0, Shift{}) {
  // Pages that get no rows are never touched.
  groups.reserve(network.size());
  members.reserve(network.size());
  bridges.reserve(network.size());
  Walk walk(network, *this);
  for (std::size_t node = 0; node < network.size(); ++node) {
    walk.explore(static_cast<std::int32_t>(node));
  }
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
