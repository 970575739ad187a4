// A search's tree as an index of where its grains are.
#pragma once

#include <functional>

#include "search/tree.hpp"

namespace graintouch::search {

/// Holds the centres of some grains, as brought into the box, and their largest radius. It is in
/// the caller's unit, and errs on the large side.
using Region = Bounds<double>;

Region region_of_all(const Query& query, const Tree& tree);
Region region_of_block(const Query& query, const Tree& tree, std::size_t block);

/// A few regions that hold a block's grains. Those that have strayed far from the rest, as over a
/// periodic face, get regions of their own.
std::vector<Region> outline_of_block(const Query& query, const Tree& tree, std::size_t block);

using RegionTest = std::function<bool(const Region&)>;
/// Takes a grain's position in the input, and its region.
using GrainVisit = std::function<void(std::int32_t, const Region&)>;

/// Visits the grains of a block, except those in a region that `wanted` turns down.
void each_grain_in(const Query& query, const Tree& tree, std::size_t block,
                   const RegionTest& wanted, const GrainVisit& visit);

/// False only if no point of `a` is within `reach` of any periodic image of a point of `b`.
bool may_reach(const Region& a, const Region& b, double reach, const Lattice& lattice);

} // namespace graintouch::search
