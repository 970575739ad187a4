#include "search/cuda/curve.hpp"

#include <bit>
#include <vector>

#include "search/bounds.hpp"

namespace graintouch::cuda {

Curve Curve::through(std::span<const Vec3> sample, std::size_t grains) {
  constexpr double grains_per_cell = 3;
  constexpr int enough_pairs = 4;
  search::Bounds<double> bounds;
  for (const Vec3& point : sample) {
    bounds.include(search::record_of(point, 0));
  }
  const Vec3 low = search::center_of(bounds.low);
  const Vec3 high = search::center_of(bounds.high);
  const Curve finest(low, high, deepest_curve);
  std::vector<std::uint64_t> keys(sample.size());
  std::ranges::transform(sample, keys.begin(),
                         [&](const Vec3& point) { return interleave(finest.cell_of(point)); });
  std::ranges::sort(keys);

  // The pairs of the sample that share a cell tell how full the cells of that depth are.
  std::array<int, deepest_curve + 1> parting{};
  for (std::size_t at = 1; at < keys.size(); ++at) {
    ++parting[(std::countl_zero(keys[at - 1] ^ keys[at]) - 1) / 3];
  }
  int depth = deepest_curve;
  int pairs = parting[depth];
  while (pairs < enough_pairs && depth > 0) {
    pairs += parting[--depth];
  }
  const double filling = 2.0 * (pairs + 1) * double(grains) / double(keys.size() * keys.size());
  depth += int(std::ceil(std::log2(filling / grains_per_cell) / 3));
  // The sort takes eight bits at a time.
  return {low, high, std::clamp((3 * depth + 7) / 8 * 8 / 3, 2, deepest_curve)};
}

} // namespace graintouch::cuda
