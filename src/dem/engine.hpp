#pragma once

#include "dem/recast.hpp"
#include "dem/sweep.hpp"
#include "search/searcher.hpp"

namespace graintouch::dem {

/// Every number, beside the arrays, that the next step depends on.
struct Clock {
  std::int64_t step = 0;
  double time_step = 0;
  /// 0 if the velocities are level with the centres.
  double last_step = 0;
  /// Time is counted in whole steps from here, so that its rounding does not add up.
  std::int64_t epoch_step = 0;
  double epoch_time = 0;
  /// Since when `Grains::drag_impulses` have been summed.
  double coupling_time = 0;

  /// By how much stiff contacts have made the solver shorten its own step.
  double caution = 1;
  double burn_time = 0;
  std::int64_t recast_step = 0;

  double skin = 0;
  /// At the last search, and the most that a grain has grown since.
  std::int64_t search_step = 0;
  double pairs_per_grain = 0;
  double growth = 0;
  /// How much further anything may move before the narrow lists are pruned again.
  double allowance = 0;
  /// What rounding can add to a move.
  double move_error = 0;

  [[nodiscard]] double time() const { return epoch_time + double(step - epoch_step) * time_step; }
};

/// Takes the steps, and keeps the lists valid between them.
class Engine {
public:
  /// Throws `Error` for grains that cannot start.
  Engine(const Frame& frame, const Model& model, int threads);
  /// From what a checkpoint holds.
  Engine(Physics physics, Grains grains, const Histories& histories, const Clock& clock,
         Books books, Histories ripe, int threads);

  /// Takes at most `steps` steps, and does not pass `until`.
  void advance(std::int64_t steps, double until = std::numeric_limits<double>::infinity());
  [[nodiscard]] bool has_reached(double time) const;

  void set_grains(const Frame& frame);
  void set_gas_velocities(std::span<const Vec3> velocities);

  /// A pass to the present moment that changes nothing. It makes an observer for each block.
  void observe(const std::function<Observer(std::size_t)>& observer_for, double next_step = 0);

  /// Throws `Error` if the next step would fail at a contact.
  void rehearse();

  /// Throws the `Error` of a step that has failed.
  void check_health() const;

  [[nodiscard]] const Physics& physics() const { return physics_; }
  [[nodiscard]] const Grains& grains() const { return grains_; }
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] const Books& books() const { return books_; }
  [[nodiscard]] const Histories& ripe() const { return ripe_; }
  [[nodiscard]] int threads() const { return threads_; }

private:
  /// Runs work that would leave the state torn if it stopped halfway.
  void guarded(const std::function<void()>& work);
  void start(Histories histories);
  Extremes pass(double next_step);
  /// Returns the longest move of a grain or a wall.
  double take_step(double step);
  void level_velocities();
  void restart_coupling();
  void set_time_step(double step);

  void look(const std::function<Observer(std::size_t)>& observer_for, double next_step = 0);

  /// These flags are for the rows of the frame.
  std::vector<bool> merge_at_start();
  double stored_energy_at(const std::vector<bool>& rows);
  void excuse_new_overlaps(const std::vector<bool>& rows);
  void evolve(double step_length);
  void carry_out(Plan plan);
  void review_time_step();

  void update_lists(double step_length);
  void rebuild(Histories histories);
  Contacts search_nearby(Centers centers, search::Searcher& searcher) const;
  void prune_all();
  void refresh_copies();

  int threads_;
  Physics physics_;
  Grains grains_;
  Clock clock_;
  Books books_;
  /// The pairs that are to merge. They have no values.
  Histories ripe_;
  std::vector<Block> blocks_;
  std::vector<NarrowList> scratch_;
  std::string failure_;
};

} // namespace graintouch::dem
