#pragma once

#include "search/tiler.hpp"

namespace graintouch::search {

/// Writes a block's leaves, nodes and bounds from its tiler. `bounds` is working space.
template <class Real>
void pack_block(const Tiler<Real>& tiler, std::size_t block, double gap, Tree& tree,
                std::vector<Bounds<Real>>& bounds);

} // namespace graintouch::search
