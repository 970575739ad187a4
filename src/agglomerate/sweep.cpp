#include "agglomerate/sweep.hpp"

#include "agglomerate/disjoint_sets.hpp"
#include "core/sum.hpp"

namespace graintouch::agglomerate {
namespace {

/// The groups' running figures while they join.
class Growth {
public:
  explicit Growth(const Network& network)
      : network_(network), sets_(network.size()), cubes_(network.size()) {
    for (std::size_t node = 0; node < network.size(); ++node) {
      const double diameter = 2 * network.spheres[node].radius;
      cubes_[node] = diameter * diameter * diameter;
      all_cubes_ += cubes_[node];
      fourths_ += fourth_power(cubes_[node]);
      mass_ += network.masses[node];
    }
  }

  bool apart(const Pair& nodes) { return sets_.root(nodes[0]) != sets_.root(nodes[1]); }

  void join(const Pair& nodes) {
    double cube = 0;
    for (const std::int32_t node : nodes) {
      const std::int32_t root = sets_.root(node);
      cube += cubes_[root];
      fourths_ += -fourth_power(cubes_[root]);
      agglomerated_mass_ += sets_.size(root) == 1 ? network_.masses[root] : 0;
    }
    sets_.join(nodes[0], nodes[1]);
    cubes_[sets_.root(nodes[0])] = cube;
    fourths_ += fourth_power(cube);
  }

  [[nodiscard]] SweepStep at(double gap) const {
    return {sets_.census(), gap, ratio(fourths_.value(), all_cubes_.value()),
            ratio(agglomerated_mass_.value(), mass_.value())};
  }

private:
  static double fourth_power(double cube) { return cube * std::cbrt(cube); }

  const Network& network_;
  DisjointSets sets_;
  /// Of the equivalent diameter, for each root.
  Array<double> cubes_;
  Sum all_cubes_, fourths_, mass_, agglomerated_mass_;
};

} // namespace

Array<SweepStep> sweep_gaps(const Network& network, double limit) {
  struct Approach {
    double gap;
    Pair nodes;
  };
  Growth growth(network);
  Array<Approach> approaches;
  approaches.reserve(network.neighbours.size() / 2);
  network.each_pair([&](std::size_t node, std::size_t edge) {
    const Pair nodes{static_cast<std::int32_t>(node), network.neighbours[edge]};
    if (!growth.apart(nodes)) {
      return;
    }
    const auto reach = [&](int end) {
      return network.spheres[nodes[end]].radius + network.slack[nodes[end]];
    };
    const Vec3 d = network.span(node, edge);
    if (network.bonds[edge] == Bond::neck || touches(d, reach(0), reach(1), 0)) {
      growth.join(nodes);
    } else if (touches(d, reach(0), reach(1), limit)) {
      approaches.push_back({std::max(0.0, -overlap(d, reach(0), reach(1))), nodes});
    }
  });
  Array<SweepStep> steps{growth.at(0)};
  std::erase_if(approaches, [&](const Approach& one) { return !growth.apart(one.nodes); });
  std::ranges::sort(approaches, {}, &Approach::gap);
  for (const auto& [gap, nodes] : approaches) {
    if (growth.apart(nodes)) {
      growth.join(nodes);
      if (steps.size() > 1 && steps.back().gap == gap) {
        steps.pop_back();
      }
      steps.push_back(growth.at(gap));
    }
  }
  return steps;
}

} // namespace graintouch::agglomerate
