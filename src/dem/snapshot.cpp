#include "dem/snapshot.hpp"

#include <numeric>

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "core/sum.hpp"
#include "dem/attraction.hpp"
#include "dem/batch_laws.hpp"
#include "dem/composition.hpp"

namespace graintouch::dem {
namespace {

struct Acting {
  Row row;
  double overlap;
  Vec3 force;
};

/// The engine's grains with level velocities, and some of their contacts.
struct Look {
  Array<Body> bodies;
  Array<Impulse> drag_impulses;
  /// Of the contacts in which each grain is first.
  Array<double> energies;
  /// In an order that does not depend on the blocks.
  Array<Acting> at_walls, pairs;

  /// Keeps the pairs that overlap by no more than `deepest`.
  Look(Engine& engine, double deepest)
      : bodies(engine.grains().size()), drag_impulses(engine.grains().drag_impulses.size()),
        energies(engine.grains().size(), 0.0) {
    std::vector<std::array<std::vector<Acting>, 2>> kept(engine.blocks().size());
    engine.observe([&](std::size_t number) {
      const auto on_batch = [&, number](const Batch& batch, const NarrowList& list,
                                        std::size_t first, const Lanes* history) {
        const Block& block = engine.blocks()[number];
        for (std::size_t lane = 0; lane < batch_size; ++lane) {
          if (const std::int32_t grain = list.first[first + lane];
              batch.acts[lane] > 0 && block.owns(grain)) {
            energies[grain] += stored_energy(batch, lane, history, engine.physics());
            const double overlap = batch.overlap[lane] + batch.excess[lane];
            if (const bool wall = &list == &block.walls; wall || overlap <= deepest) {
              kept[number][wall ? 0 : 1].push_back(
                  {block.row_of(list, first + lane), overlap, at(batch.force.vector, lane)});
            }
          }
        }
      };
      return Observer{bodies.data(), drag_impulses.data(), on_batch};
    });
    pairs.reserve(std::transform_reduce(kept.begin(), kept.end(), std::size_t{0}, std::plus(),
                                        [](const auto& both) { return both[1].size(); }));
    for (auto& both : kept) {
      at_walls.insert(at_walls.end(), both[0].begin(), both[0].end());
      pairs.insert(pairs.end(), both[1].begin(), both[1].end());
      both = {};
    }
  }
};

constexpr double all_pairs = std::numeric_limits<double>::infinity();

/// Names the pairs by their places in the frame, and the images of its wrapped centres.
ContactForces in_frame_order(Array<Acting>& pairs, const Engine& engine) {
  if (pairs.empty()) {
    return {};
  }
  const Grains& grains = engine.grains();
  const auto cell_of = [&](std::int32_t grain) {
    Vec3 center = grains.bodies[grain].center;
    return engine.physics().lattice.wrap(center);
  };
  Array<std::pair<Pair, Shift>> names(pairs.size());
  parallel_ranges(engine.threads(), pairs.size(), 1U << 13, [&](auto begin, auto end) {
    for (std::size_t at = begin; at < end; ++at) {
      const Row& row = pairs[at].row;
      auto& [ends, shift] = names[at] = {{grains.rows[row.i], grains.rows[row.j]},
                                         row.image() + cell_of(row.j) - cell_of(row.i)};
      pairs[at].force = (orient(ends[0], ends[1], shift) ? -1 : 1) * pairs[at].force;
    }
  });
  // After the second pass, a grain's pairs lie between `starts[grain]` and the next.
  Array<std::size_t> starts(grains.size() + 2, 0), order(pairs.size());
  for (const auto& name : names) {
    ++starts[name.first[0] + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t at = 0; at < names.size(); ++at) {
    order[starts[names[at].first[0] + 1]++] = at;
  }
  ContactForces contacts;
  contacts.pairs.resize(pairs.size());
  contacts.shifts.resize(pairs.size());
  contacts.overlaps.resize(pairs.size());
  contacts.forces.resize(pairs.size());
  parallel_ranges(engine.threads(), grains.size(), 1U << 12, [&](auto begin, auto end) {
    for (std::size_t grain = begin; grain < end; ++grain) {
      std::sort(order.data() + starts[grain], order.data() + starts[grain + 1],
                [&](std::size_t a, std::size_t b) { return names[a] < names[b]; });
    }
    for (std::size_t row = starts[begin]; row < starts[end]; ++row) {
      contacts.pairs[row] = names[order[row]].first;
      contacts.shifts[row] = names[order[row]].second;
      contacts.overlaps[row] = pairs[order[row]].overlap;
      contacts.forces[row] = pairs[order[row]].force;
    }
  });
  return contacts;
}

Frame frame_of(const Look& look, const Engine& engine) {
  const Grains& grains = engine.grains();
  Frame frame;
  frame.ids = grains.ids;
  frame.types = grains.types;
  frame.type_names = grains.type_names;
  frame.box = engine.physics().lattice.box();
  frame.timestep = engine.clock().step;
  frame.time = engine.clock().time();
  frame.source.has_ids = true;
  for (auto* vectors : {&frame.centers, &frame.velocities, &frame.angular_velocities}) {
    vectors->resize(grains.size());
  }
  frame.radii.resize(grains.size());
  frame.masses.resize(grains.size());
  parallel_ranges(engine.threads(), grains.size(), 1U << 13,
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t grain = begin; grain < end; ++grain) {
                      const Body& body = look.bodies[grain];
                      const std::int32_t row = grains.rows[grain];
                      frame.centers[row] = body.center;
                      engine.physics().lattice.wrap(frame.centers[row]);
                      frame.velocities[row] = body.velocity;
                      frame.angular_velocities[row] = body.spin;
                      frame.radii[row] = body.radius;
                      frame.masses[row] = grains.mass_of(grain, engine.physics());
                    }
                  });
  return frame;
}

Totals totals_of(const Look& look, const Frame& frame, const Engine& engine) {
  Sum kinetic, rotational, contact, potential;
  std::array<Sum, 3> momentum, angular_momentum;
  for (std::size_t grain = 0; grain < frame.size(); ++grain) {
    const Body& body = look.bodies[grain];
    const std::int32_t row = engine.grains().rows[grain];
    const double mass = body.mobility > 0 ? frame.masses[row] : 0;
    const double inertia = inertia_ratio * mass * body.radius * body.radius;
    kinetic += 0.5 * mass * dot(body.velocity, body.velocity);
    rotational += 0.5 * inertia * dot(body.spin, body.spin);
    contact += look.energies[grain];
    potential += -mass * dot(engine.physics().fall(body.radius, body.mobility), frame.centers[row]);
    const Vec3 turning = mass * cross(frame.centers[row], body.velocity) + inertia * body.spin;
    for (int axis = 0; axis < 3; ++axis) {
      momentum[axis] += mass * body.velocity[axis];
      angular_momentum[axis] += turning[axis];
    }
  }
  const auto value = [](const std::array<Sum, 3>& sums) {
    return Vec3{sums[0].value(), sums[1].value(), sums[2].value()};
  };
  std::vector<Vec3> wall_forces(engine.physics().walls.size());
  for (const Acting& one : look.at_walls) {
    wall_forces[one.row.j] = wall_forces[one.row.j] - one.force;
  }
  potential += attraction_energy(engine.grains(), engine.physics());
  const Clock& clock = engine.clock();
  return {clock.step,
          clock.time(),
          clock.time_step,
          kinetic.value(),
          rotational.value(),
          contact.value(),
          potential.value(),
          value(momentum),
          value(angular_momentum),
          wall_forces,
          ledger_of(engine, look.drag_impulses)};
}

using Key = std::tuple<bool, std::int32_t, std::int32_t, Shift>;

Key key_of(const Row& row) { return {row.wall, row.i, row.j, row.image()}; }

/// What should act, worked out without the lists.
std::vector<Key> expected_contacts(const Engine& engine) {
  const Grains& grains = engine.grains();
  const Physics& physics = engine.physics();
  const double time = engine.clock().time();
  std::vector<Key> expected;
  const Contacts found =
      find_contacts(centers_of(grains), sizes_of(grains, &Body::radius), physics.lattice.box(), 0,
                    engine.threads(), {.shifts = true});
  for (std::size_t row = 0; row < found.pairs.size(); ++row) {
    if (const auto [i, j] = found.pairs[row];
        grains.bodies[i].mobility + grains.bodies[j].mobility > 0) {
      expected.emplace_back(false, i, j, found.shifts[row]);
    }
  }
  for (std::int32_t grain = 0; grain < std::ssize(grains); ++grain) {
    const Body& body = grains.bodies[grain];
    for (std::int32_t wall = 0; body.mobility > 0 && wall < std::ssize(physics.walls); ++wall) {
      if (foot_on(physics.walls[wall], body.center, time).distance < body.radius) {
        expected.emplace_back(true, grain, wall, Shift{});
      }
    }
  }
  std::ranges::sort(expected);
  return expected;
}

} // namespace

