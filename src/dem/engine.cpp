#include "dem/engine.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "dem/attraction.hpp"
#include "dem/burning.hpp"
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

std::int64_t first_free_id(const Grains& grains, const Physics& physics) {
  const std::int64_t highest = grains.ids.empty() ? 0 : std::ranges::max(grains.ids);
  if (physics.model.breakup && highest > std::int64_t{1} << 62) {
    throw Error(fmt::format("the id {} leaves no room for those of fragments", highest));
  }
  return physics.model.breakup ? highest + 1 : 0;
}

/// A grain that stays keeps its make-up, at its new size.
void keep_contents(const Grains& old, std::size_t grain, Grains& fresh, std::size_t number,
                   const Physics& physics) {
  const double ratio = fresh.bodies[number].radius / old.bodies[grain].radius;
  if (physics.evolves() && old.materials[grain] == fresh.materials[number]) {
    std::ranges::transform(old.contents_of(grain), fresh.contents_of(number).begin(),
                           [&](double mass) { return ratio * ratio * ratio * mass; });
    fresh.weigh(number, physics);
  }
}

} // namespace

Engine::Engine(const Frame& frame, const Model& model, int threads)
    : threads_(resolve_threads(threads)), physics_(model, frame.box),
      grains_(grains_of(frame, physics_)) {
  if (const auto& attraction = physics_.model.attraction) {
    choose_center(grains_, physics_, attraction->grain);
    if (grains_.center < 0 && attraction->grain) {
      throw Error(
          fmt::format("attraction.grain is {}, but no grain has that id", *attraction->grain));
    }
  }
  books_.first_radius = grains_.smallest_radius();
  books_.next_id = first_free_id(grains_, physics_);
  const std::vector<bool> merged = merge_at_start();
  const auto is_merged = [&](std::int32_t grain) {
    return grain >= 0 && merged[grains_.rows[grain]];
  };
  const double deepest = check_overlaps(
      grains_, physics_, [&](auto i, auto j) { return is_merged(i) || is_merged(j); }, 0, threads_);
  clock_.time_step = choose_time_step(grains_, physics_, deepest, 0);
  if (physics_.model.burning) {
    measure_exposure(grains_, physics_, threads_);
  }
  start({});
  excuse_new_overlaps(merged);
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
  attract(grains_, physics_, threads_);
  std::vector<Extremes> each(blocks_.size());
  parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
    each[number] = sweep(blocks_[number], grains_, physics_, stride);
  });
  clock_.last_step = next_step;
  refresh_copies();
  for (Block& block : blocks_) {
    for (const RipePair& pair : std::exchange(block.ripe, {})) {
      if (may_merge(pair, grains_, physics_)) {
        ripe_.rows.push_back(pair.row);
      }
    }
  }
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
    clock_.caution *= shrink_factor;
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
      if (physics_.evolves()) {
        evolve(step_length);
      } else {
        update_lists(step_length);
      }
    });
    check_interrupt();
  }
}

void Engine::level_velocities() {
  if (clock_.last_step > 0) {
    pass(0);
  }
}

void Engine::look(const std::function<Observer(std::size_t)>& observer_for, double next_step) {
  grains_.make_loads();
  attract(grains_, physics_, threads_);
  parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
    const Observer observer = observer_for(number);
    sweep(blocks_[number], grains_, physics_, {clock_.time(), clock_.last_step, next_step},
          &observer);
  });
}

void Engine::observe(const std::function<Observer(std::size_t)>& observer_for, double next_step) {
  guarded([&] { look(observer_for, next_step); });
  if (std::ssize(blocks_) > threads_) { // A large run needs the room for what it sees.
    scratch_.clear();
    grains_.loads = Array<Load>();
  }
}

void Engine::rehearse() {
  observe([](std::size_t /*block*/) { return Observer{nullptr, nullptr, [](auto&&...) {}}; },
          clock_.time_step);
}

void Engine::restart_coupling() {
  for (Impulse& impulse : grains_.drag_impulses) {
    books_.earlier_drag.add(std::exchange(impulse, {}));
  }
  clock_.coupling_time = clock_.time();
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
      cells[grain] = physics_.lattice.nearest_image(old.center - body.center);
      keep_contents(grains_, grain, fresh, numbers[grain], physics_);
      physics_.lattice.wrap(old.center);
      unchanged[numbers[grain]] = old.center == body.center && old.radius >= body.radius;
    }
  }
  if (grains_.center >= 0) {
    choose_center(fresh, physics_, grains_.id(grains_.center));
  }
  const double deepest = check_overlaps(
      fresh, physics_, [&](auto i, auto j) { return unchanged[i] && (j < 0 || unchanged[j]); },
      clock_.time(), threads_);
  const double step = clock_.caution * choose_time_step(fresh, physics_, deepest, clock_.time());
  const std::int64_t next_id = std::max(books_.next_id, first_free_id(fresh, physics_));
  guarded([&] {
    level_velocities();
    restart_coupling();
    Histories histories = histories_of(blocks_, physics_, threads_);
    renumber(histories, numbers, cells, physics_.history, threads_);
    renumber(ripe_, numbers, cells, {}, threads_);
    books_.first_radius = grains_.size() == 0 ? fresh.smallest_radius() : books_.first_radius;
    books_.next_id = next_id;
    grains_ = std::move(fresh);
    set_time_step(step);
    if (physics_.model.burning) {
      measure_exposure(grains_, physics_, threads_);
    }
    if (physics_.evolves() && physics_.model.time_step) {
      review_time_step();
    }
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
    restart_coupling();
  });
}

} // namespace graintouch::dem
