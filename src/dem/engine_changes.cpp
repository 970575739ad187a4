// When the engine merges, breaks and burns grains.
#include <numeric>

#include "core/parallel.hpp"
#include "dem/attraction.hpp"
#include "dem/batch_laws.hpp"
#include "dem/burning.hpp"
#include "dem/engine.hpp"
#include "dem/surroundings.hpp"
#include "dem/time_step.hpp"

namespace graintouch::dem {
namespace {

/// Each of these costs several steps, so it is done only so often. Small runs can afford more.
constexpr std::int64_t burning_steps = 20;
constexpr std::int64_t recasting_steps = 60;
constexpr std::int64_t reviewing_steps = 100;
constexpr std::size_t small_run = 500;

double overlap_at(const Row& row, const Grains& grains, const Physics& physics, double time) {
  const Body& body = grains.bodies[row.i];
  if (row.wall) {
    return body.radius - foot_on(physics.walls[row.j], body.center, time).distance;
  }
  const Body& other = grains.bodies[row.j];
  return overlap(separation(body.center, other.center, physics.lattice.offset(row.image())),
                 body.radius, other.radius);
}

bool has_any(const Row& row, const Grains& grains, const std::vector<bool>& rows) {
  return rows[grains.rows[row.i]] || (!row.wall && rows[grains.rows[row.j]]);
}

} // namespace

std::vector<bool> Engine::merge_at_start() {
  std::vector<bool> changed(grains_.size());
  const std::optional<Merging>& merging = physics_.model.merging;
  for (Plan plan; merging && merging->rule != Merging::Rule::dwell; plan = {}) {
    const Contacts found =
        find_contacts(centers_of(grains_), sizes_of(grains_, &Body::radius), physics_.lattice.box(),
                      0, threads_, {.shifts = true, .overlaps = true});
    for (std::size_t at = 0; at < found.pairs.size(); ++at) {
      const Row row = row_from(found.pairs[at][0], found.pairs[at][1], found.shifts[at]);
      if (is_deep_enough(merging->overlap, found.overlaps[at], grains_.bodies[row.i].radius,
                         grains_.bodies[row.j].radius) &&
          may_merge({row, found.overlaps[at],
                     grains_.bodies[row.j].velocity - grains_.bodies[row.i].velocity},
                    grains_, physics_)) {
        plan.merges.push_back(row);
      }
    }
    if (plan.empty()) {
      break;
    }
    recast(plan, grains_, physics_, 0, 0, books_, changed);
  }
  return changed;
}

double Engine::stored_energy_at(const std::vector<bool>& rows) {
  std::vector<std::vector<double>> energies(blocks_.size());
  std::vector<std::vector<double>> at_walls(blocks_.size());
  look([&](std::size_t number) {
    return Observer{nullptr, nullptr,
                    [&, number](const Batch& batch, const NarrowList& list, std::size_t first,
                                const Lanes* history) {
                      const Block& block = blocks_[number];
                      for (std::size_t lane = 0; lane < batch_size; ++lane) {
                        if (batch.acts[lane] > 0 && block.owns(list.first[first + lane]) &&
                            has_any(block.row_of(list, first + lane), grains_, rows)) {
                          (&list == &block.walls ? at_walls : energies)[number].push_back(
                              stored_energy(batch, lane, history, physics_));
                        }
                      }
                    }};
  });
  double sum = attraction_energy(grains_, physics_);
  for (const auto* each_block : {&energies, &at_walls}) {
    for (const std::vector<double>& some : *each_block) {
      sum = std::accumulate(some.begin(), some.end(), sum);
    }
  }
  return sum;
}

/// The history holds the overlap that each of these contacts bore before. Any more is to bear
/// nothing.
void Engine::excuse_new_overlaps(const std::vector<bool>& rows) {
  const HistoryLayout& layout = physics_.history;
  parallel_for(
      threads_, layout.excess < 0 ? 0 : blocks_.size(), [&](std::size_t number, int /*worker*/) {
        Block& block = blocks_[number];
        for (NarrowList* list : {&block.walls, &block.pairs}) {
          for (std::size_t contact = 0; contact < list->keys.size(); ++contact) {
            if (const Row row = block.row_of(*list, contact); has_any(row, grains_, rows)) {
              double& value = list->history[contact / batch_size * layout.width + layout.excess]
                                           [contact % batch_size];
              value = std::max(0.0, overlap_at(row, grains_, physics_, clock_.time()) - value);
            }
          }
        }
      });
}

void Engine::carry_out(Plan plan) {
  level_velocities();
  plan.merges = std::exchange(ripe_.rows, {});
  std::erase_if(plan.merges, [](const Row& row) { return row.i < 0; });
  const std::vector<bool> involved = plan.rows(grains_);
  books_.reshaping_energy += stored_energy_at(involved);
  scratch_.clear();
  Histories histories = histories_of(blocks_, physics_, threads_);
  const HistoryLayout& layout = physics_.history;
  for (std::size_t at = 0; layout.excess >= 0 && at < histories.rows.size(); ++at) {
    if (has_any(histories.rows[at], grains_, involved)) {
      double& value = histories.values[at * layout.width + layout.excess];
      value =
          std::max(0.0, overlap_at(histories.rows[at], grains_, physics_, clock_.time()) - value);
    }
  }
  std::vector<bool> changed = involved;
  const Array<std::int32_t> numbers =
      recast(plan, grains_, physics_, clock_.step, clock_.time(), books_, changed);
  renumber(histories, numbers, {}, layout, threads_);
  start(std::move(histories));
  excuse_new_overlaps(changed);
  books_.reshaping_energy -= stored_energy_at(changed);
  clock_.recast_step = clock_.step;
  if (!plan.breakups.empty()) {
    review_time_step();
  }
}

void Engine::review_time_step() {
  const Model& model = physics_.model;
  double step = clock_.caution * choose_time_step(grains_, physics_, 0, clock_.time());
  if (model.time_step && physics_.collides()) {
    const double shrinkage = std::min(1.0, grains_.smallest_radius() / books_.first_radius);
    step *= shrinkage * (model.contact.normal == NormalLaw::hooke ? std::sqrt(shrinkage) : 1);
  }
  if (grains_.size() > 0 &&
      (step < clock_.time_step || step > 1.2 * clock_.time_step || step == model.time_step)) {
    set_time_step(step);
  }
}

void Engine::evolve(double step_length) {
  const Model& model = physics_.model;
  const bool small = grains_.size() <= small_run;
  const bool is_burning_step = small || clock_.step % burning_steps == 0;
  if (model.burning && is_burning_step) {
    const double growth =
        burn(grains_, physics_, clock_.time() - clock_.burn_time, threads_, books_);
    clock_.burn_time = clock_.time();
    clock_.growth += growth;
    step_length += growth;
    refresh_copies();
  }
  update_lists(step_length);
  if (small || (is_burning_step && clock_.step - clock_.recast_step >= recasting_steps)) {
    Plan plan;
    plan_endings(plan, grains_, physics_, books_, clock_.time(), threads_);
    if (!plan.empty() || !ripe_.rows.empty()) {
      carry_out(std::move(plan));
    }
  }
  if (clock_.step % reviewing_steps == 0) {
    review_time_step();
  }
  if (model.burning && clock_.step % model.burning->area_steps == 0) {
    measure_exposure(grains_, physics_, threads_);
  }
}

} // namespace graintouch::dem
