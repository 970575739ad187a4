// The contacts of a frame whose rows are spread over the ranks.
#pragma once

#include "graintouch/frame.hpp"
#include "graintouch/table.hpp"
#include "mpi/team.hpp"

namespace graintouch::mpi {

struct FrameContacts {
  std::uint64_t count = 0;
  /// This rank's stretch of the sorted rows of `pairs.csv`.
  Table pairs;
  /// For this rank's rows of the frame.
  Array<std::int32_t> coordination;
};

FrameContacts contacts_of(Team& team, const Frame& frame, double gap, int threads, bool with_pairs,
                          bool with_coordination);

} // namespace graintouch::mpi
