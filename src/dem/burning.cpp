#include "dem/burning.hpp"

#include "core/parallel.hpp"

namespace graintouch::dem {
namespace {

double rate_at(double radius, double exposed_share, const Burning& burning) {
  return flux_at(burning, radius) * exposed_share * sphere_area(radius);
}

/// By the midpoint rule, for a grain with this metal.
double burnt_share(const Body& body, double exposed_share, double metal, double metal_volume,
                   const Burning& burning, double duration) {
  const double volume_lost = metal_volume - burning.oxide_share * metal / burning.oxide_density;
  const double half =
      smaller(0.5, 0.5 * duration * rate_at(body.radius, exposed_share, burning) / metal);
  const double midway = radius_of_volume(sphere_volume(body.radius) - half * volume_lost);
  return smaller(1, duration * rate_at(midway, exposed_share, burning) / metal);
}

} // namespace

void measure_exposure(Grains& grains, const Physics& physics, int threads) {
  grains.exposed_shares.assign(grains.size(), 1);
  if (!physics.collides()) {
    return;
  }
  const Analysis analysis = analyze(
      {centers_of(grains), sizes_of(grains, &Body::radius), physics.lattice.box()},
      {.oxide_shell = physics.model.burning->oxide_shell, .listed_links = 0, .threads = threads});
  for (std::size_t grain = 0; grain < grains.size(); ++grain) {
    grains.exposed_shares[grain] =
        analysis.grains.exposed_area[grain] / sphere_area(grains.bodies[grain].radius);
  }
}

double burn_rate(const Grains& grains, const Physics& physics) {
  Sum rate;
  for (std::size_t grain = 0; grain < grains.exposed_shares.size(); ++grain) {
    if (physics.metal_in(grains.contents_of(grain)) > 0) {
      rate += rate_at(grains.bodies[grain].radius, grains.exposed_shares[grain],
                      *physics.model.burning);
    }
  }
  return rate.value();
}

double burn(Grains& grains, const Physics& physics, double duration, int threads, Books& books) {
  struct Tally {
    double gas = 0;
    Carried carried;
    double growth = 0;
  };
  const Burning& burning = *physics.model.burning;
  std::vector<Tally> tallies(divide_up(grains.size(), grains_per_task));
  parallel_ranges(threads, grains.size(), grains_per_task, [&](std::size_t begin, std::size_t end) {
    Tally tally;
    for (std::size_t grain = begin; grain < end; ++grain) {
      const std::span<double> contents = grains.contents_of(grain);
      const double metal = physics.metal_in(contents);
      if (metal == 0) {
        continue;
      }
      double metal_volume = 0;
      for (const std::size_t material : physics.fuels) {
        metal_volume += contents[material] * physics.volumes[material];
      }
      const Body before = grains.bodies[grain];
      const double share =
          burnt_share(before, grains.exposed_shares[grain], metal, metal_volume, burning, duration);
      double burnt = 0;
      for (const std::size_t material : physics.fuels) {
        const double left = contents[material] * (1 - share);
        burnt += std::exchange(contents[material], left) - left;
      }
      const double gas = burnt * (1 - burning.oxide_share);
      contents[physics.oxide()] += burnt - gas;
      contents[physics.gas()] += gas;
      grains.resize(grain, physics);
      tally.gas += gas;
      Carried lost = carried_by(before, physics);
      lost.add(carried_by(grains.bodies[grain], physics), -1);
      tally.carried.add(lost);
      tally.growth = larger(tally.growth, grains.bodies[grain].reach - before.reach);
    }
    tallies[begin / grains_per_task] = tally;
  });
  double growth = 0;
  for (const Tally& tally : tallies) {
    books.gas_mass += tally.gas;
    books.burnt.add(tally.carried);
    growth = larger(growth, tally.growth);
  }
  return growth;
}

} // namespace graintouch::dem
