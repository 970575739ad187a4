#include "agglomerate/network.hpp"

#include <atomic>
#include <numeric>

#include <fmt/core.h>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/rounding.hpp"
#include "search/query.hpp"

namespace graintouch::agglomerate {
namespace {

constexpr std::size_t step = 1U << 13;
constexpr std::size_t ahead = 16;

/// Fourth powers of diameters must stay finite.
constexpr double max_radius = 1e60;

void check_lengths(const Cloud& cloud) {
  for (const auto& [name, count] : {std::pair("ids", cloud.ids.size()),
                                    {"slack values", cloud.slack.size()},
                                    {"masses", cloud.masses.size()},
                                    {"densities", cloud.densities.size()}}) {
    if (count != 0 && count != cloud.size()) {
      throw Error(fmt::format("there are {} radii but {} {}", cloud.size(), count, name));
    }
  }
}

void check_grain(const Cloud& cloud, std::size_t grain) {
  if (cloud.radii[grain] > max_radius || sum_of_magnitudes(cloud.centers[grain]) > max_radius) {
    throw Error(fmt::format("grain {} has a length beyond {}", cloud.id(grain), max_radius));
  }
  if (!is_distance(slack_of(cloud, grain)) || !is_distance(mass_of(cloud, grain))) {
    throw Error(fmt::format("grain {} has a mass of {} and a slack of {}; both must be finite and "
                            "not negative",
                            cloud.id(grain), mass_of(cloud, grain), slack_of(cloud, grain)));
  }
}

Contacts find_nearby(const Cloud& cloud, double reach, int threads, Device device) {
  const search::Query query(cloud.centers, cloud.radii, cloud.box, reach, threads);
  check_lengths(cloud);
  Array<double> widened(cloud.size());
  parallel_ranges(threads, cloud.size(), step, [&](std::size_t begin, std::size_t end) {
    query.check_grains(begin, end);
    for (std::size_t grain = begin; grain < end; ++grain) {
      check_grain(cloud, grain);
      widened[grain] = cloud.radii[grain] + slack_of(cloud, grain);
    }
  });
  // Sums follow the order of the rows, which must not vary.
  return find_contacts(cloud.centers, widened, cloud.box, reach, threads,
                       {.shifts = cloud.box.any_periodic(), .sorted = device == Device::cuda},
                       device);
}

/// Numbers the nodes, rewrites the pairs to name them, and counts each node's edges.
void number_nodes(std::size_t count, Array<Pair>& pairs, Network& network) {
  network.node_of.assign(count, -1);
  network.grain.resize(count + 1);
  network.first_edge.assign(count + 1, 0);
  std::int32_t next = 0;
  const auto node_for = [&](std::int32_t grain) {
    std::int32_t& node = network.node_of[grain];
    const bool fresh = node < 0;
    network.grain[next] = grain;
    node += -std::int32_t{fresh} & (next + 1);
    next += fresh ? 1 : 0;
    return node;
  };
  for (std::size_t row = 0; row < pairs.size(); ++row) {
    for (const int end : {0, 1}) {
      __builtin_prefetch(&network.node_of[pairs[std::min(row + ahead, pairs.size() - 1)][end]]);
      pairs[row][end] = node_for(pairs[row][end]);
      ++network.first_edge[pairs[row][end]];
    }
  }
  for (std::size_t grain = 0; grain < count; ++grain) {
    node_for(static_cast<std::int32_t>(grain));
  }
  network.grain.pop_back();
}

void gather_grains(const Cloud& cloud, Network& network) {
  network.spheres.resize(cloud.size());
  network.slack.resize(cloud.size());
  network.masses.resize(cloud.size());
  parallel_ranges(network.threads, cloud.size(), step, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      const std::size_t later = network.grain[std::min(node + ahead, end - 1)];
      __builtin_prefetch(&cloud.centers(later, 0));
      __builtin_prefetch(&cloud.centers(later, 2));
      __builtin_prefetch(&cloud.radii[later]);
      __builtin_prefetch(cloud.slack.empty() ? nullptr : &cloud.slack[later]);
      const std::size_t grain = network.grain[node];
      network.spheres[node] = {cloud.centers[grain], cloud.radii[grain]};
      network.slack[node] = slack_of(cloud, grain);
      network.masses[node] = mass_of(cloud, grain);
    }
  });
}

