// Grains start at random, and are pushed apart.
#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "core/memory.hpp"
#include "core/sphere.hpp"
#include "core/sum.hpp"
#include "dem/relaxer.hpp"
#include "graintouch/error.hpp"
#include "pack/recipe.hpp"

namespace graintouch::packing {
namespace {

constexpr std::size_t bytes_per_grain = 600;
/// Past this fraction at its middle, a cloud has to swell so much that it is not Gaussian.
constexpr double densest_cloud = 0.55;

std::vector<std::size_t> counts_of(const Recipe& recipe) {
  std::vector<double> ends;
  ends.reserve(recipe.species.size());
  double total = 0;
  for (const Species& kind : recipe.species) {
    ends.push_back(total += kind.mass_share ? *kind.mass_share / (kind.density.value_or(1) *
                                                                  kind.sizes.mean_volume())
                                            : kind.number_share.value_or(1));
  }
  std::vector<std::size_t> counts;
  std::size_t taken = 0;
  for (const double end : ends) {
    const auto so_far = static_cast<std::size_t>(std::round(end / total * double(recipe.count)));
    if (so_far == taken) {
      throw Error(fmt::format("pack.count is too small to hold one grain of the species '{}'",
                              recipe.species[counts.size()].name));
    }
    counts.push_back(so_far - std::exchange(taken, so_far));
  }
  return counts;
}

void draw_grains(const Recipe& recipe, Random& random, Frame& frame) {
  if (recipe.centre_diameter) {
    frame.radii.push_back(*recipe.centre_diameter / 2);
    frame.types.push_back(
        1 + std::int32_t(std::ranges::find(recipe.species, recipe.centre_species, &Species::name) -
                         recipe.species.begin()));
  }
  for (std::int32_t type = 1; const std::size_t count : counts_of(recipe)) {
    const Species& kind = recipe.species[type - 1];
    kind.sizes.draw(count, random, frame.radii);
    frame.types.resize(frame.size(), type++);
    frame.type_names.push_back(kind.name);
  }
  for (const std::int32_t type : frame.types) {
    if (const auto& density = recipe.species[type - 1].density) {
      frame.densities.push_back(*density);
    }
  }
  frame.ids.resize(frame.size());
  std::ranges::iota(frame.ids, 1);
  frame.source.has_ids = true;
}

double summed_volume(std::span<const double> radii) {
  Sum volume;
  for (const double radius : radii) {
    volume += sphere_volume(radius);
  }
  return volume.value();
}

void scatter_in_box(const Recipe& recipe, Random& random, Frame& frame) {
  const auto [a, b, c] = recipe.aspect;
  const Vec3 edges =
      std::cbrt(summed_volume(frame.radii) / (recipe.fraction * a * b * c)) * recipe.aspect;
  if (const double largest = 2 * std::ranges::max(frame.radii);
      largest >= std::ranges::min(edges)) {
    throw Error(
        fmt::format("the target is out of reach: a grain of diameter {:.4g} does not fit a box "
                    "{:.4g} wide. Raise pack.count",
                    largest, std::ranges::min(edges)));
  }
  frame.box = Box::orthogonal({}, edges, {true, true, true});
  for (std::size_t grain = 0; grain < frame.size(); ++grain) {
    frame.centers.push_back(
        {edges[0] * random.uniform(), edges[1] * random.uniform(), edges[2] * random.uniform()});
  }
}

/// Grains that would lie in the centre grain are drawn again.
void scatter_in_cloud(const Recipe& recipe, Random& random, Frame& frame) {
  const double core = recipe.centre_diameter.value_or(0) / 2;
  frame.centers.resize(recipe.centre_diameter ? 1 : 0, Vec3{});
  const double volume = summed_volume(std::span(frame.radii).subspan(frame.centers.size()));
  const double tightest =
      std::max(std::cbrt(volume / densest_cloud) / std::sqrt(2 * pi),
               core > 0 ? (core + std::ranges::max(std::span(frame.radii).subspan(1))) / 3 : 0);
  if (recipe.spread < tightest) {
    throw Error(
        fmt::format("the target is out of reach: these grains need a pack.spread of {:.3g} or more",
                    1.005 * tightest));
  }
  while (frame.centers.size() < frame.size()) {
    Vec3 center;
    for (double& coordinate : center) {
      const double size = std::sqrt(-2 * std::log(random.uniform()));
      coordinate = recipe.spread * size * std::cos(2 * pi * random.uniform());
    }
    if (core == 0 || length(center) > core + frame.radii[frame.centers.size()]) {
      frame.centers.push_back(center);
    }
  }
}

} // namespace

Frame pack(const Recipe& recipe, int threads) {
  require_room(recipe.count, bytes_per_grain, "grains");
  Random random(recipe.seed);
  Frame frame;
  draw_grains(recipe, random, frame);
  const bool periodic = recipe.shape == Recipe::Shape::periodic;
  (periodic ? scatter_in_box : scatter_in_cloud)(recipe, random, frame);
  std::vector<bool> fixed(frame.size());
  fixed[0] = recipe.centre_diameter.has_value();
  const Lattice lattice(frame.box);
  const double deepest = dem::push_apart(frame.centers, frame.radii, fixed, lattice, {},
                                         periodic ? dem::shaking : dem::gently, threads);
  if (deepest > 0) {
    throw Error(fmt::format(
        "the target is out of reach: the grains jam while some still overlap by {:.2g} of a "
        "radius. {}",
        deepest, periodic ? "Lower pack.fraction, or widen the sizes" : "Raise pack.spread"));
  }
  for (Vec3& center : frame.centers) {
    lattice.wrap(center);
  }
  return frame;
}

} // namespace graintouch::packing
