// Grains that merge, break up or burn out.
#pragma once

#include "dem/ledger.hpp"
#include "dem/lists.hpp"

namespace graintouch::dem {

bool may_merge(const RipePair& ripe, const Grains& grains, const Physics& physics);

/// As many as bring each below the Weber number, within the limits. It is 1 for a grain that stays
/// whole.
std::size_t fragment_count(std::int32_t grain, const Grains& grains, const Physics& physics,
                           const Books& books);

/// What is to happen to the grains.
struct Plan {
  Array<Row> merges;
  std::vector<std::int32_t> breakups;
  std::vector<std::int32_t> burnouts;

  [[nodiscard]] bool empty() const {
    return merges.empty() && breakups.empty() && burnouts.empty();
  }
  /// For each row of the frame, whether its grain takes part.
  [[nodiscard]] std::vector<bool> rows(const Grains& grains) const;
};

/// Adds the grains that are due to break up or to burn out.
void plan_endings(Plan& plan, const Grains& grains, const Physics& physics, const Books& books,
                  double time, int threads);

/// Carries out a plan, in an order that the ids alone decide. Returns each old grain's new number,
/// or -1. `changed` has a flag for each row, which it keeps, and sets for the grains that it makes.
Array<std::int32_t> recast(const Plan& plan, Grains& grains, const Physics& physics,
                           std::int64_t step, double time, Books& books,
                           std::vector<bool>& changed);

} // namespace graintouch::dem
