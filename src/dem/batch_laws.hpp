// The laws as loops over a batch. Each loop is short, so that the processor overlaps its turns.
#pragma once

#include "dem/sweep.hpp"

namespace graintouch::dem {

/// Past this many radii of the smaller grain, an overlap is a blow-up.
constexpr double deepest_overlap = 1.5;
/// Leapfrog is stable while `(stiffness * step^2 + 2 * dashpot * step) / mass` is below this.
constexpr double stability_limit = 4;
/// A grain slides on 2/7 of its mass, since it turns too.
constexpr double sliding_mobility = 3.5;
/// The least that it can be, which is for equal grains.
constexpr double rolling_mobility = 0.625;

inline double stiffness_over_step(double stiffness, double dashpot, double step) {
  return (stiffness * step + 2 * dashpot) * step;
}

inline void measure_pairs(Batch& __restrict batch, double last_step) {
  alignas(64) Lanes per_distance;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Vec3 d = at(batch.separation.vector, lane);
    const double radius_i = batch.spin_i.scalar[lane];
    const double radius_j = batch.spin_j.scalar[lane];
    // A merge can leave one grain at the very centre of another.
    const double distance = larger(length(d), 1e-6 * radius_i);
    const double inverse = 1 / (distance * (radius_i + radius_j));
    per_distance[lane] = inverse * (radius_i + radius_j);
    batch.overlap[lane] = radius_i + radius_j - distance;
    batch.reduced_radius[lane] = radius_i * radius_j * (inverse * distance);
    batch.acts[lane] = touches(d, radius_i, radius_j, 0) ? 1 : 0;
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Vec3 normal = per_distance[lane] * at(batch.separation.vector, lane);
    const Vec3 sideways = in_plane(at(batch.velocity.vector, lane), normal);
    put(batch.normal, lane, normal);
    put(batch.mid_normal, lane, normal - 0.5 * last_step * per_distance[lane] * sideways);
  }
}

/// Returns whether any pair is `ripe`.
inline bool ripen(Batch& __restrict batch, Lanes& __restrict ages, const Merging& rule,
                  double last_step) {
  const double dwell_time = rule.dwell_time;
  const double share = rule.overlap;
  std::int64_t any = 0;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const double age = larger(ages[lane] + last_step, 1e-300);
    const bool deep = is_deep_enough(share, batch.overlap[lane], batch.spin_i.scalar[lane],
                                     batch.spin_j.scalar[lane]);
    const double waiting = ages[lane] < 0 ? 0 : batch.acts[lane];
    const double ripe = batch.ripe[lane] = (age >= dwell_time ? waiting : 0) * (deep ? 1 : 0);
    ages[lane] = waiting > ripe ? age : -batch.acts[lane];
    any |= std::int64_t{ripe > 0};
  }
  return any != 0;
}

inline void take_off_excess(Batch& __restrict batch, Lanes& __restrict excess) {
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    excess[lane] = batch.excess[lane] = smaller(excess[lane], larger(batch.overlap[lane], 0));
    batch.overlap[lane] -= excess[lane];
  }
}

/// Leaves the root of the contact radius in `contact_radius`.
inline void solve_necks(Batch& __restrict batch, Lanes& __restrict holds, NeckBreak rule) {
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const double radius = batch.reduced_radius[lane];
    const double fold = batch.contact_radius[lane] = jkr_fold(radius, batch.law(lane));
    const bool short_enough = -batch.overlap[lane] * radius < jkr_stretch(fold, rule);
    holds[lane] = batch.acts[lane] = larger(batch.acts[lane], short_enough ? holds[lane] : 0);
  }
  const auto root_at = [&](std::size_t lane) {
    return JkrRoot(batch.overlap[lane], batch.reduced_radius[lane], batch.contact_radius[lane]);
  };
  alignas(64) Lanes beyond;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    beyond[lane] = root_at(lane).guess();
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    beyond[lane] = root_at(lane).refine(beyond[lane]);
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    batch.contact_radius[lane] += root_at(lane).refine(beyond[lane]);
  }
}

