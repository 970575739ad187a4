#include "search/block_search.hpp"

#include <bit>

#include "core/interrupt.hpp"
#include "core/memory.hpp"
#include "search/images.hpp"

namespace graintouch::search {
namespace {

/// Past this many for one block, checking them costs more than a search in doubles would.
constexpr std::size_t max_false_hits = 1U << 15;

bool may_touch(const Bounds<double>& own, const Bounds<double>& other, const Vec3& offset,
               double gap) {
  Vec3 least{};
  for (int axis = 0; axis < 3; ++axis) {
    least[axis] = std::max({0.0, other.low[axis] - own.high[axis] + offset[axis],
                            own.low[axis] - other.high[axis] - offset[axis]});
  }
  return touches(least, own.radius(), other.radius(), gap);
}

bool all_touch(const Bounds<double>& own, const Bounds<double>& other, double gap, double depth) {
  Vec3 most{};
  for (int axis = 0; axis < 3; ++axis) {
    most[axis] = std::max(other.high[axis] - own.low[axis], own.high[axis] - other.low[axis]);
  }
  return own.low[3] >= depth && touches(most, own.low[3] - depth, other.low[3], gap);
}

} // namespace

void BlockSearch::find_partners(const Tree& tree, std::uint32_t block, const Shift& shift,
                                const Vec3& offset, double gap) {
  const Bounds<double>& own = tree.blocks[block].bounds;
  const std::size_t heap_leaves = tree.block_heap.size() / 2;
  partners_.clear();
  for (std::size_t entry = 1; entry != 0;) {
    const Bounds<double>& other = tree.block_heap[entry];
    const bool near = may_touch(own, other, offset, gap);
    if (near && entry < heap_leaves) {
      entry *= 2;
      continue;
    }
    if (near) {
      const auto partner = static_cast<std::uint32_t>(entry - heap_leaves);
      // A block meets its own image at opposite shifts, and keeps one of the two.
      if (partner == block ? shift >= Shift{}
                           : std::pair(other.radius(), partner) < std::pair(own.radius(), block)) {
        partners_.push_back(partner);
      }
    }
    entry >>= std::countr_one(entry);
    entry += entry == 0 ? 0 : 1;
  }
}

/// Turns hits on the stored grains into contacts of the caller's grains, and returns how many.
std::size_t BlockSearch::resolve(const Query& query, std::span<const Hit> hits, bool sure,
                                 const Shift& shift) {
  resize_discarding(pairs_, hits.size());
  resize_discarding(shifts_, hits.size());
  const auto needs_input = [&](const Hit& hit) {
    return !sure || ((hit[0] | hit[1]) & wrapped_flag) != 0;
  };
  for (const Hit& hit : hits) {
    if (needs_input(hit)) {
      query.prefetch(hit[0] & ~wrapped_flag);
      query.prefetch(hit[1] & ~wrapped_flag);
    }
  }
  std::size_t kept = 0;
  for (const Hit& hit : hits) {
    const auto i = static_cast<std::int32_t>(hit[0] & ~wrapped_flag);
    const auto j = static_cast<std::int32_t>(hit[1] & ~wrapped_flag);
    Shift actual = shift;
    bool contact = true;
    if (needs_input(hit)) {
      if (query.lattice.periodic()) {
        actual = shift + query.home_cell(i) - query.home_cell(j);
      }
      contact = query.touching(i, j, actual);
    }
    const int sign = i <= j ? 1 : -1;
    pairs_[kept] = {std::min(i, j), std::max(i, j)};
    shifts_[kept] = {sign * actual[0], sign * actual[1], sign * actual[2]};
    kept += contact ? 1 : 0;
  }
  return kept;
}

void BlockSearch::search(const Query& query, const Tree& tree, std::uint32_t block,
                         const ContactSink& sink, std::uint64_t* untested) {
  const Block& own = tree.blocks[block];
  const double gap = tree.precision.gap(query);
  const auto count_whole = [&](std::size_t partner) {
    const Block& other = tree.blocks[partner];
    if (!all_touch(own.bounds, other.bounds, gap, tree.precision.sure_depth(own.bounds, {}))) {
      return false;
    }
    const std::uint64_t grains = other.grains;
    *untested += partner == block ? grains * (grains - 1) / 2 : grains * own.grains;
    return true;
  };
  Shift shift{};
  std::size_t false_hits = 0;
  auto take_step = [steps = 0U]() mutable {
    if (++steps % 256 == 0) {
      check_interrupt();
    }
  };
  const auto take_hits = [&](std::span<const Hit> hits, bool sure) {
    take_step();
    if (sure && is_zero(shift) && !tree.any_flagged) {
      return sink({reinterpret_cast<const Pair*>(hits.data()), hits.size()}, {});
    }
    const std::size_t kept = resolve(query, hits, sure, shift);
    false_hits += hits.size() - kept;
    if (tree.precision.floats && false_hits > max_false_hits) {
      throw TooCoarse();
    }
    sink({pairs_.data(), kept}, {shifts_.data(), kept});
  };
  const HitSink hit_sink = std::cref(take_hits);

  const ShiftRange images = reachable_images(query, tree, own.bounds);
  for (shift[0] = images.low[0]; shift[0] <= images.high[0]; ++shift[0]) {
    for (shift[1] = images.low[1]; shift[1] <= images.high[1]; ++shift[1]) {
      for (shift[2] = images.low[2]; shift[2] <= images.high[2]; ++shift[2]) {
        const Vec3 offset = tree.precision.scale * query.lattice.offset(shift);
        take_step();
        find_partners(tree, block, shift, offset, gap);
        if (untested != nullptr && is_zero(shift) && !tree.any_flagged) {
          std::erase_if(partners_, count_whole);
        }
        if (!partners_.empty()) {
          scan({&tree, block, partners_, gap, is_zero(shift) ? nullptr : &offset}, stacks_,
               hit_sink);
        }
      }
    }
  }
}

void BlockSearch::find(const Query& query, const Tree& tree, std::uint32_t block,
                       const ContactSink& sink) {
  search(query, tree, block, sink, nullptr);
}

BlockSearch::Count BlockSearch::count(const Query& query, const Tree& tree, std::uint32_t block) {
  Count count;
  search(
      query, tree, block, [&](auto pairs, auto /*shifts*/) { count.tested += pairs.size(); },
      &count.contacts);
  count.contacts += count.tested;
  return count;
}

} // namespace graintouch::search
