#include "search/router.hpp"

#include <numeric>

#include "core/parallel.hpp"
#include "search/query.hpp"
#include "search/shape.hpp"

namespace graintouch::search {
namespace {

/// A level for one region of the sample, whose parts can each become `reach` buckets at most.
template <class Real> Level<Real> choose_cuts(std::span<Record<Real>> region, std::size_t reach) {
  Level<Real> level{.cuts = {{}}, .regions = {{0, 0}}};
  auto& cuts = level.cuts[0];
  cuts.fill(Bounds<Real>::infinity);
  const std::size_t buckets = (region.size() + samples_per_bucket / 2) / samples_per_bucket;
  if (buckets < 2) {
    return level;
  }
  Bounds<Real> bounds;
  for (const Record<Real>& record : region) {
    bounds.include(record);
  }
  const Slicing slicing = choose_slicing(bounds.half_extents(), buckets, max_parts);
  const std::size_t parts = std::clamp(divide_up(buckets, reach), slicing.slices, max_parts);
  level.regions[0].axis = slicing.axis;
  level.most_cuts = parts - 1;

  std::vector<Real> column(std::min<std::size_t>(region.size(), 512));
  for (std::size_t row = 0; row < column.size(); ++row) {
    column[row] = region[row * region.size() / column.size()][slicing.axis];
  }
  std::ranges::sort(column);
  for (std::size_t cut = 0; cut + 1 < parts; ++cut) {
    cuts[cut] = column[(cut + 1) * column.size() / parts];
    level.tied = level.tied || (cut > 0 && cuts[cut] == cuts[cut - 1]);
  }
  return level;
}

/// Sorts a region by part, and returns the parts.
template <class Real>
std::vector<std::span<Record<Real>>> divide(std::span<Record<Real>> region,
                                            const Level<Real>& level) {
  std::vector<std::uint32_t> part_of(region.size(), 0);
  descend<Real>(level, region, region.size(), part_of.data());
  std::array<std::size_t, max_parts + 1> starts{};
  for (const std::uint32_t part : part_of) {
    ++starts[part + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::span<Record<Real>>> parts(level.most_cuts + 1);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    parts[part] = region.subspan(starts[part], starts[part + 1] - starts[part]);
  }
  const std::vector<Record<Real>> unsorted(region.begin(), region.end());
  for (std::size_t row = 0; row < unsorted.size(); ++row) {
    region[starts[part_of[row]]++] = unsorted[row];
  }
  return parts;
}

} // namespace

template <class Real> void Router<Real>::plan(std::span<Record<Real>> sample, int threads) {
  const std::size_t wanted = sample.size() / samples_per_bucket;
  std::size_t depth =
      std::size_t{wanted >= 2} + std::size_t{wanted >= 4} + std::size_t{wanted >= 8};
  std::size_t reach = std::size_t{1} << (4 * depth);
  for (; reach < wanted; reach *= max_parts) {
    ++depth;
  }
  levels_.assign(depth, {});
  std::vector regions(1, sample);
  for (Level<Real>& level : levels_) {
    reach /= max_parts;
    std::vector<Level<Real>> singles(regions.size());
    std::vector<decltype(regions)> parts(regions.size());
    parallel_for(threads, regions.size(), [&](std::size_t region, int /*worker*/) {
      singles[region] = choose_cuts(regions[region], reach);
      parts[region] = divide(regions[region], singles[region]);
    });
    regions.clear();
    for (std::size_t region = 0; region < singles.size(); ++region) {
      const Level<Real>& single = singles[region];
      level.cuts.push_back(single.cuts[0]);
      level.regions.push_back({single.regions[0].axis, static_cast<std::uint32_t>(regions.size())});
      level.most_cuts = std::max(level.most_cuts, single.most_cuts);
      level.tied = level.tied || single.tied;
      regions.insert(regions.end(), parts[region].begin(), parts[region].end());
    }
  }
  buckets_ = regions.size();
}

template <class Real>
void Router<Real>::route(std::span<const Record<Real>> records, std::size_t first_grain,
                         std::span<std::uint32_t> buckets) const {
  std::ranges::fill(buckets, 0);
  std::size_t salt = first_grain;
  for (const Level<Real>& level : levels_) {
    descend(level, records, salt, buckets.data());
    salt += max_grains;
  }
}

template class Router<float>;
template class Router<double>;

} // namespace graintouch::search
