#include "search/tiler.hpp"

#include <numeric>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/shape.hpp"

namespace graintouch::search {
namespace {

constexpr std::size_t max_slices = 16;
constexpr std::size_t max_bins = 1024;

} // namespace

template <class Real> void Tiler<Real>::tile(Grains grains, std::size_t count) {
  const std::size_t slots = divide_up(count, leaf_width) * leaf_width;
  resize_discarding(records_, slots);
  resize_discarding(ids_, slots);
  resize_discarding(bin_of_, slots);
  sides_ = {grains, {records_.data(), ids_.data()}};
  outline_.clear();
  tile_region(0, count, 0);
  outline_.gather(0, outline_.waiting());
  for (std::size_t slot = count; slot < slots; ++slot) {
    records_[slot] = records_[count - 1];
    ids_[slot] = ids_[count - 1];
  }
}

/// A counting sort with about half as many bins as grains. The order within a bin hardly matters.
template <class Real>
void Tiler<Real>::sort_along(std::size_t begin, std::size_t end, int side, std::uint32_t axis,
                             const Bounds<Real>& bounds) {
  const Grains from = sides_[side];
  const Grains to{sides_[1 - side].records + begin, sides_[1 - side].ids + begin};
  std::uint16_t* const bin_of = bin_of_.data();
  std::array<std::uint32_t, max_bins> storage;
  const std::span bins(storage.data(), std::min(divide_up(end - begin, 8) * 4, max_bins));
  std::ranges::fill(bins, 0);
  const Real half_low = bounds.low[axis] / 2;
  const auto scale = Real((double(bins.size()) - 0.5) / bounds.half_extents()[axis]);
  const Real* const values = &from.records[0][axis];
  for (std::size_t row = begin; row < end; ++row) { // The compiler vectorizes this.
    bin_of[row] = static_cast<std::uint16_t>((values[4 * row] / 2 - half_low) * scale);
  }
#pragma GCC unroll 4
  for (std::size_t row = begin; row < end; ++row) {
    ++bins[bin_of[row]];
  }
  std::exclusive_scan(bins.begin(), bins.end(), bins.begin(), 0U);
#pragma GCC unroll 4
  for (std::size_t row = begin; row < end; ++row) {
    const std::size_t slot = bins[bin_of[row]]++;
    to.records[slot] = from.records[row];
    to.ids[slot] = from.ids[row];
  }
}

/// Leaves at most `node_width` children waiting for the region.
template <class Real> void Tiler<Real>::tile_region(std::size_t begin, std::size_t end, int side) {
  const std::size_t leaves = divide_up(end - begin, leaf_width);
  const std::size_t first_child = outline_.waiting();
  if (leaves == 1) {
    return add_leaves(begin, end, side);
  }
  const Bounds<Real> bounds = bound_records<Real>({sides_[side].records + begin, end - begin});
  const Vec3 half_extents = bounds.half_extents();
  if (std::ranges::max(half_extents) < std::numeric_limits<Real>::min() * max_bins) {
    return add_leaves(begin, end, side); // They are all at one point.
  }
  const auto [axis, slices] = choose_slicing(half_extents, leaves, max_slices);
  sort_along(begin, end, side, axis, bounds);
  side = 1 - side;
  if (3 * slices >= 2 * leaves) {
    return add_leaves(begin, end, side);
  }

  // Slices take equal shares, except that a dense cluster stays whole until it can be measured on
  // its own, and a leaf that straddles a void becomes a slice by itself.
  const double thinnest = 0.25 / double(slices);
  const double thickest = std::max(2 / double(slices), 0.25);
  const auto place = [&, axis = axis](std::size_t row) {
    const double half = sides_[side].records[std::min(row, end - 1)][axis] / 2;
    return (half - bounds.low[axis] / 2) / half_extents[axis];
  };
  std::size_t unsealed = first_child;
  for (std::size_t start = begin; start < end;) {
    const std::size_t slice = ((start - begin) / leaf_width * slices + leaves / 2) / leaves + 1;
    const std::size_t share = begin + (slice * leaves + slices / 2) / slices * leaf_width;
    const std::size_t last = start == begin ? begin + (leaves - 1) * leaf_width : end;
    const double from = place(start);
    std::size_t stop = std::min(std::max(share, start + leaf_width), last);
    while (stop < last && place(stop) - from < thinnest) {
      stop = std::min(stop + leaf_width, last);
    }
    while (stop > start + leaf_width && place(stop) - from > thickest) {
      stop = (stop - 1) / leaf_width * leaf_width;
    }
    const std::size_t added = outline_.waiting();
    tile_region(start, stop, side);
    if (outline_.waiting() - unsealed > node_width) { // Until then, small slices share a node.
      outline_.gather(unsealed++, added);
    }
    start = stop;
  }
  if (outline_.waiting() - first_child > node_width) {
    outline_.gather(unsealed, outline_.waiting());
  }
  outline_.reduce(first_child);
}

template <class Real> void Tiler<Real>::add_leaves(std::size_t begin, std::size_t end, int side) {
  if (side == 0) {
    std::copy_n(sides_[0].records + begin, end - begin, sides_[1].records + begin);
    std::copy_n(sides_[0].ids + begin, end - begin, sides_[1].ids + begin);
  }
  const std::size_t first_child = outline_.waiting();
  for (std::size_t first = begin; first < end; first += leaf_width) {
    outline_.add_leaf(first / leaf_width);
  }
  outline_.reduce(first_child);
}

template class Tiler<float>;
template class Tiler<double>;

} // namespace graintouch::search
