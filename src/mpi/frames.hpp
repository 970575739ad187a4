// A frame of which each rank holds a stretch of rows, in the order of the ranks.
#pragma once

#include "graintouch/read.hpp"
#include "graintouch/write.hpp"
#include "mpi/team.hpp"

namespace graintouch::mpi {

/// Turns the parts that the ranks have read into such a frame, and does the reader's steps that
/// need all rows.
void join_parts(Team& team, const ReadOptions& options, Frame& frame);

/// Brings all ranks' rows to the first in order, a few at a time. There is at least one batch.
void each_batch(Team& team, const Table& rows, const std::function<void(Table)>& take);

/// Only the first rank has a writer.
void write_grains(Team& team, const Frame& frame, const Table& results, Writer* writer);

} // namespace graintouch::mpi
