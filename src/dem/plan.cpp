// Which grains merge, break up or burn out.
#include "core/parallel.hpp"
#include "dem/recast.hpp"
#include "dem/surroundings.hpp"

namespace graintouch::dem {
namespace {

constexpr double max_fragments = 1000;
/// A cluster of fragments lies within this many of its parent's radii.
constexpr double cluster_reach = 2;

} // namespace

bool may_merge(const RipePair& ripe, const Grains& grains, const Physics& physics) {
  const auto& [pair, overlap, velocity] = ripe;
  const Merging& merging = *physics.model.merging;
  if (pair.i == pair.j || !physics.merges[grains.materials[pair.i]] ||
      !physics.merges[grains.materials[pair.j]]) {
    return false;
  }
  const Body& a = grains.bodies[pair.i];
  const Body& b = grains.bodies[pair.j];
  const std::int32_t smaller_one =
      std::pair(a.radius, grains.id(pair.i)) < std::pair(b.radius, grains.id(pair.j)) ? pair.i
                                                                                      : pair.j;
  const double radius = grains.bodies[smaller_one].radius;
  const double density = physics.mass_in(grains.contents_of(smaller_one)) / sphere_volume(radius);
  // A grain that another has swallowed has nowhere to bounce to.
  return merging.rule != Merging::Rule::weber || overlap > radius ||
         density * dot(velocity, velocity) * 2 * radius <= merging.weber * merging.surface_tension;
}

std::size_t fragment_count(std::int32_t grain, const Grains& grains, const Physics& physics,
                           const Books& books) {
  const Breakup& breakup = *physics.model.breakup;
  const Body& body = grains.bodies[grain];
  const Vec3 slip = grains.flow_at(grain, *physics.model.gas) - body.velocity;
  const double excess = physics.model.gas->density * dot(slip, slip) * 2 * body.radius /
                        (breakup.surface_tension * breakup.weber);
  if (!(excess > 1) || !physics.breaks[grains.materials[grain]] || grain == grains.center) {
    return 1;
  }
  const double room = body.radius / books.least_radius(breakup.min_diameter);
  const double wanted = std::max(double(breakup.fragments), std::ceil(excess * excess * excess));
  return static_cast<std::size_t>(
      std::max(1.0, std::min({wanted, room * room * room, max_fragments})));
}

std::vector<bool> Plan::rows(const Grains& grains) const {
  std::vector<bool> flags(grains.size());
  for (const Row& pair : merges) {
    flags[grains.rows[pair.i]] = flags[grains.rows[pair.j]] = true;
  }
  for (const auto* list : {&breakups, &burnouts}) {
    for (const std::int32_t grain : *list) {
      flags[grains.rows[grain]] = true;
    }
  }
  return flags;
}

void plan_endings(Plan& plan, const Grains& grains, const Physics& physics, const Books& books,
                  double time, int threads) {
  const Model& model = physics.model;
  if (!model.breakup && !model.burning) {
    return;
  }
  const double spent = model.burning ? books.least_radius(model.burning->min_diameter) : 0;
  std::vector<Plan> parts(divide_up(grains.size(), grains_per_task));
  parallel_ranges(threads, grains.size(), grains_per_task, [&](std::size_t begin, std::size_t end) {
    Plan& part = parts[begin / grains_per_task];
    for (auto grain = std::int32_t(begin); grain < std::int32_t(end); ++grain) {
      const Body& body = grains.bodies[grain];
      const auto is_near = [&](const Wall& wall) {
        return foot_on(wall, body.center, time).distance < cluster_reach * body.radius;
      };
      if (body.radius < spent && grains.contents_of(grain)[physics.gas()] > 0) {
        part.burnouts.push_back(grain);
      } else if (model.breakup && fragment_count(grain, grains, physics, books) > 1 &&
                 std::ranges::none_of(physics.walls, is_near)) {
        part.breakups.push_back(grain);
      }
    }
  });
  for (const Plan& part : parts) {
    plan.breakups.insert(plan.breakups.end(), part.breakups.begin(), part.breakups.end());
    plan.burnouts.insert(plan.burnouts.end(), part.burnouts.begin(), part.burnouts.end());
  }
}

} // namespace graintouch::dem
