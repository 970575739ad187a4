#include "dem/failures.hpp"

#include <fmt/core.h>

#include "dem/batch_laws.hpp"

namespace graintouch::dem {
namespace {

/// A bed's stiffest mode has at least this share of a grain's summed stiffness.
constexpr double mode_share = 0.6;

[[noreturn]] void fail_unstable(double step, const std::string& where) {
  throw Error(fmt::format("the time step of {:.4g} s is unstable at {}. Give a shorter one, or "
                          "none, so that the solver chooses it",
                          step, where));
}

} // namespace

void fail_at_contact(const Batch& batch, const Block& block, const NarrowList& list,
                     std::size_t first, const Grains& grains, const Stride& stride) {
  std::size_t lane = 0;
  while (!too_deep(batch, lane) && !(batch.instability[lane] > stability_limit)) {
    ++lane;
  }
  const Row row = block.row_of(list, first + lane);
  const double step = std::max(stride.last_step, stride.next_step);
  const std::string where =
      row.wall ? fmt::format("grain {} and wall {}", grains.id(row.i), row.j + 1)
               : fmt::format("grains {} and {}", grains.id(row.i), grains.id(row.j));
  if (batch.instability[lane] > stability_limit) {
    fail_unstable(step, "the contact of " + where);
  }
  const std::string cause = fmt::format(
      "The grains are too soft for their speed or load, or the time step of {:.4g} s is too long",
      step);
  throw Error(row.wall ? fmt::format("grain {} is lost through wall {}. {}", grains.id(row.i),
                                     row.j + 1, cause)
                       : fmt::format("the run has blown up: {} overlap by more than {} radii. {}",
                                     where, deepest_overlap, cause));
}

void check_motion(const Extremes& extremes, const Grains& grains, const Physics& physics,
                  double step) {
  if (mode_share * extremes.instability > stability_limit) {
    fail_unstable(step, fmt::format("the contacts of grain {}", grains.id(extremes.least_stable)));
  }
  // Grains that jump by more than their radius could pass through each other.
  const double most = physics.collides() ? 1 / (step * step) : std::numeric_limits<double>::max();
  for (std::size_t grain = 0; extremes.squared_pace > most && grain < grains.size(); ++grain) {
    const Body& body = grains.bodies[grain];
    if (const double pace = length(body.velocity) / body.radius; pace * pace > most) {
      throw Error(
          fmt::format("grain {} moves at {:.4g} m/s, and so by {:.3g} radii in the time step "
                      "of {:.4g} s. The step is too long, or the run has blown up",
                      grains.id(grain), length(body.velocity), pace * step, step));
    }
  }
}

} // namespace graintouch::dem
