#include "audit/grid.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "audit/check_count.hpp"
#include "core/parallel.hpp"
#include "search/shape.hpp"

namespace graintouch::audits {

void check_grid(const SectorGrid& grid) {
  constexpr std::int64_t max_shell = 1'000'000'000'000;
  if (!(grid.cell_size >= Lattice::min_length && grid.cell_size <= Lattice::max_length)) {
    throw Error(fmt::format("the cell size must be from {} to {}, but is {}", Lattice::min_length,
                            Lattice::max_length, grid.cell_size));
  }
  if (grid.shell < 1 || grid.shell > max_shell) {
    throw Error(fmt::format("the shell must be from 1 to {}, but is {}", max_shell, grid.shell));
  }
  if (grid.stencil != 27 && grid.stencil != 19 && grid.stencil != 7) {
    throw Error(fmt::format("the stencil must be 27, 19 or 7, but is {}", grid.stencil));
  }
  if (grid.stencil != 27 && grid.shell != 1) {
    throw Error(fmt::format("a stencil of {} exists only for a shell of 1", grid.stencil));
  }
  if (grid.split_largest < 0) {
    throw Error(fmt::format("{} grains cannot be split off", grid.split_largest));
  }
}

Array<std::int32_t> largest_nodes(const Network& network, std::size_t count) {
  Array<std::int32_t> nodes(network.size());
  std::ranges::iota(nodes, 0);
  const auto end = nodes.begin() + static_cast<std::ptrdiff_t>(std::min(count, nodes.size()));
  const auto larger = [&](std::int32_t a, std::int32_t b) { return is_larger(network, a, b); };
  std::nth_element(nodes.begin(), end, nodes.end(), larger);
  std::sort(nodes.begin(), end, larger);
  return {nodes.begin(), end};
}

GridWork fixed_work(const SectorGrid& grid, std::size_t grains) {
  const auto all = static_cast<std::int64_t>(grains);
  const std::int64_t split = std::min(grid.split_largest, all);
  const auto side = static_cast<double>(2 * grid.shell + 1);
  return {split * (all - split) + split * (split - 1) / 2,
          static_cast<double>(all - split) * (grid.shell == 1 ? grid.stencil : side * side * side)};
}

Sample::Sample(const Network& network, std::size_t wanted)
    : stride(std::max<std::size_t>(1, network.size() / wanted)), nodes(network.size() / stride) {
  // Nodes are in spatial order, so an even stride would leave out the near pairs.
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    nodes[row] = std::int32_t(stride == 1 ? row : search::scramble(row) % network.size());
  }
  if (stride > 1) {
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  }
  const Sectors any(network.lattice, 1);
  locations.resize(nodes.size());
  parallel_ranges(network.threads, nodes.size(), 1U << 14, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      locations[row] = any.locate(network.spheres[nodes[row]].center);
    }
  });
}

Binning::Binning(const Network& network, const SectorGrid& grid,
                 std::span<const std::int32_t> by_size)
    : network_(network), grid_(grid), sectors_(network.lattice, grid.cell_size),
      split_(std::min<std::size_t>(grid.split_largest, network.size())),
      largest_(split_ < network.size() ? by_size[split_] : -1) {}

Array<Sector> Binning::homes(const Sample& all) const {
  Array<Sector> homes(all.locations.size());
  std::ranges::transform(all.locations, homes.begin(),
                         [&](const Vec3& at) { return sectors_.at(at); });
  return homes;
}

Place Binning::place(std::size_t a, std::size_t b) const {
  if (!binned(a) || !binned(b)) {
    return Place::unknown;
  }
  return sectors_
      .apart(sectors_.of(network_.spheres[a].center), sectors_.of(network_.spheres[b].center))
      .place(grid_.shell);
}

GridWork Binning::work(const Sample& sample) const {
  Array<Sector> taken;
  taken.reserve(sample.nodes.size());
  for (std::size_t row = 0; row < sample.nodes.size(); ++row) {
    if (binned(sample.nodes[row])) {
      taken.push_back(sectors_.at(sample.locations[row]));
    }
  }
  const std::int64_t checks = count_checks(taken, sectors_.counts(), grid_);
  const double scale = double(network_.size()) / double(sample.nodes.size());
  GridWork work = fixed_work(grid_, network_.size());
  work.distance_checks +=
      sample.stride == 1 ? checks : std::llround(double(checks) * scale * scale);
  return work;
}

GridVerdict Binning::guarantee() const {
  GridVerdict verdict;
  const auto shell = static_cast<double>(grid_.shell);
  if (largest_ >= 0) {
    verdict.d_max = 2 * network_.spheres[largest_].radius;
    verdict.required_shell = sectors_.layers_for(verdict.d_max + network_.gap);
  }
  verdict.guaranteed = largest_ < 0 || (grid_.stencil == 27 && shell >= verdict.required_shell);
  return verdict;
}

GridVerdict Binning::verdict(const Sample& all) const {
  GridVerdict verdict = guarantee();
  static_cast<GridWork&>(verdict) = work(all);
  const auto shell = static_cast<double>(grid_.shell);
  for (std::size_t node = 0; shell < verdict.required_shell && node < network_.size(); ++node) {
    const double reach = 2 * network_.spheres[node].radius + network_.gap;
    verdict.oversized += binned(node) && sectors_.layers_for(reach) > shell ? 1 : 0;
  }
  return verdict;
}

} // namespace graintouch::audits
