#pragma once

#include "graintouch/events.hpp"
#include "mpi/team.hpp"

namespace graintouch::mpi {

/// `graintouch::analyze` for a frame whose rows are spread over the ranks. Each rank gets the
/// statistics, the results of its own rows, and a stretch of each list in the order of the ranks.
Analysis analyze(Team& team, const Frame& frame, const AnalysisOptions& options);

/// `graintouch::EventTracker` for such frames.
class EventTracker {
public:
  /// A stretch of the events, in the order of the ranks.
  Array<Event> next(Team& team, const Frame& frame, const Analysis& analysis);

private:
  Array<graintouch::EventTracker::Member> members_;
};

} // namespace graintouch::mpi
