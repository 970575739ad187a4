// Many sector grids on one cloud, for a page whose controls only look results up.
#pragma once

#include "graintouch/audit.hpp"

namespace graintouch {

struct Survey {
  /// A row for each cell size, without and then with the largest grains split off.
  Table grids;
  /// A row for each of `grids` with each shell and stencil.
  Table settings;
  /// The grains around the first miss, or else around the largest, in coordinates at right angles
  /// to the sectors' faces.
  Table grains;
  /// Their contacts. Bit `k` of the column `missed_G` tells whether grid `G` misses one with its
  /// `k`th setting.
  Table contacts;
  /// The rows turn sector coordinates into lengths across, up and along the line of sight.
  std::array<Vec3, 3> projection{};
  /// The width of each periodic axis, or 0.
  Vec3 periods{};
  /// A row of `grains`.
  std::int32_t focus = 0;
};

/// Empty unless some grain has a size.
std::optional<Survey> survey(const Cloud& cloud, const AuditOptions& options, const Audit& audit);

} // namespace graintouch
