// The searches that the demo sets beside graintouch's. They suit a small cloud in an open box.
#pragma once

#include "graintouch/audit.hpp"

namespace graintouch::app {

/// What a search counted while it ran.
struct Tally {
  std::int64_t distance_checks = 0;
  std::int64_t lookups = 0;
  std::int64_t found = 0;
};

Tally search_all_pairs(const Frame& frame);
Tally search_sectors(const Frame& frame, const SectorGrid& grid);

} // namespace graintouch::app
