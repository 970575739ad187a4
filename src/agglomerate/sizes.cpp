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
void select(std::span<const double> diameters, std::span<const Wanted> wanted) {
  const auto [low, high] = std::ranges::minmax(diameters);
  if (low == high) {
    for (const Wanted& one : wanted) {
      *one.result = low;
    }
    return;
  }
  const auto above_low = [low = low](double diameter) {
    return std::bit_cast<std::uint64_t>(diameter) - std::bit_cast<std::uint64_t>(low);
  };
  const int bits = std::min(11, static_cast<int>(std::bit_width(diameters.size())));
  const int dropped = std::max(0, static_cast<int>(std::bit_width(above_low(high))) - bits);
  std::vector<Bin> bins((above_low(high) >> dropped) + 1);
  for (const double diameter : diameters) {
    Bin& bin = bins[above_low(diameter) >> dropped];
    bin.count += 1;
    bin.cubes += diameter * diameter * diameter;
  }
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
    select(inside, {&one, 1});
  }
}

} // namespace

void describe_sizes(std::span<double> diameters, Statistics& statistics) {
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
  statistics.d32 = ratio(cubes.value(), squares.value());
  statistics.d43 = ratio(fourths.value(), cubes.value());
  std::vector<Wanted> wanted;
  for (const bool by_volume : {false, true}) {
    Percentiles& found = by_volume ? statistics.by_volume : statistics.by_number;
    found = {undefined, undefined, undefined};
    const double total = by_volume ? cubes.value() : static_cast<double>(diameters.size());
    if (total > 0) {
      wanted.insert(wanted.end(), {{by_volume, total / 10, &found.d10},
                                   {by_volume, total / 2, &found.d50},
                                   {by_volume, total * 9 / 10, &found.d90}});
    }
  }
  if (!wanted.empty()) {
    select(diameters, wanted);
  }
}

/// The grain count is exact and the radius scatters, so the radius is regressed on the count.
std::optional<FractalFit> fit_fractal(std::span<const Agglomerate> agglomerates) {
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
  const auto count = static_cast<double>(points.size());
  if (count < least_points || points.front()[0] - points.back()[0] < std::log(least_size_ratio)) {
    return std::nullopt;
  }
  double mean_x = 0;
  double mean_y = 0;
  for (const auto [x, y] : points) {
    mean_x += x / count;
    mean_y += y / count;
  }
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const auto [x, y] : points) {
    xx += (x - mean_x) * (x - mean_x);
    xy += (x - mean_x) * (y - mean_y);
    yy += (y - mean_y) * (y - mean_y);
  }
  if (xy <= 0 || xy * xy < least_explained_variance * xx * yy) {
    return std::nullopt;
  }
  const double dimension = xx / xy;
  const double slope_error = std::sqrt(std::max(0.0, yy - xy * xy / xx) / (count - 2) / xx);
  return FractalFit{dimension, slope_error * dimension * dimension,
                    std::exp(mean_x - dimension * mean_y), std::ssize(points)};
}

} // namespace graintouch::agglomerate
