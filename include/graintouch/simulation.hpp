#pragma once

#include <filesystem>
#include <memory>

#include "graintouch/analysis.hpp"
#include "graintouch/contacts.hpp"
#include "graintouch/model.hpp"

namespace graintouch {

/// The accounts of a model with merging, breakup or burning. Without gravity, walls and fixed
/// grains, `mass + gas_mass` stays constant, and so does each momentum plus the burnt less the drag
/// one.
struct Ledger {
  double mass = 0;
  /// What is not oxide, by the materials' names.
  std::vector<std::pair<std::string, double>> species;
  /// What can still burn.
  double metal_mass = 0;
  double oxide_mass = 0;
  double gas_mass = 0;
  double burn_rate = 0;
  /// A merge counts each grain that it takes in.
  std::int64_t merges = 0;
  std::int64_t breakups = 0;
  std::int64_t burnouts = 0;
  /// What the burnt mass has carried off, and what drag has given to the grains.
  Vec3 burnt_momentum{};
  Vec3 burnt_angular_momentum{};
  Vec3 drag_momentum{};
  Vec3 drag_angular_momentum{};
  /// What each has taken from the energy of motion and weight.
  double merging_energy = 0;
  double breakup_energy = 0;
  double burning_energy = 0;
  /// What merges, breakups and burnouts have taken from the contacts and the attraction.
  double reshaping_energy = 0;
};

/// Mass that went from one grain to another. A merged grain is among its own parents.
struct Lineage {
  // A checkpoint holds these rows as they are, so they have no padding.
  enum class Kind : std::int64_t { merge, breakup, burnout }; // NOLINT(performance-enum-size)

  std::int64_t step = 0;
  double time = 0;
  std::int64_t parent = 0;
  /// -1 for a burnout.
  std::int64_t child = 0;
  double mass = 0;
  Kind kind = Kind::merge;
};

/// Sums over all grains and contacts.
struct Totals {
  std::int64_t step = 0;
  double time = 0;
  double time_step = 0;
  double kinetic_energy = 0;
  double rotational_energy = 0;
  /// In the contacts' springs, less their surface energy.
  double contact_energy = 0;
  /// Of weight less buoyancy, from the origin, and of the attraction.
  double potential_energy = 0;
  Vec3 momentum{};
  /// About the origin.
  Vec3 angular_momentum{};
  /// What the grains exert on each wall.
  std::vector<Vec3> wall_forces;
  std::optional<Ledger> ledger;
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
  /// Those of the contacts that hold across a gap, for `Cloud::necks`.
  [[nodiscard]] ContactForces necks() const;
  /// Cohesive necks that still hold count as links.
  [[nodiscard]] Analysis analyze(const AnalysisOptions& options = {}) const;
  /// Each grain's mass of each material, of metal and of oxide, and the gas that it and its parents
  /// have given off. It has no columns unless grains merge, break up or burn.
  [[nodiscard]] Table composition() const;
  /// The same for each agglomerate of `analyze`.
  [[nodiscard]] Table composition(const Analysis& analysis) const;
  /// Every merge, breakup and burnout so far.
  [[nodiscard]] std::vector<Lineage> lineage() const;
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
Table table_of(std::span<const Lineage> lineage);

} // namespace graintouch
