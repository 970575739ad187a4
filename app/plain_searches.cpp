#include "plain_searches.hpp"

#include <algorithm>
#include <numeric>

#include "core/predicate.hpp"

namespace graintouch::app {
namespace {

void check(const Frame& frame, std::size_t i, std::size_t j, Tally& tally) {
  ++tally.distance_checks;
  const Vec3 d = separation(frame.centers[i], frame.centers[j], {});
  tally.found += touches(d, frame.radii[i], frame.radii[j], 0) ? 1 : 0;
}

/// The steps from a sector to those of its stencil, in an array with these strides.
std::vector<std::int64_t> stencil_of(const SectorGrid& grid,
                                     const std::array<std::int64_t, 4>& strides) {
  const int most_axes = grid.stencil == 27 ? 3 : grid.stencil == 19 ? 2 : 1;
  std::vector<std::int64_t> steps;
  for (std::int64_t z = -grid.shell; z <= grid.shell; ++z) {
    for (std::int64_t y = -grid.shell; y <= grid.shell; ++y) {
      for (std::int64_t x = -grid.shell; x <= grid.shell; ++x) {
        if (int{x != 0} + int{y != 0} + int{z != 0} <= most_axes) {
          steps.push_back(x * strides[0] + y * strides[1] + z * strides[2]);
        }
      }
    }
  }
  return steps;
}

} // namespace

Tally search_all_pairs(const Frame& frame) {
  Tally tally;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      check(frame, i, j, tally);
    }
  }
  return tally;
}

/// Each grain looks among those that were binned before it, and then joins its sector's chain.
Tally search_sectors(const Frame& frame, const SectorGrid& grid) {
  Tally tally;
  std::vector<std::int32_t> order(frame.size());
  std::ranges::iota(order, 0);
  const auto rest = order.begin() + grid.split_largest;
  std::ranges::partial_sort(order, rest, std::greater(),
                            [&](auto grain) { return frame.radii[grain]; });
  for (auto large = order.begin(); large != rest; ++large) {
    std::for_each(large + 1, order.end(), [&](auto other) { check(frame, *large, other, tally); });
  }

  const auto index = [&](double x) {
    return static_cast<std::int64_t>(std::floor(x / grid.cell_size));
  };
  std::array<std::int64_t, 4> strides{1};
  std::vector<std::int64_t> homes(frame.size());
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(frame.centers, {}, [&](const Vec3& at) { return at[axis]; });
    strides[axis + 1] = strides[axis] * (index(high[axis]) - index(low[axis]) + 1 + 2 * grid.shell);
    for (std::size_t grain = 0; grain < frame.size(); ++grain) {
      homes[grain] +=
          strides[axis] * (index(frame.centers[grain][axis]) - index(low[axis]) + grid.shell);
    }
  }
  const std::vector<std::int64_t> stencil = stencil_of(grid, strides);
  std::vector<std::int32_t> heads(strides[3], -1);
  std::vector<std::int32_t> next(frame.size());
  for (const std::int32_t grain : std::span(rest, order.end())) {
    for (const std::int64_t step : stencil) {
      ++tally.lookups;
      for (std::int32_t other = heads[homes[grain] + step]; other >= 0; other = next[other]) {
        check(frame, grain, other, tally);
      }
    }
    next[grain] = heads[homes[grain]];
    heads[homes[grain]] = grain;
  }
  return tally;
}

} // namespace graintouch::app