Snapshot snapshot_of(Engine& engine) {
  Look look(engine, 0);
  Snapshot snapshot;
  snapshot.frame = frame_of(look, engine);
  snapshot.totals = totals_of(look, snapshot.frame, engine);
  snapshot.necks = in_frame_order(look.pairs, engine);
  const double elapsed = engine.clock().time() - engine.clock().coupling_time;
  snapshot.gas_reactions.resize(look.drag_impulses.size());
  for (std::size_t grain = 0; grain < look.drag_impulses.size(); ++grain) {
    snapshot.gas_reactions[engine.grains().rows[grain]] =
        (elapsed > 0 ? -1 / elapsed : 0) * look.drag_impulses[grain].linear;
  }
  return snapshot;
}

ContactForces contacts_of(Engine& engine) {
  Look look(engine, all_pairs);
  return in_frame_order(look.pairs, engine);
}

Analysis analysis_of(const Snapshot& snapshot, const AnalysisOptions& options) {
  Cloud cloud(snapshot.frame);
  cloud.necks = &snapshot.necks;
  return analyze(cloud, options);
}

void verify(Engine& engine) {
  if (!engine.physics().collides()) {
    return;
  }
  const std::vector<Key> expected = expected_contacts(engine);
  const Look look(engine, all_pairs);
  const Grains& grains = engine.grains();
  const auto fail = [&](const Key& key, const char* fault) {
    const auto [wall, i, j, shift] = key;
    throw Error(
        fmt::format("at step {}: verification failed: the solver {} between grain {} and {} {}",
                    engine.clock().step, fault, grains.id(i), wall ? "wall" : "grain",
                    wall ? j + 1 : grains.id(j)));
  };
  std::vector<Key> acting;
  for (const auto* list : {&look.pairs, &look.at_walls}) {
    for (const Acting& one : *list) {
      acting.push_back(key_of(one.row));
      const bool may_be_neck =
          engine.physics().model.contact.normal == NormalLaw::jkr &&
          -one.overlap < engine.physics().longest_neck(grains.bodies[one.row.i].radius);
      if (!may_be_neck && !std::ranges::binary_search(expected, acting.back())) {
        fail(acting.back(), "has a false contact");
      }
    }
  }
  std::ranges::sort(acting);
  if (const auto repeat = std::ranges::adjacent_find(acting); repeat != acting.end()) {
    fail(*repeat, "repeats the contact");
  }
  for (const Key& key : expected) {
    if (!std::ranges::binary_search(acting, key)) {
      fail(key, "misses the contact");
    }
  }
}

} // namespace graintouch::dem