template <NormalLaw Kind> void press(Batch& __restrict batch, double step, double least_force) {
  alignas(64) Lanes elastic_forces, tangents, pull_offs, dampers;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Coefficients law = batch.law(lane);
    const double overlap = batch.overlap[lane];
    const double radius = batch.reduced_radius[lane];
    const Elastic elastic = Kind == NormalLaw::hooke   ? hooke(overlap, radius, law)
                            : Kind == NormalLaw::hertz ? hertz(overlap, radius, law)
                            : Kind == NormalLaw::dmt ? dmt(overlap, radius, law)
                                                     : jkr(batch.contact_radius[lane], radius, law);
    batch.contact_radius[lane] = elastic.contact_radius;
    batch.sliding_stiffness[lane] = elastic.tangential_stiffness;
    elastic_forces[lane] = elastic.force;
    tangents[lane] = elastic.tangent_stiffness;
    pull_offs[lane] = elastic.pull_off;
    dampers[lane] = elastic.secant_stiffness;
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    dampers[lane] = dashpot(dampers[lane], batch.velocity.scalar[lane], batch.law(lane));
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Coefficients law = batch.law(lane);
    const double damper = dampers[lane];
    const double parting = dot(at(batch.velocity.vector, lane), at(batch.mid_normal, lane));
    const double acts = batch.acts[lane];
    const double force = acts * larger(elastic_forces[lane] - damper * parting, least_force);
    put(batch.force.vector, lane, -force * at(batch.normal, lane));
    batch.friction_load[lane] = acts * friction_load(elastic_forces[lane], pull_offs[lane], force);
    batch.sliding_dashpot[lane] = law.tangential_damping * damper;

    const double normal_part = acts * stiffness_over_step(tangents[lane], damper, step);
    const double sliding_part =
        (law.friction > 0 ? sliding_mobility * acts : 0) *
        stiffness_over_step(batch.sliding_stiffness[lane], law.tangential_damping * damper, step);
    batch.force.scalar[lane] = normal_part + sliding_part;
    batch.instability[lane] = larger(normal_part, sliding_part) * batch.velocity.scalar[lane];
  }
}

inline bool too_deep(const Batch& batch, std::size_t lane) {
  const double radius_j = batch.spin_j.scalar[lane];
  const double radius = batch.spin_i.scalar[lane];
  return batch.overlap[lane] >
         (radius_j > 0 ? deepest_overlap * smaller(radius, radius_j) : radius);
}

inline bool any_trouble(const Batch& __restrict batch) {
  std::int64_t trouble = 0;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    trouble |= std::int64_t{batch.instability[lane] > stability_limit} |
               std::int64_t{too_deep(batch, lane)};
  }
  return trouble != 0;
}

inline Slider sliding_slider(const Batch& batch, std::size_t lane) {
  return {batch.sliding_stiffness[lane], batch.sliding_dashpot[lane],
          batch.law(lane).friction * batch.friction_load[lane]};
}

/// Carries the springs' stretches through the last step at `rates`, and gives the sliders' forces.
template <class SliderAt>
void pull(const SliderAt& slider_at, const Batch& __restrict batch, Lanes3& __restrict stretches,
          Lanes3& __restrict rates, double last_step, Lanes3& __restrict forces) {
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    put(rates, lane, in_plane(at(rates, lane), at(batch.normal, lane)));
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    put(stretches, lane,
        turned(at(stretches, lane), at(batch.mid_normal, lane), at(batch.normal, lane)));
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Vec3 stretch = at(stretches, lane) + last_step * at(rates, lane);
    put(stretches, lane, stretch);
    put(forces, lane, slider_at(batch, lane).stuck(stretch, at(rates, lane)));
  }
  alignas(64) Lanes shares, compliances;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Slider::Slip slip = slider_at(batch, lane).slip(at(forces, lane));
    shares[lane] = slip.share;
    compliances[lane] = slip.compliance;
  }
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    Vec3 stretch = at(stretches, lane);
    put(forces, lane,
        slider_at(batch, lane)
            .resist(stretch, at(rates, lane), at(forces, lane), {shares[lane], compliances[lane]}));
    put(stretches, lane, batch.acts[lane] * stretch);
  }
}

inline void slide(Batch& __restrict batch, Lanes3& __restrict stretches, double last_step) {
  alignas(64) Lanes3 slips, forces;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Vec3 mid_normal = at(batch.mid_normal, lane);
    const Vec3 rims = batch.spin_i.scalar[lane] * at(batch.spin_i.vector, lane) +
                      batch.spin_j.scalar[lane] * at(batch.spin_j.vector, lane);
    put(slips, lane,
        cross(rims, mid_normal) - in_plane(at(batch.velocity.vector, lane), mid_normal));
  }
  pull([](const Batch& all, std::size_t lane) { return sliding_slider(all, lane); }, batch,
       stretches, slips, last_step, forces);
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const double radius_i = batch.spin_i.scalar[lane];
    const double radius_j = batch.spin_j.scalar[lane];
    const Vec3 force = at(forces, lane);
    const Vec3 moment = cross(at(batch.normal, lane), force);
    // Grains meet in the middle of their overlap. A wall's surface is where it is.
    const double indent = radius_j > 0 ? 0.5 * (batch.overlap[lane] + batch.excess[lane]) : 0;
    put(batch.force.vector, lane, at(batch.force.vector, lane) + force);
    put(batch.torque_i.vector, lane, (radius_i - indent) * moment);
    put(batch.torque_j.vector, lane, (radius_j - indent) * moment);
  }
}

