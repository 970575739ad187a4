#include "search/router.hpp"

#include <numeric>

#include "core/parallel.hpp"
#include "search/shape.hpp"
#include "search/tree.hpp"

namespace graintouch::search {
namespace {

using Region = std::span<Record>;

/// Cuts a region of the sample into no fewer than `1 / reach` as many parts as it needs buckets.
Router::Split choose_cuts(Region region, std::size_t reach, std::size_t& parts) {
  Router::Split split{};
  split.cuts.fill(Bounds::infinity);
  const std::size_t buckets =
      (region.size() + Router::samples_per_bucket / 2) / Router::samples_per_bucket;
  parts = 1;
  if (buckets < 2) {
    return split;
  }
  Bounds bounds;
  for (const Record& record : region) {
    bounds.include({record, record});
  }
  std::array<double, 3> extents{};
  for (int axis = 0; axis < 3; ++axis) {
    extents[axis] = bounds.high[axis] / 2 - bounds.low[axis] / 2;
  }
  const Slicing slicing = choose_slicing(extents, buckets, Router::max_parts);
  parts = std::clamp(divide_up(buckets, reach), slicing.slices, Router::max_parts);
  split.axis = slicing.axis;

  constexpr std::size_t max_column = 512;
  std::array<double, max_column> column; // NOLINT(*-member-init)
  const std::size_t count = std::min(region.size(), max_column);
  for (std::size_t row = 0; row < count; ++row) {
    column[row] = region[row * region.size() / count][split.axis];
  }
  std::sort(column.begin(), column.begin() + static_cast<std::ptrdiff_t>(count));
  for (std::size_t cut = 0; cut + 1 < parts; ++cut) {
    split.cuts[cut] = column[(cut + 1) * count / parts];
    split.tied = split.tied || (cut > 0 && split.cuts[cut] == split.cuts[cut - 1]);
  }
  return split;
}

/// Sorts a region by part, and returns the parts.
std::vector<Region> divide(Region region, const Router::Split& split, std::size_t parts) {
  std::vector<std::uint32_t> part_of(region.size(), 0);
  descend(&split, region, region.size(), part_of.data());
  std::array<std::size_t, Router::max_parts + 1> starts{};
  for (const std::uint32_t part : part_of) {
    ++starts[part + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Region> divided(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    divided[part] = region.subspan(starts[part], starts[part + 1] - starts[part]);
  }
  const std::vector<Record> unsorted(region.begin(), region.end());
  for (std::size_t row = 0; row < unsorted.size(); ++row) {
    region[starts[part_of[row]]++] = unsorted[row];
  }
  return divided;
}

} // namespace

void Router::plan(std::vector<Record>& sample, int threads) {
  const std::size_t wanted = sample.size() / samples_per_bucket;
  std::size_t depth = wanted < 3 ? 1 : wanted < 6 ? 2 : 3;
  std::size_t reach = std::size_t{1} << (4 * depth);
  for (; reach < wanted; reach *= max_parts) {
    ++depth;
  }
  levels_.resize(depth);
  std::vector<Region> regions{Region(sample)};
  for (std::vector<Split>& splits : levels_) {
    reach /= max_parts;
    splits.resize(regions.size());
    std::vector<std::vector<Region>> divided(regions.size());
    parallel_for(threads, regions.size(), [&](std::size_t region, int /*worker*/) {
      std::size_t parts = 0;
      splits[region] = choose_cuts(regions[region], reach, parts);
      divided[region] = divide(regions[region], splits[region], parts);
    });
    regions.clear();
    for (std::size_t region = 0; region < splits.size(); ++region) {
      splits[region].first_part = static_cast<std::uint32_t>(regions.size());
      regions.insert(regions.end(), divided[region].begin(), divided[region].end());
    }
  }
  buckets_ = regions.size();
}

void Router::route(std::span<const Record> records, std::size_t first_grain,
                   std::span<std::uint32_t> buckets) const {
  std::ranges::fill(buckets, 0);
  std::size_t salt = first_grain;
  for (const std::vector<Split>& splits : levels_) {
    descend(splits.data(), records, salt, buckets.data());
    salt += max_grains;
  }
}

} // namespace graintouch::search
