// A window slides along x. For each y and z, a plane holds how many of the window's grains have
// that y, and are within reach along z.
#include "audit/plane_count.hpp"

#include <numeric>

#include "core/interrupt.hpp"
#include "search/bounds.hpp"

namespace graintouch::audits {
namespace {

constexpr double longest_reach = 16;
constexpr double most_sectors_per_grain = 64;

/// An axis as a ring. An open one has room between its ends, and a ring within reach is one sector.
struct Ring {
  double low = 0, scale = 1;
  int size = 1, reach = 0;

  [[nodiscard]] int place(double sector) const { return int(scale * (sector - low)); }
  [[nodiscard]] int wrap(int at) const { return at + (at < 0 ? size : at >= size ? -size : 0); }
};

} // namespace

std::optional<std::int64_t> count_by_planes(std::span<const Sector> sectors, const Vec3& counts,
                                            const Vec3& reach) {
  search::Bounds<double> bounds;
  for (const Sector& sector : sectors) {
    bounds.include(search::record_of(sector, 0));
  }
  const double most = std::min(most_sectors_per_grain * double(sectors.size()) + 4096, 1e9);
  std::array<Ring, 3> rings;
  for (int axis = 0; axis < 3; ++axis) {
    const bool open = counts[axis] == 0;
    const double size =
        open ? bounds.high[axis] - bounds.low[axis] + 1 + reach[axis] : counts[axis];
    if (size >= 0 && size <= 2 * reach[axis] + 1) {
      rings[axis].scale = 0;
    } else if (size >= 0 && size <= most && reach[axis] <= longest_reach) {
      rings[axis] = {open ? bounds.low[axis] : 0, 1, int(size), int(reach[axis])};
    } else {
      return std::nullopt;
    }
  }
  const Ring x = rings[0], y = rings[1], z = rings[2];
  if (double(y.size) * z.size > most) {
    return std::nullopt;
  }

  // After the second pass, layer `at` lies between `ends[at]` and `ends[at + 1]`.
  std::vector<std::int32_t> ends(x.size + 2);
  for (const Sector& sector : sectors) {
    ++ends[x.place(sector[0]) + 2];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Array<std::array<int, 2>> grains(sectors.size());
  for (const Sector& sector : sectors) {
    grains[ends[x.place(sector[0]) + 1]++] = {y.place(sector[1]), z.place(sector[2])};
  }
  const auto layer = [&](int at) {
    return std::span(grains.data() + ends[x.wrap(at)], grains.data() + ends[x.wrap(at) + 1]);
  };

  Array<std::int32_t> plane(std::size_t(y.size) * z.size, 0);
  const auto add = [&](int at, int change) {
    for (const auto [row, column] : layer(at)) {
      for (int step = -z.reach; step <= z.reach; ++step) {
        plane[row * z.size + z.wrap(column + step)] += change;
      }
    }
  };
  for (int at = -x.reach; at < x.reach; ++at) {
    add(at, 1);
  }
  std::int64_t pairs = 0;
  for (int at = 0; at < x.size; ++at) {
    check_interrupt();
    add(at + x.reach, 1);
    for (const auto [row, column] : layer(at)) {
      for (int step = -y.reach; step <= y.reach; ++step) {
        pairs += plane[y.wrap(row + step) * z.size + column];
      }
    }
    add(at - x.reach, -1);
  }
  return pairs;
}

} // namespace graintouch::audits
