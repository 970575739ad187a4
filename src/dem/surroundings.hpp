// Walls and drag, as pure functions.
#pragma once

#include "core/sphere.hpp"
#include "core/vec3.hpp"
#include "dem/plain_math.hpp"
#include "graintouch/model.hpp"

namespace graintouch::dem {

/// The nearest point of a wall, whose direction has length 1.
struct Foot {
  /// Negative behind the wall.
  double distance;
  /// Into the wall.
  Vec3 normal;
};

inline Foot foot_on(const Wall& wall, const Vec3& point, double time) {
  const Vec3 d = point - wall.point - time * wall.velocity;
  const double along = dot(d, wall.direction);
  if (wall.shape == Wall::Shape::plane) {
    return {along, -1 * wall.direction};
  }
  const Vec3 radial = d - along * wall.direction;
  const double distance = length(radial);
  const double side = wall.outside ? -1 : 1;
  return {side * (wall.radius - distance), (distance > 0 ? side / distance : 0) * radial};
}

inline Vec3 surface_velocity(const Wall& wall, const Foot& foot) {
  const double speed = (wall.outside ? -1 : 1) * wall.spin * wall.radius;
  return wall.velocity + speed * cross(wall.direction, foot.normal);
}

inline Vec3 flow_at(const Gas& gas, const Vec3& point) {
  const auto& rows = gas.velocity_gradient;
  return gas.velocity + Vec3{dot(rows[0], point), dot(rows[1], point), dot(rows[2], point)};
}

struct Drag {
  double force_per_speed;
  /// The force's derivative by the speed.
  double slope;
};

inline Drag schiller_naumann(double density, double viscosity, double radius, double speed) {
  const double stokes = 6 * pi * viscosity * radius;
  const double reynolds = 2 * density / viscosity * radius * speed;
  const double newton = 0.44 / 24 * reynolds;
  const double excess = 0.15 * power(larger(reynolds, 1e-100), 0.687);
  return {stokes * (reynolds > 1000 ? newton : 1 + excess),
          stokes * (reynolds > 1000 ? 2 * newton : 1 + 1.687 * excess)};
}

/// The share of an explicit kick that a grain takes, if the kick lasts `z` relaxation times. It
/// follows (1 - exp(-z)) / z at both ends and never overshoots, so drag is stable at any step.
inline double relaxed_share(double z) { return (1 + 0.5 * z) / (1 + z + 0.5 * z * z); }

} // namespace graintouch::dem
