#pragma once

#include "agglomerate/network.hpp"
#include "graintouch/analysis.hpp"

namespace graintouch::agglomerate {

/// A step for a gap of 0, and one for each gap below `limit` at which groups join. The network must
/// reach that far.
Array<SweepStep> sweep_gaps(const Network& network, double limit);

} // namespace graintouch::agglomerate
