#include "dem/time_step.hpp"

#include "dem/attraction.hpp"
#include "dem/batch_laws.hpp"
#include "dem/burning.hpp"
#include "dem/surroundings.hpp"

namespace graintouch::dem {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double rayleigh_share = 0.2;
constexpr double relaxation_share = 0.1;
/// Of a radius, in one step.
constexpr double most_burnt_share = 1e-3;

/// The fastest impact to expect: from the grains' speeds, the walls', the gas's, and a fall.
double impact_speed(const Grains& grains, const Physics& physics, double time) {
  const Vec3 gravity = physics.model.gravity;
  Vec3 mean{};
  for (std::size_t grain = 0; grain < grains.size(); ++grain) {
    mean = mean + 1 / double(grains.size()) * grains.bodies[grain].velocity;
  }
  double speed = 0;
  double top = -infinity;
  double bottom = infinity;
  double farthest = 0;
  for (std::size_t grain = 0; grain < grains.size(); ++grain) {
    const Body& body = grains.bodies[grain];
    speed = std::max(speed, 2 * length(body.velocity - mean));
    const double potential = -dot(gravity, body.center);
    top = std::max(top, potential);
    bottom = std::min(bottom, potential);
    for (const Wall& wall : physics.walls) {
      const Foot foot = foot_on(wall, body.center, time);
      const bool is_drum = wall.shape == Wall::Shape::cylinder && !wall.outside;
      speed = std::max(speed, length(body.velocity - surface_velocity(wall, foot)));
      bottom = std::min(
          bottom, potential - (is_drum ? 2 * wall.radius * length(cross(gravity, wall.direction))
                                       : foot.distance * dot(gravity, foot.normal)));
    }
    if (physics.model.gas) {
      speed = std::max(speed, length(grains.flow_at(grain, *physics.model.gas) - body.velocity));
    }
    if (grains.center >= 0) {
      farthest = std::max(farthest, length(towards_center(grains, physics.lattice, body.center)));
    }
  }
  double drop = std::max(0.0, top - bottom);
  if (grains.center >= 0) {
    const Attraction& attraction = *physics.model.attraction;
    const double radius = grains.bodies[grains.center].radius;
    drop += potential(attraction, (farthest + radius) * (farthest + radius)) -
            potential(attraction, radius * radius);
  }
  return std::sqrt(speed * speed + 2 * drop);
}

/// The dashpot lags by half a step, so heavy damping needs more steps to give its restitution
/// within 1%.
double steps_per_contact(NormalLaw kind, const Coefficients& law) {
  const double ratio = std::min(0.6, law.damping / damping_for(kind, 0));
  const double logarithm = pi * ratio / std::sqrt(1 - ratio * ratio);
  return std::max(50.0,
                  kind == NormalLaw::hooke ? 300 * logarithm : 45 * logarithm * (1 + logarithm));
}

/// A grain and its partner, at their hardest.
struct Impact {
  double radius;
  double mass;
  double speed;
  double overlap;
};

double step_for(const Impact& impact, NormalLaw kind, const Coefficients& law) {
  const auto [radius, mass, speed, overlap] = impact;
  double step = infinity;
  if (kind == NormalLaw::hooke) {
    const Elastic elastic = hooke(0, radius, law);
    const double stiffness =
        std::max(elastic.tangent_stiffness, sliding_mobility * elastic.tangential_stiffness);
    step = pi * std::sqrt(mass / stiffness);
  } else {
    const double peak =
        std::pow(15.0 / 16 * mass * speed * speed / (law.modulus * std::sqrt(radius)), 0.4);
    const double at_rest = cube_root(9 * pi * law.surface_energy * radius * radius / law.modulus);
    step =
        2.85 *
        std::sqrt(mass / (law.modulus * (std::sqrt(radius * std::max(peak, overlap)) + at_rest)));
  }
  step /= steps_per_contact(kind, law);
  if (law.rolling_friction > 0) {
    step = std::min({step, 0.1 * std::sqrt(mass / std::max(law.rolling_stiffness, 0.0)),
                     0.02 * mass / std::max(law.rolling_damping, 0.0)});
  }
  return step / std::max(1.0, law.tangential_damping);
}

double rayleigh_time(const Material& material, double radius) {
  const double ratio = *material.poisson_ratio;
  const double shear_modulus = *material.youngs_modulus / (2 * (1 + ratio));
  return pi * radius * std::sqrt(material.density / shear_modulus) / (0.1631 * ratio + 0.8766);
}

} // namespace

double choose_time_step(const Grains& grains, const Physics& physics, double deepest, double time) {
  const Model& model = physics.model;
  if (model.time_step) {
    return *model.time_step;
  }
  const NormalLaw kind = model.contact.normal;
  std::vector<const Body*> smallest(model.materials.size());
  for (std::size_t grain = 0; grain < grains.size(); ++grain) {
    const Body*& known = smallest[grains.materials[grain]];
    known = known == nullptr || grains.bodies[grain].radius < known->radius ? &grains.bodies[grain]
                                                                            : known;
  }
  const double speed = impact_speed(grains, physics, time);
  double step = infinity;
  for (std::size_t material = 0; material < smallest.size(); ++material) {
    const Body* const body = smallest[material];
    if (body == nullptr || body->mobility == 0) {
      continue;
    }
    if (model.gas) {
      const Drag drag =
          schiller_naumann(model.gas->density, model.gas->viscosity, body->radius, speed);
      step = std::min(step, relaxation_share / (drag.slope * body->mobility));
    }
    if (std::ranges::contains(physics.fuels, material)) {
      step =
          std::min(step, most_burnt_share * body->radius /
                             (physics.volumes[material] * flux_at(*model.burning, body->radius)));
    }
    if (!physics.collides()) {
      continue;
    }
    if (kind != NormalLaw::hooke) {
      step =
          std::min(step, rayleigh_share * rayleigh_time(model.materials[material], body->radius));
    }
    const auto meet = [&](std::size_t pair_kind, double curvature, double mobility) {
      step =
          std::min(step, step_for({1 / (1 / body->radius + curvature),
                                   1 / (body->mobility + mobility), speed, deepest * body->radius},
                                  kind, physics.coefficients[pair_kind]));
    };
    for (std::size_t other = 0; other < smallest.size(); ++other) {
      if (smallest[other] != nullptr) {
        meet(physics.pair_kind(material, other), 1 / smallest[other]->radius,
             smallest[other]->mobility);
        meet(physics.pair_kind(material, other), 0, 0); // The other may be far larger.
      }
    }
    for (std::size_t wall = 0; wall < physics.walls.size(); ++wall) {
      meet(physics.wall_kind(material, wall), 0, 0);
    }
  }
  // A grain moves by a tenth of its radius at most. If nothing sets a pace, 1 m/s does.
  const bool unbounded = step == infinity;
  for (std::size_t grain = 0;
       (physics.collides() || unbounded || model.attraction) && grain < grains.size(); ++grain) {
    const Body& body = grains.bodies[grain];
    step = std::min(step, 0.1 * body.radius /
                              std::max({speed, length(body.velocity), unbounded ? 1.0 : 0.0}));
  }
  return step == infinity ? 1 : step;
}

} // namespace graintouch::dem
