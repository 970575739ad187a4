#pragma once

#include "dem/surroundings.hpp"
#include "dem/sweep.hpp"

namespace graintouch::dem {

/// What drag adds to a kick in which the other forces would add `push` to the velocity.
inline Vec3 drag_kick(const Body& body, const Gas& gas, const Vec3& flow, const Vec3& push,
                      double duration, Impulse& impulse) {
  const Vec3 slip = flow - body.velocity;
  const Drag drag = schiller_naumann(gas, body.radius, length(slip));
  const Vec3 explicit_impulse = duration * drag.force_per_speed * slip;
  const double share = relaxed_share(drag.slope * body.mobility * duration);
  const Vec3 change = share * body.mobility * explicit_impulse + (share - 1) * push;
  const Vec3 given = body.mobility > 0 ? 1 / body.mobility * change : explicit_impulse;
  impulse.add({given, cross(body.center, given)});
  return change;
}

/// Leapfrog for the grains from `begin` to `end`, whose loads are complete.
template <bool InGas>
void move(std::int32_t begin, std::int32_t end, Grains& grains, const Physics& physics,
          const Stride& stride, const Observer* observer, Extremes& extremes) {
  const double kick = 0.5 * (stride.last_step + stride.next_step);
  const double step = stride.next_step;
  const Vec3 gravity = physics.model.gravity;
  const Body* const from = grains.bodies.data();
  Body* const to = observer != nullptr ? observer->bodies : grains.bodies.data();
  Load* const loads = grains.loads.data();
  Extremes most = extremes;
  for (std::int32_t grain = begin; grain < end; ++grain) {
    Body body = from[grain];
    const Load load = std::exchange(loads[grain], {});
    const double per_area = 1 / (body.radius * body.radius);
    Vec3 push = kick * body.mobility * load.force;
    if constexpr (InGas) {
      const Gas& gas = *physics.model.gas;
      push = push + kick * physics.fall(body.radius, body.mobility);
      const Vec3 flow = grains.flow_at(grain, gas);
      Impulse impulse = grains.drag_impulses[grain];
      push = push + drag_kick(body, gas, flow, push, kick, impulse);
      (observer != nullptr ? observer->drag_impulses : grains.drag_impulses.data())[grain] =
          impulse;
    } else {
      push = push + (body.mobility > 0 ? kick : 0) * gravity;
    }
    body.velocity = body.velocity + push;
    body.spin = body.spin + kick / inertia_ratio * body.mobility * per_area * load.torque;
    body.center = body.center + step * body.velocity;
    to[grain] = body;
    const double squared_speed = dot(body.velocity, body.velocity);
    most.include({squared_speed, squared_speed * per_area, load.stiffness * body.mobility, grain});
  }
  extremes = most;
}

} // namespace graintouch::dem
