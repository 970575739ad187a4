#pragma once

#include "agglomerate/disjoint_sets.hpp"
#include "agglomerate/network.hpp"

namespace graintouch::agglomerate {

/// Grains that are together before the sweep starts.
struct Lump {
  /// Of the equivalent diameter.
  double cube = 0;
  double mass = 0;
  std::int32_t grains = 0;

  static Lump of(const Network& network, std::size_t node) {
    const double diameter = 2 * network.spheres[node].radius;
    return {diameter * diameter * diameter, network.masses[node], 1};
  }

  void add(const Lump& other) {
    *this = {cube + other.cube, mass + other.mass, grains + other.grains};
  }
};

/// The gap above which two nodes are linked. It is negative if they are linked without any.
struct Approach {
  double gap;
  Pair nodes;
};

std::optional<Approach> approach_at(const Network& network, std::size_t node, std::size_t edge,
                                    double limit);

/// The groups' running figures while they join.
class Growth {
public:
  explicit Growth(Array<Lump> lumps);

  bool apart(const Pair& nodes) { return sets_.root(nodes[0]) != sets_.root(nodes[1]); }
  /// The nodes must be apart.
  void join(const Pair& nodes);
  /// A step for a gap of 0, and one for each gap at which groups join.
  Array<SweepStep> follow(Array<Approach> approaches);

private:
  [[nodiscard]] SweepStep at(double gap) const;

  /// Each root holds its group's cube.
  Array<Lump> lumps_;
  DisjointSets sets_;
  Sum all_cubes_, fourths_, mass_, agglomerated_mass_;
};

/// The steps for the gaps below `limit`. The network must reach that far.
Array<SweepStep> sweep_gaps(const Network& network, double limit);

} // namespace graintouch::agglomerate
