#include "search/tiler.hpp"

#include <cstring>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/shape.hpp"

namespace graintouch::search {
namespace {

constexpr std::size_t max_slices = 16;

/// A region that spans fewer steps than this gets a scale of its own.
constexpr int min_steps = 128;

std::array<double, 3> extents_of(const KeyBounds& bounds) {
  const auto extent = [&](int axis) { return double(bounds.high[axis] - bounds.low[axis]); };
  return {extent(0), extent(1), extent(2)};
}

/// Turns counts into starts, four at a time: the multiplication sums the 16-bit fields.
void accumulate(std::span<std::uint16_t> counts) {
  constexpr std::uint64_t each_field = 0x0001'0001'0001'0001;
  std::uint64_t before = 0;
  for (std::size_t at = 0; at < counts.size(); at += 4) {
    std::uint64_t four = 0;
    std::memcpy(&four, &counts[at], sizeof four);
    const std::uint64_t sums = four * each_field;
    four = (sums << 16) + before * each_field;
    std::memcpy(&counts[at], &four, sizeof four);
    before += sums >> 48;
  }
}

} // namespace

void Tiler::tile(const double* records, std::size_t count) {
  records_ = records;
  for (Array<Key>& keys : keys_) {
    resize_discarding(keys, count);
  }
  resize_discarding(bins_, count + 4);
  for (std::size_t grain = 0; grain < count; ++grain) {
    keys_[0][grain][3] = static_cast<std::uint16_t>(grain);
  }
  pending_.clear();
  nodes_.clear();
  if (count <= 2 * fanout) {
    add_leaves(0, count, 0);
  } else {
    quantize(records, keys_[0]);
    tile_region(0, count, 0);
  }
  root_ = seal(0, pending_.size());
}

/// A counting sort with about as many bins as keys. The order within a bin hardly matters.
void Tiler::sort_along(std::span<const Key> keys, Key* sorted, std::uint32_t axis,
                       std::uint32_t low, std::uint32_t extent) {
  const std::span bins(bins_.data(), std::min<std::size_t>(divide_up(keys.size(), 4) * 4, 1024));
  const std::uint32_t scale = static_cast<std::uint32_t>(bins.size() << 16) / (extent + 1);
  const auto bin_of = [=](const Key& key) { return (key[axis] - low) * scale >> 16; };
  std::ranges::fill(bins, 0);
#pragma GCC unroll 4
  for (const Key& key : keys) {
    ++bins[bin_of(key)];
  }
  accumulate(bins);
#pragma GCC unroll 4
  for (const Key& key : keys) {
    sorted[bins[bin_of(key)]++] = key;
  }
}

/// Leaves at most `fanout` children for the region in `pending_`.
void Tiler::tile_region(std::size_t begin, std::size_t end, int side) { // NOLINT(*-no-recursion)
  const std::span keys(&keys_[side][begin], end - begin);
  const std::size_t first_child = pending_.size();
  KeyBounds bounds = bound_keys(keys);
  if (std::ranges::max(extents_of(bounds)) < min_steps) {
    quantize(records_, keys);
    bounds = bound_keys(keys);
  }
  if (std::ranges::max(extents_of(bounds)) < min_steps) { // They are all at one point.
    add_leaves(begin, end, side);
    reduce_pending(first_child);
    return;
  }

  const std::size_t leaves = divide_up(keys.size(), fanout);
  const Slicing slicing = choose_slicing(extents_of(bounds), leaves, max_slices);
  const std::size_t slices = 3 * slicing.slices >= 2 * leaves ? leaves : slicing.slices;
  const int extent = bounds.high[slicing.axis] - bounds.low[slicing.axis];
  side = 1 - side;
  const Key* const sorted = keys_[side].data();
  sort_along(keys, &keys_[side][begin], slicing.axis, bounds.low[slicing.axis], extent);
  if (slices == leaves) {
    add_leaves(begin, end, side);
    reduce_pending(first_child);
    return;
  }

  // Slices take equal shares, except that a dense cluster stays whole until it can be measured on
  // its own, and a leaf that straddles a void becomes a slice by itself.
  const int thinnest = extent / static_cast<int>(4 * slices);
  const int thickest = std::max(2 * extent / static_cast<int>(slices), extent / 4);
  const auto place = [&](std::size_t at) { return int{sorted[std::min(at, end - 1)][slicing.axis]}; };
  std::size_t open = first_child;
  for (std::size_t start = begin; start < end;) {
    const std::size_t slice = ((start - begin) / fanout * slices + leaves / 2) / leaves + 1;
    const std::size_t share = begin + (slice * leaves + slices / 2) / slices * fanout;
    const std::size_t last = start == begin ? begin + (leaves - 1) * fanout : end;
    std::size_t stop = std::min(std::max(share, start + fanout), last);
    while (stop < last && place(stop) - place(start) < thinnest) {
      stop = std::min(stop + fanout, last);
    }
    while (stop > start + fanout && place(stop) - place(start) > thickest) {
      stop = (stop - 1) / fanout * fanout;
    }

    const std::size_t added = pending_.size();
    if (stop - start <= fanout) {
      add_leaves(start, stop, side);
    } else {
      tile_region(start, stop, side);
    }
    if (pending_.size() - open > fanout) { // Small slices share a node.
      seal_pending(open, added);
      ++open;
    }
    start = stop;
  }
  if (pending_.size() - first_child > fanout) {
    seal_pending(open, pending_.size());
  }
  reduce_pending(first_child);
}

void Tiler::add_leaves(std::size_t begin, std::size_t end, int side) {
  if (side != 0) {
    std::copy_n(&keys_[1][begin], end - begin, &keys_[0][begin]);
  }
  for (std::size_t first = begin; first < end; first += fanout) {
    pending_.push_back(static_cast<Child>(first / fanout));
  }
}

/// One child that stands for these pending ones.
Child Tiler::seal(std::size_t first, std::size_t last) {
  if (last - first == 1) {
    return pending_[first];
  }
  Group& group = nodes_.emplace_back();
  group.size = static_cast<std::uint32_t>(last - first);
  std::copy_n(&pending_[first], group.size, group.children.begin());
  return static_cast<Child>(nodes_.size() - 1) | node_flag;
}

void Tiler::seal_pending(std::size_t first, std::size_t last) {
  pending_[first] = seal(first, last);
  const auto at = [&](std::size_t index) { return pending_.begin() + std::ptrdiff_t(index); };
  pending_.erase(at(first + 1), at(last));
}

/// Puts the pending children from `first` on under equally full nodes, until `fanout` remain.
void Tiler::reduce_pending(std::size_t first) {
  while (pending_.size() - first > fanout) {
    const std::size_t count = pending_.size() - first;
    const std::size_t groups = divide_up(count, fanout);
    for (std::size_t group = 0; group < groups; ++group) {
      pending_[first + group] =
          seal(first + group * count / groups, first + (group + 1) * count / groups);
    }
    pending_.resize(first + groups);
  }
}

} // namespace graintouch::search
