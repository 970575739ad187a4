#pragma once

#include "dem/surroundings.hpp"
#include "dem/sweep.hpp"

namespace graintouch::dem {

/// The drag on a few grains. Its law runs on all of them side by side.
struct alignas(64) DragBatch {
  Lanes3 slip{};
  Lanes radius{}, mobility{};
  /// Of an explicit kick: the impulse for each unit of slip, and the share of it that a grain
  /// takes.
  Lanes grip, share;

  void solve(double density, double viscosity, double duration) {
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
      const Drag drag = schiller_naumann(density, viscosity, radius[lane], length(at(slip, lane)));
      grip[lane] = duration * drag.force_per_speed;
      share[lane] = relaxed_share(drag.slope * mobility[lane] * duration);
    }
  }
};

/// Leapfrog for the grains from `begin` to `end`, whose loads are complete. `gain` turns what their
/// loads would add to a grain's velocity into all that is added.
template <class Gain>
void move(std::int32_t begin, std::int32_t end, Grains& grains, const Stride& stride,
          const Observer* observer, Extremes& extremes, const Gain& gain) {
  const double kick = stride.kick();
  const double step = stride.next_step;
  const Body* const from = grains.bodies.data();
  Body* const to = observer != nullptr ? observer->bodies : grains.bodies.data();
  Load* const loads = grains.loads.data();
  Extremes most = extremes;
  for (std::int32_t grain = begin; grain < end; ++grain) {
    Body body = from[grain];
    const Load load = std::exchange(loads[grain], {});
    const double per_area = 1 / (body.radius * body.radius);
    body.velocity = body.velocity + gain(grain, body, kick * body.mobility * load.force);
    body.spin = body.spin + kick / inertia_ratio * body.mobility * per_area * load.torque;
    body.center = body.center + step * body.velocity;
    to[grain] = body;
    const double squared_speed = dot(body.velocity, body.velocity);
    most.include({squared_speed, squared_speed * per_area, load.stiffness * body.mobility, grain});
  }
  extremes = most;
}

inline void move_in_vacuum(std::int32_t begin, std::int32_t end, Grains& grains,
                           const Physics& physics, const Stride& stride, const Observer* observer,
                           Extremes& extremes) {
  move(begin, end, grains, stride, observer, extremes,
       [kick = stride.kick(), gravity = physics.model.gravity](std::int32_t /*grain*/,
                                                               const Body& body, const Vec3& push) {
         return push + (body.mobility > 0 ? kick : 0) * gravity;
       });
}

inline void move_in_gas(std::int32_t begin, std::int32_t end, Grains& grains,
                        const Physics& physics, const Stride& stride, const Observer* observer,
                        Extremes& extremes, DragBatch& drag) {
  const Gas gas = *physics.model.gas;
  const double kick = stride.kick();
  Impulse* const impulses =
      observer != nullptr ? observer->drag_impulses : grains.drag_impulses.data();
  for (std::int32_t first = begin; first < end; first += batch_size) {
    const std::int32_t last = std::min<std::int32_t>(end, first + batch_size);
    for (std::int32_t grain = first; grain < last; ++grain) {
      const Body& body = grains.bodies[grain];
      __builtin_prefetch(
          &grains.drag_impulses[std::min<std::size_t>(grain + 2 * batch_size, grains.size() - 1)]);
      put(drag.slip, grain - first, grains.flow_at(grain, gas) - body.velocity);
      drag.radius[grain - first] = body.radius;
      drag.mobility[grain - first] = body.mobility;
    }
    drag.solve(gas.density, gas.viscosity, kick);
    move(first, last, grains, stride, observer, extremes,
         [&](std::int32_t grain, const Body& body, const Vec3& from_loads) {
           const double share = drag.share[grain - first];
           const Vec3 push = from_loads + kick * physics.fall(body.radius, body.mobility);
           const Vec3 given = share * drag.grip[grain - first] * at(drag.slip, grain - first) +
                              (body.mobility > 0 ? (share - 1) / body.mobility : 0) * push;
           const Impulse& before = grains.drag_impulses[grain];
           impulses[grain] = {before.linear + given, before.angular + cross(body.center, given)};
           return push + body.mobility * given;
         });
  }
}

} // namespace graintouch::dem