Array<Bond> judge_pairs(const Contacts& nearby, Network& network) {
  Array<Bond> bonds(nearby.pairs.size());
  std::atomic<std::int64_t> contacts = 0;
  std::atomic<std::int64_t> links = 0;
  parallel_ranges(network.threads, bonds.size(), step, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const auto [i, j] = nearby.pairs[row];
      const bool shifted = !nearby.shifts.empty() && !is_zero(nearby.shifts[row]);
      const Sphere& a = network.spheres[i];
      const Sphere& b = network.spheres[j];
      const Vec3 d = separation(a.center, b.center,
                                shifted ? network.lattice.offset(nearby.shifts[row]) : Vec3{});
      bonds[row] =
          touches(d, a.radius, b.radius, network.gap) ? Bond::contact
          : touches(d, a.radius + network.slack[i], b.radius + network.slack[j], network.gap)
              ? Bond::link
              : Bond::near;
    }
    contacts += std::count(&bonds[begin], bonds.data() + end, Bond::contact);
    links += std::count(&bonds[begin], bonds.data() + end, Bond::link);
  });
  network.contacts = contacts;
  network.links = contacts + links;
  return bonds;
}

double longest_neck(const Cloud& cloud) {
  if (cloud.necks == nullptr) {
    return 0;
  }
  const Contacts& necks = *cloud.necks;
  const auto stray = [&](const Pair& pair) {
    return std::max(std::uint32_t(pair[0]), std::uint32_t(pair[1])) >= cloud.size();
  };
  if (necks.shifts.size() != necks.pairs.size() || necks.overlaps.size() != necks.pairs.size() ||
      std::ranges::any_of(necks.pairs, stray)) {
    throw Error("the necks are not of these grains, or lack their shifts or overlaps");
  }
  return necks.pairs.empty() ? 0 : -1.01 * std::ranges::min(necks.overlaps);
}

void link_necks(const Contacts& necks, Network& network) {
  std::vector<std::tuple<std::int32_t, std::int32_t, Shift>> ends;
  for (std::size_t row = 0; row < necks.pairs.size(); ++row) {
    const std::int32_t i = network.node_of[necks.pairs[row][0]];
    const std::int32_t j = network.node_of[necks.pairs[row][1]];
    ends.emplace_back(i, j, necks.shifts[row]);
    ends.emplace_back(j, i, Shift{} - necks.shifts[row]);
  }
  std::ranges::sort(ends);
  for (std::int32_t node = 0; !ends.empty() && node < std::ssize(network); ++node) {
    network.each_edge(node, [&](std::size_t edge) {
      if (network.bonds[edge] == Bond::near &&
          std::ranges::binary_search(
              ends, std::tuple(node, network.neighbours[edge], network.shift(edge)))) {
        network.bonds[edge] = Bond::neck;
        network.links += network.leads(node, edge) ? 1 : 0;
      }
    });
  }
}

} // namespace

double slack_of(const Cloud& cloud, std::size_t grain) {
  if (!cloud.slack.empty()) {
    return cloud.slack[grain];
  }
  return Rounding::binary(length(cloud.centers[grain]) + cloud.radii[grain], cloud.epsilon);
}

double mass_of(const Cloud& cloud, std::size_t grain) {
  if (!cloud.masses.empty()) {
    return cloud.masses[grain];
  }
  return sphere_volume(cloud.radii[grain]) * (cloud.densities.empty() ? 1 : cloud.densities[grain]);
}

void Graph::list_edges(const Contacts& pairs, const Array<Bond>& pair_bonds, bool with_shifts) {
  const std::size_t edges = 2 * pairs.pairs.size();
  periodic = with_shifts;
  require_room(edges, sizeof(std::int32_t) + sizeof(Bond) + (periodic ? sizeof(Shift) : 0),
               "neighbours");
  std::partial_sum(first_edge.begin(), first_edge.end(), first_edge.begin());
  neighbours.resize(edges);
  bonds.resize(edges);
  shifts.resize(periodic ? edges : 0);
  for (std::size_t row = 0; row < pairs.pairs.size(); ++row) {
    const auto [i, j] = pairs.pairs[row];
    const std::size_t forth = --first_edge[i];
    const std::size_t back = --first_edge[j];
    neighbours[forth] = j;
    neighbours[back] = i;
    bonds[forth] = bonds[back] = pair_bonds[row];
    if (periodic) {
      shifts[forth] = pairs.shifts[row];
      shifts[back] = Shift{} - pairs.shifts[row];
    }
  }
}

Network::Network(const Cloud& cloud, double gap, double reach, int threads, Device device)
    : lattice(cloud.box), gap(gap), threads(resolve_threads(threads)) {
  search::check_distance("gap", gap);
  Contacts nearby =
      find_nearby(cloud, std::max({gap, reach, longest_neck(cloud)}), this->threads, device);
  number_nodes(cloud.size(), nearby.pairs, *this);
  gather_grains(cloud, *this);
  list_edges(nearby, judge_pairs(nearby, *this), lattice.periodic());
  if (cloud.necks != nullptr) {
    link_necks(*cloud.necks, *this);
  }
}

} // namespace graintouch::agglomerate
