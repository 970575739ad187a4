#pragma once

#include "search/tiler.hpp"

namespace graintouch::search {

struct PackScratch {
  Array<double> records;
  Array<std::uint32_t> ids;
  std::vector<Bounds> bounds;
};

/// Rewrites a block's records as leaves in the tiler's order, and writes its nodes and bounds.
void pack_block(const Tiler& tiler, std::size_t block, Tree& tree, PackScratch& scratch);

} // namespace graintouch::search
