// The contacts between the grains of different ranks.
#pragma once

#include "mpi/team.hpp"
#include "search/searcher.hpp"

namespace graintouch::mpi {

/// What a rank keeps from one search to the next.
struct Workspace {
  search::Searcher within;
  /// The search of the ghosts and of the own grains near them.
  search::Searcher across;
  Array<std::int32_t> near;
  Array<Vec3> centers;
  Array<double> radii;
  graintouch::Contacts contacts;
};

/// Adds the contacts between this rank's grains and ghosts to `found`, by the rule of `Contacts`.
/// `work.within` has searched `query`. Without `ids`, the ghosts' are 0.
void find_across(Team& team, const search::Query& query, std::span<const std::int64_t> ids,
                 Workspace& work, Contacts& found);

} // namespace graintouch::mpi
