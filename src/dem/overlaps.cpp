#include "dem/overlaps.hpp"

#include <fmt/core.h>

#include "dem/relaxer.hpp"
#include "dem/surroundings.hpp"
#include "graintouch/simulation.hpp"

namespace graintouch {
namespace dem {
namespace {

constexpr double deepest_at_start = 0.5;

/// Of grain `i` with grain or wall `j`, over the smaller radius.
struct Overlap {
  std::int32_t i = 0;
  std::int32_t j = 0;
  bool wall = false;
  double share = 0;
};

/// Visits the overlaps that a force could part.
template <class Visit>
void each_overlap(const Grains& grains, const Physics& physics, double time, int threads,
                  const Visit& visit) {
  const Contacts found = find_contacts(centers_of(grains), sizes_of(grains, &Body::radius),
                                       physics.lattice.box(), 0, threads, {.overlaps = true});
  for (std::size_t row = 0; row < found.pairs.size(); ++row) {
    const auto [i, j] = found.pairs[row];
    if (grains.bodies[i].mobility + grains.bodies[j].mobility > 0) {
      visit({i, j, false,
             found.overlaps[row] / std::min(grains.bodies[i].radius, grains.bodies[j].radius)});
    }
  }
  for (std::int32_t i = 0; i < std::ssize(grains); ++i) {
    const Body& body = grains.bodies[i];
    for (std::int32_t wall = 0; body.mobility > 0 && wall < std::ssize(physics.walls); ++wall) {
      visit({i, wall, true,
             1 - foot_on(physics.walls[wall], body.center, time).distance / body.radius});
    }
  }
}

} // namespace

double check_overlaps(const Grains& grains, const Physics& physics, const Excuse& excused,
                      double time, int threads) {
  if (!physics.collides()) {
    return 0;
  }
  double deepest = 0;
  std::int64_t too_deep = 0;
  Overlap worst;
  each_overlap(grains, physics, time, threads, [&](const Overlap& one) {
    if (excused(one.i, one.wall ? -1 : one.j)) {
      return;
    }
    deepest = std::max(deepest, one.share);
    if (one.share > deepest_at_start) {
      ++too_deep;
      worst = one.share > worst.share ? one : worst;
    }
  });
  if (too_deep == 0) {
    return deepest;
  }
  const double share = worst.share;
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
  std::vector<bool> fixed;
  for (const dem::Body& body : dem::grains_of(grains, physics).bodies) {
    fixed.push_back(body.mobility == 0);
  }
  return dem::push_apart(grains.centers, grains.radii, fixed, physics.lattice, physics.walls,
                         dem::gently, threads);
}

} // namespace graintouch
