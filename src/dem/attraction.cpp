#include "dem/attraction.hpp"

#include "core/parallel.hpp"
#include "core/sum.hpp"

namespace graintouch::dem {

void attract(Grains& grains, const Physics& physics, int threads) {
  if (grains.center < 0) {
    return;
  }
  const Attraction attraction = *physics.model.attraction;
  std::vector<Vec3> sums(divide_up(grains.size(), grains_per_task));
  parallel_ranges(threads, grains.size(), grains_per_task, [&](std::size_t begin, std::size_t end) {
    Vec3 sum{};
    for (std::size_t grain = begin; grain < end; ++grain) {
      const Body& body = grains.bodies[grain];
      const Vec3 d = towards_center(grains, physics.lattice, body.center);
      const Vec3 force =
          (body.mobility > 0 ? pull_per_length(attraction, dot(d, d)) / body.mobility : 0) * d;
      grains.loads[grain].force = force;
      sum = sum + force;
    }
    sums[begin / grains_per_task] = sum;
  });
  for (const Vec3& sum : sums) {
    grains.loads[grains.center].force = grains.loads[grains.center].force - sum;
  }
}

double attraction_energy(const Grains& grains, const Physics& physics) {
  Sum energy;
  for (std::int32_t grain = 0; grains.center >= 0 && grain < std::ssize(grains); ++grain) {
    if (const Body& body = grains.bodies[grain]; grain != grains.center && body.mobility > 0) {
      const Vec3 d = towards_center(grains, physics.lattice, body.center);
      energy += potential(*physics.model.attraction, dot(d, d)) / body.mobility;
    }
  }
  return energy.value();
}

} // namespace graintouch::dem
