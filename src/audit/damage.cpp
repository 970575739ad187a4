#include "audit/damage.hpp"

#include "agglomerate/surface.hpp"
#include "core/sum.hpp"

namespace graintouch::audits {
namespace {

using agglomerate::DisjointSets;

/// Measures the wanted nodes afresh, and returns the total of all.
double measure_areas(const Network& network, const std::vector<bool>& wanted,
                     Array<double>& areas) {
  agglomerate::each_surface(network, [&](agglomerate::Surface& surface, std::size_t node) {
    if (wanted[node]) {
      areas[node] = agglomerate::area_on(network.spheres[node], surface.expose(node));
    }
  });
  Sum total;
  for (const double area : areas) {
    total += area;
  }
  return total.value();
}

/// Marks both edges of each missed contact as lost. Returns which nodes lost one.
std::vector<bool> lose_contacts(Network& network, std::span<const Fault> faults) {
  std::vector<std::tuple<std::int32_t, std::int32_t, Shift>> returns;
  std::vector<bool> affected(network.size());
  for (const Fault& fault : faults) {
    if (fault.kind == Finding::Kind::missed) {
      network.bonds[*fault.edge] = Bond::lost;
      returns.emplace_back(fault.to, fault.from, Shift{} - network.shift(*fault.edge));
      affected[fault.from] = affected[fault.to] = true;
    }
  }
  std::ranges::sort(returns);
  for (auto begin = returns.begin(); begin != returns.end();) {
    const std::int32_t node = std::get<0>(*begin);
    const auto end = std::find_if(begin, returns.end(),
                                  [&](const auto& one) { return std::get<0>(one) != node; });
    network.each_edge(node, [&](std::size_t edge) {
      if (std::binary_search(begin, end,
                             std::tuple(node, network.neighbours[edge], network.shift(edge)))) {
        network.bonds[edge] = Bond::lost;
      }
    });
    begin = end;
  }
  return affected;
}

Array<Split> splits_of(const Cloud& cloud, const Network& network, DisjointSets& wholes,
                       DisjointSets& pieces) {
  Array<Split> splits;
  Array<std::int32_t> split_of(network.size(), -1);
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    const std::int32_t whole = wholes.root(node);
    const std::int32_t piece = pieces.root(node);
    if (pieces.size(piece) == wholes.size(whole)) {
      continue;
    }
    const std::int64_t id = cloud.id(network.grain[node]);
    if (split_of[whole] < 0) {
      split_of[whole] = static_cast<std::int32_t>(splits.size());
      splits.push_back({id, wholes.size(whole), 0, 0});
    }
    Split& split = splits[split_of[whole]];
    split.first_id = std::min(split.first_id, id);
    split.pieces += piece == node ? 1 : 0;
    split.largest_piece = std::max<std::int64_t>(split.largest_piece, pieces.size(piece));
  }
  std::ranges::sort(splits, {},
                    [](const Split& split) { return std::pair(-split.grains, split.first_id); });
  return splits;
}

} // namespace

Damage assess_damage(const Cloud& cloud, Network& network, std::span<const Fault> faults) {
  Damage damage;
  Array<double> areas(network.size());
  damage.exposed_area = measure_areas(network, std::vector<bool>(network.size(), true), areas);
  DisjointSets wholes = agglomerate::join_by(network, Bond::link);
  damage.exposed_area_without_missed =
      measure_areas(network, lose_contacts(network, faults), areas);
  DisjointSets pieces = agglomerate::join_by(network, Bond::link);
  damage.census = wholes.census();
  damage.census_without_missed = pieces.census();
  damage.burn_rate_error =
      ratio(damage.exposed_area_without_missed - damage.exposed_area, damage.exposed_area);
  damage.splits = splits_of(cloud, network, wholes, pieces);
  return damage;
}

} // namespace graintouch::audits
