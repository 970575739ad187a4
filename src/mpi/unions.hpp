// Groups across ranks that need no shape: those by contacts alone, and those of the gap sweep.
#pragma once

#include "graintouch/analysis.hpp"
#include "mpi/patch.hpp"

namespace graintouch::mpi {

Census census_by_contacts(Team& team, const Patch& patch);

/// The steps are on the first rank, which holds every agglomerate and lone grain for that.
Array<SweepStep> sweep_gaps(Team& team, const Patch& patch, double limit);

} // namespace graintouch::mpi
