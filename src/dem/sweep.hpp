// One pass over a block: the forces at the present centres, then the grains' new state.
#pragma once

#include <functional>

#include "dem/lists.hpp"

namespace graintouch::dem {

using Lanes3 = std::array<Lanes, 3>;

inline Vec3 at(const Lanes3& lanes, std::size_t lane) {
  return {lanes[0][lane], lanes[1][lane], lanes[2][lane]};
}

inline void put(Lanes3& lanes, std::size_t lane, const Vec3& value) {
  lanes[0][lane] = value[0];
  lanes[1][lane] = value[1];
  lanes[2][lane] = value[2];
}

/// One row of `Body` or `Load`, for each contact.
struct Quad {
  Lanes3 vector;
  Lanes scalar;
};

/// Contacts side by side, and what the laws hand on to each other.
struct alignas(64) Batch {
  /// From `i` to `j`. Its scalar is not used.
  Quad separation;
  /// Of `j` relative to `i`, and their summed mobilities.
  Quad velocity;
  /// With the radii. A wall has none.
  Quad spin_i, spin_j;
  /// The members of `Coefficients`, four at a time.
  std::array<Quad, 3> coefficients;

  /// From `i` to `j`, now and half a step ago, when the velocities held.
  Lanes3 normal, mid_normal;
  /// The overlap that bears force, and the rest.
  Lanes overlap, excess;
  Lanes reduced_radius;
  /// 1 where the grains have just come to meet the rule for merging.
  Lanes ripe;
  /// 1 or 0. It starts as the predicate, and JKR adds its necks.
  Lanes acts;

  Lanes contact_radius, friction_load, sliding_stiffness, sliding_dashpot;
  /// On `i`, with the contact's part of `Load::stiffness`.
  Quad force;
  Quad torque_i, torque_j;
  /// The larger of the normal and the sliding part of the stiffness, times the mobility.
  Lanes instability;
  std::array<Lanes, HistoryLayout::max_width> spare_history;
  bool any_ripe;

  [[nodiscard]] Coefficients law(std::size_t lane) const {
    const auto member = [&](int number) {
      const Quad& quad = coefficients[number / 4];
      return number % 4 < 3 ? quad.vector[number % 4][lane] : quad.scalar[lane];
    };
    return {member(0), member(1), member(2), member(3), member(4),  member(5),
            member(6), member(7), member(8), member(9), member(10), member(11)};
  }
};

/// A pass is at `time`. The velocities go from the middle of the last step to that of the next.
struct Stride {
  double time;
  double last_step;
  double next_step;

  [[nodiscard]] double kick() const { return 0.5 * (last_step + next_step); }
};

/// For a pass that changes nothing. Its results go here.
struct Observer {
  /// Null if the grains are of no interest.
  Body* bodies;
  Impulse* drag_impulses;
  /// The batch, its list, its first contact's position there, and its new history.
  std::function<void(const Batch&, const NarrowList&, std::size_t, const Lanes*)> on_batch;
};

/// The largest of each figure among some grains.
struct Extremes {
  double squared_speed = 0;
  /// In radii a second.
  double squared_pace = 0;
  /// `Load::stiffness` over the mass.
  double instability = 0;
  std::int32_t least_stable = 0;

  void include(const Extremes& later) {
    squared_speed = larger(squared_speed, later.squared_speed);
    squared_pace = larger(squared_pace, later.squared_pace);
    least_stable = later.instability > instability ? later.least_stable : least_stable;
    instability = larger(instability, later.instability);
  }
};

/// Throws `Error` for a contact that is unstable or too deep, and for a grain behind a wall.
Extremes sweep(Block& block, Grains& grains, const Physics& physics, const Stride& stride,
               const Observer* observer = nullptr);

} // namespace graintouch::dem
