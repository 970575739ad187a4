// The public calls of the solver.
#include <fmt/core.h>

#include "dem/checkpoint.hpp"
#include "dem/composition.hpp"
#include "dem/snapshot.hpp"
#include "run/case.hpp"

namespace graintouch {

struct Simulation::State {
  explicit State(dem::Engine engine) : engine(std::move(engine)) {}

  dem::Engine engine;
  /// Of the present moment, once something has asked for it.
  std::optional<dem::Snapshot> snapshot;

  const dem::Snapshot& look() {
    return snapshot ? *snapshot : snapshot.emplace(dem::snapshot_of(engine));
  }

  dem::Engine& change() {
    snapshot.reset();
    return engine;
  }
};

Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(const Frame& grains, const Model& model, int threads)
    : Simulation(std::make_unique<State>(dem::Engine(grains, model, threads))) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Simulation Simulation::from_case(const std::filesystem::path& case_file, int threads) {
  return Simulation(std::make_unique<State>(
      runner::start_case(runner::read_case(case_file), threads, [](const std::string&) {})));
}

Simulation Simulation::load(const std::filesystem::path& checkpoint, int threads) {
  return Simulation(
      std::make_unique<State>(dem::load_engine(io::ArchiveReader(checkpoint), threads)));
}

void Simulation::save(const std::filesystem::path& checkpoint) const {
  io::ArchiveWriter archive(checkpoint);
  dem::save_engine(state_->engine, archive);
  archive.commit();
}

void Simulation::advance(std::int64_t steps) {
  if (steps < 0) {
    throw Error(fmt::format("the steps must be 0 or more, but are {}", steps));
  }
  state_->change().advance(steps);
}

void Simulation::advance_to(double time) {
  if (!std::isfinite(time) || time < this->time() - 1e-6 * time_step()) {
    throw Error(fmt::format("the time is {} s, so it cannot advance to {}", this->time(), time));
  }
  state_->change().advance(std::numeric_limits<std::int64_t>::max(), time);
}

std::int64_t Simulation::step() const { return state_->engine.clock().step; }
double Simulation::time() const { return state_->engine.clock().time(); }
double Simulation::time_step() const { return state_->engine.clock().time_step; }
Frame Simulation::frame() const { return state_->look().frame; }
Totals Simulation::totals() const { return state_->look().totals; }
ContactForces Simulation::contacts() const { return dem::contacts_of(state_->engine); }
ContactForces Simulation::necks() const { return state_->look().necks; }
void Simulation::verify() const { dem::verify(state_->engine); }
void Simulation::set_grains(const Frame& grains) { state_->change().set_grains(grains); }

std::vector<Lineage> Simulation::lineage() const { return state_->engine.books().lineage; }
Table Simulation::composition() const { return dem::composition_of(state_->engine, nullptr); }
Table Simulation::composition(const Analysis& analysis) const {
  return dem::composition_of(state_->engine, &analysis);
}

Analysis Simulation::analyze(const AnalysisOptions& options) const {
  return dem::analysis_of(state_->look(), options);
}

void Simulation::set_gas_velocities(std::span<const Vec3> velocities) {
  state_->change().set_gas_velocities(velocities);
}

Array<Vec3> Simulation::gas_reactions() const {
  if (!state_->engine.physics().model.gas) {
    throw Error("the model has no gas");
  }
  return state_->look().gas_reactions;
}

} // namespace graintouch
