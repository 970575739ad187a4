#include "dem/overlaps.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "dem/surroundings.hpp"
#include "graintouch/simulation.hpp"

namespace graintouch {
namespace dem {
namespace {

constexpr double deepest_at_start = 0.5;

/// Grain `i` and grain or wall `j`, with `normal` from `i` to `j`.
struct Overlap {
  std::int32_t i;
  std::int32_t j;
  bool wall;
  double depth;
  double smaller_radius;
  Vec3 normal;
};

/// Any direction serves for grains at one place, if it differs from pair to pair.
Vec3 some_direction(std::int32_t i, std::int32_t j) {
  const double phase = 2.399963 * i + 1.324718 * j;
  return {std::cos(phase) * std::cos(3 * phase), std::cos(phase) * std::sin(3 * phase),
          std::sin(phase)};
}

/// Visits the overlaps that a force could part, with all `sizes` as radii.
template <class Visit>
void each_overlap(const Grains& grains, double Body::* size, const Physics& physics, double time,
                  ContactFinder& finder, const Visit& visit) {
  const Box& box = physics.lattice.box();
  const Contacts& found = finder.find(centers_of(grains), sizes_of(grains, size), box, 0,
                                      {.shifts = box.any_periodic()});
  for (std::size_t row = 0; row < found.pairs.size(); ++row) {
    const auto [i, j] = found.pairs[row];
    const Body& a = grains.bodies[i];
    const Body& b = grains.bodies[j];
    const Vec3 d =
        separation(a.center, b.center,
                   found.shifts.empty() ? Vec3{} : physics.lattice.offset(found.shifts[row]));
    const double distance = length(d);
    if (a.mobility + b.mobility > 0) {
      visit(Overlap{i, j, false, a.*size + b.*size - distance, std::min(a.radius, b.radius),
                    distance > 0 ? 1 / distance * d : some_direction(i, j)});
    }
  }
  for (std::int32_t i = 0; i < std::ssize(grains); ++i) {
    const Body& body = grains.bodies[i];
    for (std::int32_t wall = 0; body.mobility > 0 && wall < std::ssize(physics.walls); ++wall) {
      if (const Foot foot = foot_on(physics.walls[wall], body.center, time);
          foot.distance < body.*size) {
        visit(Overlap{i, wall, true, body.*size - foot.distance, body.radius, foot.normal});
      }
    }
  }
}

/// Damped dynamics on springs of one stiffness, restarted whenever it runs uphill. A grain's mass
/// is its number of overlaps, which keeps a step of 1 stable at any size ratio.
class Relaxer {
public:
  Relaxer(Grains& grains, const Physics& physics, int threads)
      : grains_(grains), physics_(physics), pushes_(grains.size()), weights_(grains.size()) {
    double least = std::numeric_limits<double>::max();
    for (Body& body : grains.bodies) {
      body.reach = body.radius * (1 + clearance);
      body.velocity = {};
      least = std::min(least, body.radius);
    }
    finder_ = ContactFinder(threads, std::min(least, 1e100) / 2);
  }

  double run() {
    double best_energy = std::numeric_limits<double>::infinity();
    for (int turn = 0, last_gain = 0, downhill = 0;; ++turn) {
      measure();
      if (energy_ < 0.99 * best_energy) {
        best_energy = energy_;
        last_gain = turn;
      }
      if (deepest_ <= 0 || turn - last_gain > patience) {
        return deepest_;
      }
      double power = 0;
      for (std::size_t grain = 0; grain < grains_.size(); ++grain) {
        power += dot(pushes_[grain], grains_.bodies[grain].velocity);
      }
      downhill = power < 0 ? 0 : downhill + 1;
      move(downhill / (downhill + 3.0));
      check_interrupt();
    }
  }

private:
  static constexpr double clearance = 1e-3;
  static constexpr int patience = 200;

  void measure() {
    std::ranges::fill(pushes_, Vec3{});
    std::ranges::fill(weights_, 0);
    energy_ = deepest_ = 0;
    each_overlap(grains_, &Body::reach, physics_, 0, finder_, [&](const Overlap& one) {
      double radii = grains_.bodies[one.i].radius;
      pushes_[one.i] = pushes_[one.i] - one.depth * one.normal;
      ++weights_[one.i];
      if (!one.wall) {
        radii += grains_.bodies[one.j].radius;
        pushes_[one.j] = pushes_[one.j] + one.depth * one.normal;
        ++weights_[one.j];
      }
      energy_ += one.depth * one.depth;
      deepest_ = std::max(deepest_, (one.depth - clearance * radii) / one.smaller_radius);
    });
  }

  void move(double inertia) {
    for (std::size_t grain = 0; grain < grains_.size(); ++grain) {
      Body& body = grains_.bodies[grain];
      // A grain that is free stops, so that none goes further than it must.
      body.velocity = weights_[grain] > 0 && body.mobility > 0
                          ? inertia * body.velocity + 0.5 / weights_[grain] * pushes_[grain]
                          : Vec3{};
      body.center = body.center + body.velocity;
    }
  }

  Grains& grains_;
  const Physics& physics_;
  ContactFinder finder_;
  Array<Vec3> pushes_;
  Array<double> weights_;
  double energy_ = 0;
  double deepest_ = 0;
};

} // namespace

double check_overlaps(const Grains& grains, const Physics& physics,
                      const std::vector<bool>& excused, double time, int threads) {
  if (!physics.collides()) {
    return 0;
  }
  double deepest = 0;
  std::int64_t too_deep = 0;
  Overlap worst{.i = 0, .j = 0, .wall = false, .depth = 0, .smaller_radius = 1, .normal = {}};
  ContactFinder finder(threads);
  each_overlap(grains, &Body::radius, physics, time, finder, [&](const Overlap& one) {
    const double share = one.depth / one.smaller_radius;
    deepest = std::max(deepest, share);
    if (share > deepest_at_start &&
        (excused.empty() || !excused[one.i] || !(one.wall || excused[one.j]))) {
      ++too_deep;
      worst = share > worst.depth / worst.smaller_radius ? one : worst;
    }
  });
  if (too_deep == 0) {
    return deepest;
  }
  const double share = worst.depth / worst.smaller_radius;
  if (worst.wall && share > 1) {
    throw Error(
        fmt::format("grain {} starts behind wall {}. A plane's normal must point to the "
                    "grains, and they must be inside a cylinder unless it has outside = true",
                    grains.id(worst.i), worst.j + 1));
  }
  throw Error(fmt::format("{} and {} overlap by {:.3g} of the smaller radius, which would blow the "
                          "run apart. The limit is "
                          "{}, and {} overlap{} past it. To push the grains apart first, put relax "
                          "= true under [grains], "
                          "or call relax()",
                          fmt::format("grain {}", grains.id(worst.i)),
                          worst.wall ? fmt::format("wall {}", worst.j + 1)
                                     : fmt::format("grain {}", grains.id(worst.j)),
                          share, deepest_at_start, too_deep, too_deep == 1 ? " is" : "s are"));
}

} // namespace dem

double relax(Frame& grains, const Model& model, int threads) {
  const dem::Physics physics(model, grains.box);
  dem::Grains moved = dem::grains_of(grains, physics);
  const double deepest = dem::Relaxer(moved, physics, threads).run();
  std::ranges::transform(moved.bodies, grains.centers.begin(), &dem::Body::center);
  return deepest;
}

} // namespace graintouch
