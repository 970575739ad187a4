#include "agglomerate/sweep.hpp"

namespace graintouch::agglomerate {
namespace {

double fourth_power(double cube) { return cube * std::cbrt(cube); }

Array<std::int32_t> sizes_of(const Array<Lump>& lumps) {
  Array<std::int32_t> sizes(lumps.size());
  std::ranges::transform(lumps, sizes.begin(), &Lump::grains);
  return sizes;
}

} // namespace

std::optional<Approach> approach_at(const Network& network, std::size_t node, std::size_t edge,
                                    double limit) {
  const Pair nodes{static_cast<std::int32_t>(node), network.neighbours[edge]};
  const auto reach = [&](int end) {
    return network.spheres[nodes[end]].radius + network.slack[nodes[end]];
  };
  const Vec3 d = network.span(node, edge);
  if (network.bonds[edge] == Bond::neck || touches(d, reach(0), reach(1), 0)) {
    return Approach{-1, nodes};
  }
  if (touches(d, reach(0), reach(1), limit)) {
    return Approach{std::max(0.0, -overlap(d, reach(0), reach(1))), nodes};
  }
  return std::nullopt;
}

Growth::Growth(Array<Lump> lumps) : lumps_(std::move(lumps)), sets_(sizes_of(lumps_)) {
  for (const Lump& lump : lumps_) {
    all_cubes_ += lump.cube;
    fourths_ += fourth_power(lump.cube);
    mass_ += lump.mass;
    agglomerated_mass_ += lump.grains > 1 ? lump.mass : 0;
  }
}

void Growth::join(const Pair& nodes) {
  double cube = 0;
  for (const std::int32_t node : nodes) {
    const std::int32_t root = sets_.root(node);
    cube += lumps_[root].cube;
    fourths_ += -fourth_power(lumps_[root].cube);
    agglomerated_mass_ += sets_.size(root) == 1 ? lumps_[root].mass : 0;
  }
  sets_.join(nodes[0], nodes[1]);
  lumps_[sets_.root(nodes[0])].cube = cube;
  fourths_ += fourth_power(cube);
}

SweepStep Growth::at(double gap) const {
  return {sets_.census(), gap, ratio(fourths_.value(), all_cubes_.value()),
          ratio(agglomerated_mass_.value(), mass_.value())};
}

Array<SweepStep> Growth::follow(Array<Approach> approaches) {
  std::erase_if(approaches, [&](const Approach& one) { return !apart(one.nodes); });
  std::ranges::sort(approaches, {}, &Approach::gap);
  Array<SweepStep> steps{at(0)};
  for (const auto& [gap, nodes] : approaches) {
    if (apart(nodes)) {
      join(nodes);
      if (gap < 0 || (steps.size() > 1 && steps.back().gap == gap)) {
        steps.pop_back();
      }
      steps.push_back(at(std::max(gap, 0.0)));
    }
  }
  return steps;
}

Array<SweepStep> sweep_gaps(const Network& network, double limit) {
  Array<Lump> lumps(network.size());
  for (std::size_t node = 0; node < network.size(); ++node) {
    lumps[node] = Lump::of(network, node);
  }
  Growth growth(std::move(lumps));
  Array<Approach> approaches;
  approaches.reserve(network.neighbours.size() / 2);
  network.each_pair([&](std::size_t node, std::size_t edge) {
    if (!growth.apart({static_cast<std::int32_t>(node), network.neighbours[edge]})) {
      return;
    }
    if (const std::optional<Approach> approach = approach_at(network, node, edge, limit)) {
      approach->gap < 0 ? growth.join(approach->nodes) : approaches.push_back(*approach);
    }
  });
  return growth.follow(std::move(approaches));
}

} // namespace graintouch::agglomerate
