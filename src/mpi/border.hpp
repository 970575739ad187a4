// The contacts between the grains of different ranks.
#pragma once

#include "mpi/team.hpp"
#include "search/searcher.hpp"

namespace graintouch::mpi {

/// Gives the contacts between this rank's grains and ghosts, with shifts, by the rule of
/// `Contacts`. `tree` is that of a search of `query`. Without `ids`, the ghosts' are 0.
Contacts find_across(Team& team, const search::Query& query, const search::Tree& tree,
                     std::span<const std::int64_t> ids);

} // namespace graintouch::mpi
