#pragma once

#include <filesystem>
#include <memory>

#include "graintouch/analysis.hpp"
#include "graintouch/contacts.hpp"
#include "graintouch/model.hpp"

namespace graintouch {

/// Sums over all grains and contacts.
struct Totals {
  std::int64_t step = 0;
  double time = 0;
  double time_step = 0;
  double kinetic_energy = 0;
  double rotational_energy = 0;
  /// In the contacts' springs, less their surface energy.
  double contact_energy = 0;
  /// Of weight less buoyancy, from the origin.
  double potential_energy = 0;
  Vec3 momentum{};
  /// About the origin.
  Vec3 angular_momentum{};
  /// What the grains exert on each wall.
  std::vector<Vec3> wall_forces;
};

/// The pairs of grains that act on each other, as sorted positions in the frame. JKR necks have
/// negative overlaps.
struct ContactForces : Contacts {
  /// On grain `i`.
  Array<Vec3> forces;
};

/// Grains that collide and stick. The results have the same bits for any thread count, and looking
/// at them changes nothing. Bad input throws `Error` and changes nothing either. A step that fails
/// throws `Error` with the cause, and so does every later call. Use it from one thread at a time.
class Simulation {
public:
  /// The frame gives the grains and the box. Masses follow from the materials.
  Simulation(const Frame& grains, const Model& model, int threads = 0);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// The start of a case file. It writes nothing.
  static Simulation from_case(const std::filesystem::path& case_file, int threads = 0);
  /// From a checkpoint of `save` or of a run. It goes on to the same bits as the original.
  static Simulation load(const std::filesystem::path& checkpoint, int threads = 0);
  void save(const std::filesystem::path& checkpoint) const;

  void advance(std::int64_t steps = 1);
  /// Shortens the last step to land on `time`.
  void advance_to(double time);

  [[nodiscard]] std::int64_t step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] double time_step() const;

  /// The grains in the order that they were given in, inside a periodic box.
  [[nodiscard]] Frame frame() const;
  [[nodiscard]] Totals totals() const;
  [[nodiscard]] ContactForces contacts() const;
  /// Cohesive necks that still hold count as links.
  [[nodiscard]] Analysis analyze(const AnalysisOptions& options = {}) const;
  /// Throws `Error` unless the solver's contacts are those of a fresh search.
  void verify() const;

  /// Replaces the grains, so that they can appear, vanish, move and change size. Contacts between
  /// ids that stay keep their history. The box stays, and the gas goes back to the model's flow.
  void set_grains(const Frame& grains);

  /// The gas velocity at each grain of the frame, in place of the model's flow.
  void set_gas_velocities(std::span<const Vec3> velocities);
  /// The mean force of each grain's drag on the gas, since the last `set_` call or the start.
  [[nodiscard]] Array<Vec3> gas_reactions() const;

private:
  struct State;
  explicit Simulation(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Pushes grains apart, and off the walls, until none overlap or no room is left.
/// Returns the deepest overlap that remains, as a share of the smaller radius.
double relax(Frame& grains, const Model& model, int threads = 0);

/// One row.
Table table_of(const Totals& totals);

} // namespace graintouch
