#include "search/block_search.hpp"

#include "core/memory.hpp"
#include "search/images.hpp"

namespace graintouch::search {
namespace {

bool may_touch(const Bounds& own, const Bounds& other, const Vec3& offset, double gap) {
  Vec3 least{};
  for (int axis = 0; axis < 3; ++axis) {
    least[axis] = std::max({0.0, other.low[axis] - own.high[axis] + offset[axis],
                            own.low[axis] - other.high[axis] - offset[axis]});
  }
  return touches(least, own.radius(), other.radius(), gap);
}

bool all_touch(const Bounds& own, const Bounds& other, double gap) {
  Vec3 most{};
  for (int axis = 0; axis < 3; ++axis) {
    most[axis] = std::max(other.high[axis] - own.low[axis], own.high[axis] - other.low[axis]);
  }
  return touches(most, own.low[3], other.low[3], gap);
}

} // namespace

void BlockSearch::find_partners(const Query& query, const Tree& tree, std::size_t block,
                                const Shift& shift) {
  const Bounds& own = tree.blocks[block].bounds;
  const Vec3 offset = query.lattice.offset(shift);
  const std::size_t heap_leaves = tree.block_heap.size() / 2;
  partners_.clear();
  for (std::size_t entry = 1; entry != 0;) {
    const Bounds& other = tree.block_heap[entry];
    const bool near = may_touch(own, other, offset, query.gap);
    if (near && entry < heap_leaves) {
      entry *= 2;
      continue;
    }
    if (near) {
      const std::size_t partner = entry - heap_leaves;
      // A block meets its own image at opposite shifts, and keeps one of the two.
      if (partner == block ? shift >= Shift{}
                           : std::pair(other.radius(), partner) < std::pair(own.radius(), block)) {
        partners_.push_back(static_cast<std::uint32_t>(partner));
      }
    }
    entry >>= std::countr_one(entry);
    entry += entry == 0 ? 0 : 1;
  }
}

/// Turns hits on the stored grains into contacts of the caller's grains.
void BlockSearch::resolve(const Query& query, std::span<const Hit> hits, const Shift& shift,
                          const ContactSink& sink) {
  resize_discarding(pairs_, hits.size());
  resize_discarding(shifts_, hits.size());
  std::size_t kept = 0;
  for (const Hit hit : hits) {
    const Hit i = hit & (wrapped_flag - 1);
    const Hit j = hit >> 32 & (wrapped_flag - 1);
    Shift actual = shift;
    if (hit != (i | j << 32)) {
      actual = shift + query.home_cell(i) - query.home_cell(j);
      if (!query.touching(i, j, actual)) {
        continue;
      }
    }
    const int sign = i <= j ? 1 : -1;
    pairs_[kept] = std::min(i, j) | std::max(i, j) << 32;
    shifts_[kept++] = {sign * actual[0], sign * actual[1], sign * actual[2]};
  }
  sink({pairs_.data(), kept}, {shifts_.data(), kept});
}

void BlockSearch::search(const Query& query, const Tree& tree, std::size_t block,
                         const ContactSink& sink, std::uint64_t* untested) {
  const Block& own = tree.blocks[block];
  const auto count_whole = [&](std::size_t partner) {
    if (!all_touch(own.bounds, tree.blocks[partner].bounds, query.gap)) {
      return false;
    }
    const std::uint64_t grains = tree.blocks[partner].grains;
    *untested += partner == block ? grains * (grains - 1) / 2 : grains * own.grains;
    return true;
  };
  Shift shift{};
  const HitSink pass_on = [&](std::span<const Hit> hits) { sink(hits, {}); };
  const auto resolve_hits = [&](std::span<const Hit> hits) { resolve(query, hits, shift, sink); };
  const HitSink resolved = std::cref(resolve_hits);

  const ShiftRange images = reachable_images(query, tree, own.bounds);
  for (shift[0] = images.low[0]; shift[0] <= images.high[0]; ++shift[0]) {
    for (shift[1] = images.low[1]; shift[1] <= images.high[1]; ++shift[1]) {
      for (shift[2] = images.low[2]; shift[2] <= images.high[2]; ++shift[2]) {
        find_partners(query, tree, block, shift);
        const bool as_given = is_zero(shift) && !tree.any_wrapped;
        if (as_given && untested != nullptr) {
          std::erase_if(partners_, count_whole);
        }
        if (!partners_.empty()) {
          const Vec3 offset = query.lattice.offset(shift);
          scan({&tree, query.gap, block, partners_, is_zero(shift) ? nullptr : &offset}, queues_,
               as_given ? pass_on : resolved);
        }
      }
    }
  }
}

void BlockSearch::find(const Query& query, const Tree& tree, std::size_t block,
                       const ContactSink& sink) {
  search(query, tree, block, sink, nullptr);
}

BlockSearch::Count BlockSearch::count(const Query& query, const Tree& tree, std::size_t block) {
  Count count;
  search(
      query, tree, block, [&](auto pairs, auto /*shifts*/) { count.tested += pairs.size(); },
      &count.contacts);
  count.contacts += count.tested;
  return count;
}

} // namespace graintouch::search
