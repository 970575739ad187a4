#include "mpi/unions.hpp"

#include "agglomerate/groups.hpp"
#include "agglomerate/sweep.hpp"

namespace graintouch::mpi {
namespace {

using namespace agglomerate;

/// Numbers through all ranks the sets whose roots are `wanted`, and gives each node its set's
/// number.
template <class Wanted>
Array<std::int32_t> number_sets(Team& team, const Patch& patch, DisjointSets& sets,
                                const Wanted& wanted, std::vector<std::int32_t>& roots) {
  const Network& network = patch.network();
  Array<std::int32_t> numbers(network.size(), -1);
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    if (patch.owns(node) && sets.root(node) == node && wanted(node)) {
      roots.push_back(node);
    }
  }
  for (auto number = std::int32_t(team.starts(roots.size())[team.rank()]);
       const auto root : roots) {
    numbers[root] = number++;
  }
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    numbers[node] = numbers[sets.root(node)];
  }
  patch.update_ghosts(numbers);
  return numbers;
}

} // namespace

Census census_by_contacts(Team& team, const Patch& patch) {
  const Network& network = patch.network();
  DisjointSets sets = join_by(network, Bond::contact);
  std::vector<bool> open(network.size());
  std::vector<Pair> crossing;
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    network.each_edge(node, [&](std::size_t edge) {
      const std::int32_t other = network.neighbours[edge];
      if (patch.owns(node) && !patch.owns(other) && network.bonds[edge] == Bond::contact) {
        open[sets.root(node)] = true;
        crossing.push_back({node, other});
      }
    });
  }
  Census closed;
  const auto is_open = [&](std::int32_t root) {
    if (!open[root]) {
      closed.include(sets.size(root));
    }
    return open[root];
  };
  std::vector<std::int32_t> sizes;
  const Array<std::int32_t> numbers = number_sets(team, patch, sets, is_open, sizes);
  std::ranges::transform(sizes, sizes.begin(), [&](std::int32_t root) { return sets.size(root); });
  for (Pair& pair : crossing) {
    pair = {numbers[pair[0]], numbers[pair[1]]};
  }
  std::ranges::sort(crossing);
  crossing.erase(std::unique(crossing.begin(), crossing.end()), crossing.end());

  DisjointSets joint(team.to_first(sizes).items);
  for (const auto [a, b] : team.to_first(crossing).items) {
    joint.join(a, b);
  }
  const Census& more = joint.census();
  Census census{closed.agglomerates + more.agglomerates, closed.lone_grains + more.lone_grains,
                std::max(closed.largest_agglomerate, more.largest_agglomerate)};
  team.sum_each(census.agglomerates, census.lone_grains);
  team.largest_of_each(census.largest_agglomerate);
  return census;
}

Array<SweepStep> sweep_gaps(Team& team, const Patch& patch, double limit) {
  const Network& network = patch.network();
  DisjointSets sets(network.size());
  Array<Approach> approaches;
  patch.each_own_pair([&](std::size_t node, std::size_t edge) {
    const std::optional<Approach> approach = approach_at(network, node, edge, limit);
    if (approach && approach->gap < 0 && patch.owns(approach->nodes[1])) {
      sets.join(approach->nodes[0], approach->nodes[1]);
    } else if (approach) {
      approaches.push_back(*approach);
    }
  });
  std::vector<std::int32_t> roots;
  const Array<std::int32_t> numbers =
      number_sets(team, patch, sets, [](auto /*root*/) { return true; }, roots);
  Array<Lump> lumps(roots.size(), Lump());
  for (std::size_t node = 0; node < network.size(); ++node) {
    if (patch.owns(node)) {
      lumps[numbers[node] - numbers[roots[0]]].add(Lump::of(network, node));
    }
  }
  // An approach that closes a loop among this rank's own can join nothing.
  std::ranges::sort(approaches, {}, &Approach::gap);
  Array<Approach> needed;
  for (const auto& [gap, nodes] : approaches) {
    if (sets.join(nodes[0], nodes[1])) {
      needed.push_back({gap, {numbers[nodes[0]], numbers[nodes[1]]}});
    }
  }
  Growth growth(team.to_first(lumps).items);
  Array<SweepStep> steps = growth.follow(team.to_first(needed).items);
  steps.resize(team.rank() == 0 ? steps.size() : 0);
  return steps;
}

} // namespace graintouch::mpi