inline void add_couple(Batch& batch, std::size_t lane, const Vec3& on_i) {
  put(batch.torque_i.vector, lane, at(batch.torque_i.vector, lane) + on_i);
  put(batch.torque_j.vector, lane, at(batch.torque_j.vector, lane) - on_i);
}

inline Vec3 relative_spin(const Batch& batch, std::size_t lane) {
  return at(batch.spin_i.vector, lane) - at(batch.spin_j.vector, lane);
}

inline void roll(Batch& __restrict batch, Lanes3& __restrict stretches, double last_step,
                 double step) {
  const auto slider_at = [](const Batch& all, std::size_t lane) {
    return rolling_slider(sliding_slider(all, lane), all.friction_load[lane], all.law(lane));
  };
  alignas(64) Lanes3 rates, forces;
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    put(rates, lane,
        batch.reduced_radius[lane] * cross(relative_spin(batch, lane), at(batch.mid_normal, lane)));
  }
  pull(slider_at, batch, stretches, rates, last_step, forces);
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Slider slider = slider_at(batch, lane);
    add_couple(batch, lane,
               batch.reduced_radius[lane] * cross(at(batch.normal, lane), at(forces, lane)));
    batch.force.scalar[lane] += (slider.limit > 0 ? rolling_mobility : 0) *
                                stiffness_over_step(slider.stiffness, slider.dashpot, step);
  }
}

inline void twist(Batch& __restrict batch, Lanes& __restrict angles, double last_step) {
  for (std::size_t lane = 0; lane < batch_size; ++lane) {
    const Slider slider = twisting_slider(sliding_slider(batch, lane), batch.friction_load[lane],
                                          batch.contact_radius[lane], batch.law(lane));
    const double rate = dot(relative_spin(batch, lane), at(batch.mid_normal, lane));
    double angle = angles[lane] + last_step * rate;
    const double stuck = slider.stuck(angle, rate);
    add_couple(batch, lane,
               slider.resist(angle, rate, stuck, slider.slip(stuck)) * at(batch.normal, lane));
    angles[lane] = batch.acts[lane] * angle;
  }
}

inline double stored_energy(const Batch& batch, std::size_t lane, const Lanes* history,
                            const Physics& physics) {
  const Coefficients law = batch.law(lane);
  const HistoryLayout& layout = physics.history;
  const auto in_spring = [&](const Slider& slider, int first, int numbers) {
    double squares = 0;
    for (int number = first; first >= 0 && number < first + numbers; ++number) {
      squares += history[number][lane] * history[number][lane];
    }
    return 0.5 * slider.stiffness * squares;
  };
  const Slider sliding = sliding_slider(batch, lane);
  return normal_energy(physics.model.contact.normal, batch.overlap[lane],
                       batch.reduced_radius[lane], batch.contact_radius[lane], law) +
         in_spring(sliding, layout.sliding, 3) +
         in_spring(rolling_slider(sliding, 0, law), layout.rolling, 3) +
         in_spring(twisting_slider(sliding, 0, batch.contact_radius[lane], law), layout.twisting,
                   1);
}

/// From the geometry to the forces and torques.
inline void apply_laws(Batch& batch, Lanes* history, const Physics& physics, const Stride& stride) {
  const ContactModel& contact = physics.model.contact;
  const HistoryLayout& layout = physics.history;
  batch.any_ripe = layout.age >= 0 &&
                   ripen(batch, history[layout.age], *physics.model.merging, stride.last_step);
  if (layout.excess >= 0) {
    take_off_excess(batch, history[layout.excess]);
  }
  const double least = contact.clip_damping ? 0 : -std::numeric_limits<double>::infinity();
  switch (contact.normal) {
  case NormalLaw::hooke: press<NormalLaw::hooke>(batch, stride.next_step, least); break;
  case NormalLaw::hertz: press<NormalLaw::hertz>(batch, stride.next_step, least); break;
  case NormalLaw::dmt: press<NormalLaw::dmt>(batch, stride.next_step, least); break;
  default:
    solve_necks(batch, history[layout.neck], contact.neck_break);
    press<NormalLaw::jkr>(batch, stride.next_step, least);
  }
  const auto three_rows = [&](int first) -> Lanes3& {
    return *reinterpret_cast<Lanes3*>(history + first);
  };
  if (layout.sliding >= 0) {
    slide(batch, three_rows(layout.sliding), stride.last_step);
  } else if (layout.rolling >= 0 || layout.twisting >= 0) {
    batch.torque_i = batch.torque_j = {};
  }
  if (layout.rolling >= 0) {
    roll(batch, three_rows(layout.rolling), stride.last_step, stride.next_step);
  }
  if (layout.twisting >= 0) {
    twist(batch, history[layout.twisting], stride.last_step);
  }
}

} // namespace graintouch::dem
