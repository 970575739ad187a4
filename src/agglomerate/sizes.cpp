#include "agglomerate/sizes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/sum.hpp"

namespace graintouch::agglomerate {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// A percentile while it is looked for: the number or volume that it needs, and where it goes.
struct Wanted {
  bool by_volume;
  double weight;
  double* result;
};

struct Bin {
  double count = 0;
  double cubes = 0;
};

/// Narrows each percentile down by histograms over the numbers' bits, which keep their order. A
/// sort would take longer than the search.
void select(std::span<const double> diameters, double count, Pool& pool,
            std::span<const Wanted> wanted) {
  double low = std::numeric_limits<double>::max();
  double high = 0;
  for (const double diameter : diameters) {
    low = std::min(low, diameter);
    high = std::max(high, diameter);
  }
  pool.widen(low, high);
  if (low == high) {
    for (const Wanted& one : wanted) {
      *one.result = low;
    }
    return;
  }
  const auto above_low = [low](double diameter) {
    return std::bit_cast<std::uint64_t>(diameter) - std::bit_cast<std::uint64_t>(low);
  };
  const int bits = std::min(11, static_cast<int>(std::bit_width(std::size_t(count))));
  const int dropped = std::max(0, static_cast<int>(std::bit_width(above_low(high))) - bits);
  std::vector<Bin> bins((above_low(high) >> dropped) + 1);
  for (const double diameter : diameters) {
    Bin& bin = bins[above_low(diameter) >> dropped];
    bin.count += 1;
    bin.cubes += diameter * diameter * diameter;
  }
  pool.sum({reinterpret_cast<double*>(bins.data()), 2 * bins.size()});
  std::vector<double> inside;
  for (Wanted one : wanted) {
    const auto weight = [&](std::size_t bin) {
      return one.by_volume ? bins[bin].cubes : bins[bin].count;
    };
    std::size_t bin = 0;
    for (; bin + 1 < bins.size() && (weight(bin) < one.weight || bins[bin].count == 0); ++bin) {
      one.weight -= weight(bin);
    }
    inside.clear();
    std::ranges::copy_if(diameters, std::back_inserter(inside),
                         [&](double diameter) { return above_low(diameter) >> dropped == bin; });
    select(inside, bins[bin].count, pool, {&one, 1});
  }
}

} // namespace

void describe_sizes(std::span<double> diameters, Pool& pool, Statistics& statistics) {
  Sum squares;
  Sum cubes;
  Sum fourths;
  for (double& diameter : diameters) {
    diameter = std::abs(diameter); // A radius of -0 would have the highest bits.
    const double square = diameter * diameter;
    squares += square;
    cubes += square * diameter;
    fourths += square * square;
  }
  std::array moments{double(diameters.size()), squares.value(), cubes.value(), fourths.value()};
  pool.sum(moments);
  const auto [count, second, third, fourth] = moments;
  statistics.d32 = ratio(third, second);
  statistics.d43 = ratio(fourth, third);
  std::vector<Wanted> wanted;
  for (const bool by_volume : {false, true}) {
    Percentiles& found = by_volume ? statistics.by_volume : statistics.by_number;
    found = {undefined, undefined, undefined};
    const double total = by_volume ? third : count;
    if (total > 0) {
      wanted.insert(wanted.end(), {{by_volume, total / 10, &found.d10},
                                   {by_volume, total / 2, &found.d50},
                                   {by_volume, total * 9 / 10, &found.d90}});
    }
  }
  if (!wanted.empty()) {
    select(diameters, count, pool, wanted);
  }
}

/// The grain count is exact and the radius scatters, so the radius is regressed on the count.
std::optional<FractalFit> fit_fractal(std::span<const Agglomerate> agglomerates, Pool& pool) {
  constexpr std::int64_t least_grains = 5;
  constexpr double least_points = 10;
  constexpr double least_size_ratio = 5;
  constexpr double least_explained_variance = 0.8;

  std::vector<std::array<double, 2>> points;
  for (const Agglomerate& one : agglomerates) {
    if (one.grains >= least_grains && one.spans == std::array<bool, 3>{} &&
        one.geometric_mean_radius > 0 && one.radius_of_gyration > 0) {
      points.push_back({std::log(static_cast<double>(one.grains)),
                        std::log(one.radius_of_gyration / one.geometric_mean_radius)});
    }
  }
  auto count = static_cast<double>(points.size());
  double fewest = points.empty() ? std::numeric_limits<double>::max() : points.back()[0];
  double most = points.empty() ? 0 : points.front()[0];
  pool.sum_each(count);
  pool.widen(fewest, most);
  if (count < least_points || most - fewest < std::log(least_size_ratio)) {
    return std::nullopt;
  }
  double mean_x = 0;
  double mean_y = 0;
  for (const auto [x, y] : points) {
    mean_x += x / count;
    mean_y += y / count;
  }
  pool.sum_each(mean_x, mean_y);
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const auto [x, y] : points) {
    xx += (x - mean_x) * (x - mean_x);
    xy += (x - mean_x) * (y - mean_y);
    yy += (y - mean_y) * (y - mean_y);
  }
  pool.sum_each(xx, xy, yy);
  if (xy <= 0 || xy * xy < least_explained_variance * xx * yy) {
    return std::nullopt;
  }
  const double dimension = xx / xy;
  const double slope_error = std::sqrt(std::max(0.0, yy - xy * xy / xx) / (count - 2) / xx);
  return FractalFit{dimension, slope_error * dimension * dimension,
                    std::exp(mean_x - dimension * mean_y), std::int64_t(count)};
}

} // namespace graintouch::agglomerate
