#include "audit/check_count.hpp"

#include <algorithm>
#include <numeric>

#include "audit/plane_count.hpp"
#include "core/interrupt.hpp"

namespace graintouch::audits {
namespace {

/// A sector that holds grains.
struct Cell {
  Sector at;
  std::int32_t grains;
  /// Among the levels of z that the sources have: a source's own, or a target's window.
  std::int32_t first_level = 0, end_level = 0;
};

constexpr auto precedes = [](const Cell& a, const Cell& b) {
  return a.at[0] != b.at[0]   ? a.at[0] < b.at[0]
         : a.at[1] != b.at[1] ? a.at[1] < b.at[1]
                              : a.at[2] < b.at[2];
};

/// Sorts the cells, and adds up those that are the same.
void merge_equal(Array<Cell>& cells) {
  if (!std::ranges::is_sorted(cells, precedes)) {
    std::ranges::sort(cells, precedes);
  }
  std::size_t kept = 0;
  for (const Cell& cell : cells) {
    if (kept > 0 && cells[kept - 1].at == cell.at) {
      cells[kept - 1].grains += cell.grains;
    } else {
      cells[kept++] = cell;
    }
  }
  cells.resize(kept);
}

/// Counts the ordered pairs of a target and a source within `reach` on each axis. It halves the
/// ranges of x until all or none of their pairs are within reach. It then sweeps along y, with a
/// Fenwick tree of the sources by z.
class BoxCounter {
public:
  BoxCounter(Array<Cell> cells, const Vec3& counts, const Vec3& reach)
      : targets_(std::move(cells)), reach_(reach) {
    for (int axis = 0; axis < 3; ++axis) {
      if (counts[axis] > 0 && counts[axis] <= 2 * reach[axis] + 1) { // Every sector is in reach.
        std::ranges::for_each(targets_, [&](Cell& cell) { cell.at[axis] = 0; });
      }
    }
    merge_equal(targets_);
    sources_ = targets_;
    for (int axis = 2; axis >= 0; --axis) {
      if (counts[axis] > 2 * reach[axis] + 1) {
        add_images(axis, counts[axis]);
      }
    }
    find_levels();
  }

  std::int64_t count() { return count(targets_, sources_); }

private:
  using Range = std::span<const Cell>;

  void add_images(int axis, double period) {
    std::array<Array<Cell>, 2> images;
    for (const int side : {0, 1}) {
      for (Cell image : sources_) {
        image.at[axis] += side == 0 ? -period : period;
        if (image.at[axis] >= -reach_[axis] && image.at[axis] < period + reach_[axis]) {
          images[side].push_back(image);
        }
      }
    }
    for (const Array<Cell>& some : images) {
      Array<Cell> merged(sources_.size() + some.size());
      std::ranges::merge(sources_, some, merged.begin(), precedes);
      sources_ = std::move(merged);
    }
  }

  void find_levels() {
    Array<double> levels(sources_.size());
    std::ranges::transform(sources_, levels.begin(), [](const Cell& cell) { return cell.at[2]; });
    std::ranges::sort(levels);
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    const auto levels_where = [&](const auto& below) {
      return static_cast<std::int32_t>(std::ranges::partition_point(levels, below) -
                                       levels.begin());
    };
    for (Cell& cell : sources_) {
      cell.end_level = levels_where([&](double z) { return z <= cell.at[2]; });
    }
    for (Cell& cell : targets_) {
      cell.first_level = levels_where([&](double z) { return cell.at[2] - z > reach_[2]; });
      cell.end_level = levels_where([&](double z) { return z - cell.at[2] <= reach_[2]; });
    }
    tree_.assign(levels.size() + 1, 0);
  }

