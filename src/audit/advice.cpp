#include "audit/grid.hpp"

namespace graintouch::audits {
namespace {

double cost_of(const GridWork& work) {
  return static_cast<double>(work.distance_checks) + work.lookups;
}

/// The grains above the last wide step in size among the largest few.
std::size_t count_outliers(std::span<const double> diameters, std::size_t grains) {
  constexpr double wide_step = 1.25;
  const std::size_t few = std::max(grains / 100, static_cast<std::size_t>(std::sqrt(grains)));
  for (std::size_t count = std::min(few, diameters.size() - 1); count > 0; --count) {
    if (diameters[count - 1] > wide_step * diameters[count]) {
      return count;
    }
  }
  return 0;
}

/// How many grains it may pay to split off: after each sharp drop in size, and at steps between.
std::vector<std::size_t> splits_to_try(std::span<const double> diameters) {
  std::vector<std::size_t> splits{0};
  for (std::size_t split = 1; split < diameters.size(); ++split) {
    const bool sharp = diameters[split] < 0.8 * diameters[split - 1];
    if (sharp ||
        (diameters[split] < 0.98 * diameters[splits.back()] && 4 * split >= 5 * splits.back())) {
      splits.push_back(split);
    }
  }
  return splits;
}

} // namespace

std::optional<Advice> advise(const Network& network, const Sample& all) {
  const Array<std::int32_t> by_size = largest_nodes(network, network.size() / 16 + 256);
  std::vector<double> diameters;
  for (const std::int32_t node : by_size) {
    diameters.push_back(2 * network.spheres[node].radius);
  }
  if (diameters.empty() || diameters[0] + network.gap < Lattice::min_length) {
    return std::nullopt;
  }
  Advice advice;
  const std::size_t outliers = count_outliers(diameters, network.size());
  advice.outliers = static_cast<std::int64_t>(outliers);
  advice.d_max_without_outliers = diameters[outliers];

  const Sample sample(network, Sample::usual);
  double least = std::numeric_limits<double>::infinity();
  const std::vector<std::size_t> splits = splits_to_try(diameters);
  for (const std::int64_t shell : {1, 2, 3, 4, 6, 8}) {
    for (const std::size_t split : splits) {
      const SectorGrid grid{(diameters[split] + network.gap) / static_cast<double>(shell), shell,
                            27, static_cast<std::int64_t>(split)};
      if (grid.cell_size < Lattice::min_length ||
          cost_of(fixed_work(grid, network.size())) >= least) {
        continue;
      }
      if (const double cost = cost_of(Binning(network, grid, by_size).work(sample)); cost < least) {
        least = cost;
        advice.grid = grid;
      }
    }
  }
  static_cast<GridWork&>(advice) = Binning(network, advice.grid, by_size).work(all);
  return advice;
}

} // namespace graintouch::audits
