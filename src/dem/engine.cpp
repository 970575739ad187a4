#include "dem/engine.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "dem/failures.hpp"
#include "dem/overlaps.hpp"
#include "dem/time_step.hpp"

namespace graintouch::dem {
namespace {

/// A step of the solver's choosing shrinks once the contacts, or a move in radii, reach these.
constexpr double comfortable_instability = 1.5;
constexpr double comfortable_move = 0.25;
constexpr double shrink_factor = 0.7;

/// For each old grain, the position of its id among the new ones, or -1.
Array<std::int32_t> match_ids(const Grains& old, const Grains& fresh) {
  std::vector<std::pair<std::int64_t, std::int32_t>> by_id;
  by_id.reserve(fresh.size());
  for (std::size_t grain = 0; grain < fresh.size(); ++grain) {
    by_id.emplace_back(fresh.id(grain), grain);
  }
  std::ranges::sort(by_id);
  Array<std::int32_t> numbers(old.size());
  for (std::size_t grain = 0; grain < old.size(); ++grain) {
    const auto found = std::ranges::lower_bound(by_id, std::pair(old.id(grain), 0));
    numbers[grain] = found != by_id.end() && found->first == old.id(grain) ? found->second : -1;
  }
  return numbers;
}

} // namespace

Engine::Engine(const Frame& frame, const Model& model, int threads)
    : threads_(resolve_threads(threads)), physics_(model, frame.box),
      grains_(grains_of(frame, physics_)) {
  const double widest = check_overlaps(grains_, physics_, {}, 0, threads_);
  clock_.time_step = choose_time_step(grains_, physics_, widest, 0);
  start({});
}

void Engine::check_health() const {
  if (!failure_.empty()) {
    throw Error(failure_);
  }
}

void Engine::guarded(const std::function<void()>& work) {
  check_health();
  const Heeding deaf(nullptr);
  const auto fail = [&](const char* cause) {
    failure_ = fmt::format("at step {}, time {:.6g} s: {}", clock_.step, clock_.time(), cause);
  };
  try {
    work();
  } catch (const Error& error) {
    fail(error.what());
  } catch (const std::bad_alloc&) {
    fail("out of memory");
  }
  check_health();
}

Extremes Engine::pass(double next_step) {
  const Stride stride{clock_.time(), clock_.last_step, next_step};
  grains_.make_loads();
  std::vector<Extremes> each(blocks_.size());
  parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
    each[number] = sweep(blocks_[number], grains_, physics_, stride);
  });
  clock_.last_step = next_step;
  refresh_copies();
  Extremes all;
  for (const Extremes& one : each) {
    all.include(one);
  }
  return all;
}

void Engine::set_time_step(double step) {
  clock_.epoch_time = clock_.time();
  clock_.epoch_step = clock_.step;
  clock_.time_step = step;
}

double Engine::take_step(double step) {
  const Extremes extremes = pass(step);
  check_motion(extremes, grains_, physics_, step);
  ++clock_.step;
  if (physics_.collides() && !physics_.model.time_step &&
      (extremes.instability > comfortable_instability ||
       std::sqrt(extremes.squared_pace) * step > comfortable_move)) {
    set_time_step(shrink_factor * clock_.time_step);
  }
  double speed = std::sqrt(extremes.squared_speed);
  for (const Wall& wall : physics_.walls) {
    speed = std::max(speed, length(wall.velocity));
  }
  return speed * step;
}

bool Engine::has_reached(double time) const {
  return time - clock_.time() <= 1e-6 * clock_.time_step;
}

void Engine::advance(std::int64_t steps, double until) {
  check_health();
  for (; steps > 0 && !has_reached(until); --steps) {
    guarded([&] {
      const double left = until - clock_.time();
      const bool cut_short = left < (1 - 1e-6) * clock_.time_step;
      const double step_length = take_step(cut_short ? left : clock_.time_step);
      if (cut_short) {
        clock_.epoch_step = clock_.step;
        clock_.epoch_time = until;
      }
      update_lists(step_length);
    });
    check_interrupt();
  }
}

void Engine::level_velocities() {
  if (clock_.last_step > 0) {
    pass(0);
  }
}

void Engine::observe(const std::function<Observer(std::size_t)>& observer_for, double next_step) {
  guarded([&] {
    grains_.make_loads();
    parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
      const Observer observer = observer_for(number);
      sweep(blocks_[number], grains_, physics_, {clock_.time(), clock_.last_step, next_step},
            &observer);
    });
  });
  if (std::ssize(blocks_) > threads_) { // A large run needs the room for what it sees.
    scratch_.clear();
    grains_.loads = Array<Load>();
  }
}

void Engine::rehearse() {
  Array<Body> bodies(grains_.size());
  Array<Vec3> impulses(grains_.drag_impulses.size());
  observe(
      [&](std::size_t /*block*/) {
        return Observer{bodies.data(), impulses.data(), [](auto&&...) {}};
      },
      clock_.time_step);
}

void Engine::set_grains(const Frame& frame) {
  check_health();
  Grains fresh = grains_of(frame, physics_);
  const Array<std::int32_t> numbers = match_ids(grains_, fresh);
  Array<Shift> cells(grains_.size());
  std::vector<bool> unchanged(fresh.size());
  for (std::size_t grain = 0; grain < grains_.size(); ++grain) {
    if (numbers[grain] >= 0) {
      Body old = grains_.bodies[grain];
      const Body& body = fresh.bodies[numbers[grain]];
      cells[grain] = Lattice::cell_at(physics_.lattice.in_edges(old.center - body.center) +
                                      Vec3{0.5, 0.5, 0.5});
      wrap(old.center, physics_.lattice);
      unchanged[numbers[grain]] = old.center == body.center && old.radius >= body.radius;
    }
  }
  const double widest = check_overlaps(fresh, physics_, unchanged, clock_.time(), threads_);
  const double step = choose_time_step(fresh, physics_, widest, clock_.time());
  guarded([&] {
    level_velocities();
    Histories histories = histories_of(blocks_, physics_, threads_);
    renumber(histories, numbers, cells, physics_.history, threads_);
    grains_ = std::move(fresh);
    set_time_step(step);
    clock_.coupling_time = clock_.time();
    start(std::move(histories));
  });
}

void Engine::set_gas_velocities(std::span<const Vec3> velocities) {
  if (!physics_.model.gas) {
    throw Error("gas velocities need a model with a gas, for its density and viscosity");
  }
  if (velocities.size() != grains_.size()) {
    throw Error(fmt::format("there are {} grains but {} gas velocities", grains_.size(),
                            velocities.size()));
  }
  if (const auto bad = std::ranges::find_if_not(velocities, is_finite); bad != velocities.end()) {
    throw Error(fmt::format("the gas velocity at grain {} is not finite",
                            grains_.ids[bad - velocities.begin()]));
  }
  guarded([&] {
    level_velocities();
    grains_.gas_velocities.resize(grains_.size());
    std::ranges::transform(grains_.rows, grains_.gas_velocities.begin(),
                           [&](std::int32_t row) { return velocities[row]; });
    std::ranges::fill(grains_.drag_impulses, Vec3{});
    clock_.coupling_time = clock_.time();
  });
}

} // namespace graintouch::dem
