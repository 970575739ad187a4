#pragma once

#include "mpi/border.hpp"

namespace graintouch::mpi {

/// The public finder's calls, for use inside `Team::together`.
void find_contacts(Team& team, Workspace& work, search::Query query,
                   std::span<const std::int64_t> ids, Outputs outputs, Contacts& result);
std::uint64_t count_contacts(Team& team, Workspace& work, const search::Query& query);

} // namespace graintouch::mpi
