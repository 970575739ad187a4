#pragma once

#include "dem/engine.hpp"
#include "graintouch/simulation.hpp"

namespace graintouch::dem {

/// What can be seen of a simulation between two steps.
struct Snapshot {
  Frame frame;
  Totals totals;
  /// The contacts that hold across a gap.
  ContactForces necks;
  /// Empty without a gas.
  Array<Vec3> gas_reactions;
};

Snapshot snapshot_of(Engine& engine);
ContactForces contacts_of(Engine& engine);
Analysis analysis_of(const Snapshot& snapshot, const AnalysisOptions& options);

/// Throws `Error` unless the contacts that act are those that a fresh search finds, and necks.
void verify(Engine& engine);

} // namespace graintouch::dem