  std::int64_t count(Range targets, Range sources) {
    if (targets.empty() || sources.empty()) {
      return 0;
    }
    const auto low = [](Range range) { return range.front().at[0]; };
    const auto high = [](Range range) { return range.back().at[0]; };
    if (std::max(low(targets) - high(sources), low(sources) - high(targets)) > reach_[0]) {
      return 0;
    }
    if (std::max(high(targets) - low(sources), high(sources) - low(targets)) <= reach_[0]) {
      return sweep(by_y(targets, target_copy_), by_y(sources, source_copy_));
    }
    const bool halve_targets = high(targets) - low(targets) > high(sources) - low(sources);
    const Range whole = halve_targets ? targets : sources;
    const double middle =
        std::min(std::midpoint(low(whole), high(whole)), std::nextafter(high(whole), low(whole)));
    const auto cut =
        std::ranges::partition_point(whole, [&](const Cell& cell) { return cell.at[0] <= middle; });
    const Range left(whole.begin(), cut);
    const Range right(cut, whole.end());
    return halve_targets ? count(left, sources) + count(right, sources)
                         : count(targets, left) + count(targets, right);
  }

  static Range by_y(Range cells, Array<Cell>& copy) {
    if (cells.front().at[0] == cells.back().at[0]) {
      return cells;
    }
    copy.assign(cells.begin(), cells.end());
    std::ranges::sort(copy, {}, [](const Cell& cell) { return cell.at[1]; });
    return copy;
  }

  std::int64_t sweep(Range targets, Range sources) {
    check_interrupt();
    std::int64_t pairs = 0;
    auto entering = sources.begin();
    auto leaving = sources.begin();
    for (const Cell& target : targets) {
      for (; entering != sources.end() && entering->at[1] - target.at[1] <= reach_[1]; ++entering) {
        add(entering->end_level, entering->grains);
      }
      for (; leaving != entering && target.at[1] - leaving->at[1] > reach_[1]; ++leaving) {
        add(leaving->end_level, -leaving->grains);
      }
      pairs += target.grains * (grains_below(target.end_level) - grains_below(target.first_level));
    }
    for (; leaving != entering; ++leaving) {
      add(leaving->end_level, -leaving->grains);
    }
    return pairs;
  }

  void add(std::size_t level, std::int64_t grains) {
    for (; level < tree_.size(); level += level & -level) {
      tree_[level] += grains;
    }
  }

  [[nodiscard]] std::int64_t grains_below(std::size_t level) const {
    std::int64_t grains = 0;
    for (; level > 0; level &= level - 1) {
      grains += tree_[level];
    }
    return grains;
  }

  Array<Cell> targets_, sources_, target_copy_, source_copy_;
  Vec3 reach_;
  Array<std::int64_t> tree_;
};

} // namespace

std::int64_t count_checks(std::span<const Sector> sectors, const Vec3& counts,
                          const SectorGrid& grid) {
  Array<Cell> cells;
  const auto within = [&](double x, double y, double z) {
    std::optional<std::int64_t> pairs = count_by_planes(sectors, counts, {x, y, z});
    if (!pairs && cells.empty()) {
      cells.resize(sectors.size());
      std::ranges::transform(sectors, cells.begin(), [](const Sector& at) { return Cell{at, 1}; });
      merge_equal(cells);
    }
    return ((pairs ? *pairs : BoxCounter(cells, counts, {x, y, z}).count()) - std::ssize(sectors)) /
           2;
  };
  if (grid.stencil == 27) {
    const auto shell = static_cast<double>(grid.shell);
    return within(shell, shell, shell);
  }
  // The smaller stencils are unions of three rods or three slabs, less what those share.
  const std::int64_t home = within(0, 0, 0);
  const std::int64_t faces =
      (within(1, 0, 0) - home) + (within(0, 1, 0) - home) + (within(0, 0, 1) - home);
  if (grid.stencil == 7) {
    return home + faces;
  }
  return home - faces + (within(1, 1, 0) - home) + (within(1, 0, 1) - home) +
         (within(0, 1, 1) - home);
}

} // namespace graintouch::audits
