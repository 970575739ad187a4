#pragma once

#include <span>

#include "search/tree.hpp"

namespace graintouch::search {

/// A grain's x, y and z in 16-bit steps across its region, then its position in the block.
using Key = std::array<std::uint16_t, 4>;

/// The children of a node that is yet to be written. They count from the block's first leaf and node.
struct Group {
  std::array<Child, fanout> children;
  std::uint32_t size = 0;
};

/// Orders one block's grains so that each run of `fanout` is a compact leaf, and plans the nodes
/// above. It sorts along the longest axis, cuts that order into slices, and repeats in each slice.
class Tiler {
public:
  static constexpr std::uint32_t max_grains = (1U << 16) - fanout;

  /// `records` holds x, y, z and radius for each of `count` grains.
  void tile(const double* records, std::size_t count);

  /// The grains in leaf order.
  [[nodiscard]] std::span<const Key> order() const { return keys_[0]; }
  /// Each comes after its children.
  [[nodiscard]] std::span<const Group> nodes() const { return nodes_; }
  [[nodiscard]] Child root() const { return root_; }

private:
  void tile_region(std::size_t begin, std::size_t end, int side);
  void sort_along(std::span<const Key> keys, Key* sorted, std::uint32_t axis, std::uint32_t low,
                  std::uint32_t extent);
  void add_leaves(std::size_t begin, std::size_t end, int side);
  Child seal(std::size_t first, std::size_t last);
  void seal_pending(std::size_t first, std::size_t last);
  void reduce_pending(std::size_t first);

  const double* records_ = nullptr;
  /// Each sort moves a region's keys to the other side. Finished leaves return to side 0.
  std::array<Array<Key>, 2> keys_;
  Array<std::uint16_t> bins_;
  /// Leaves and nodes that have no parent yet.
  std::vector<Child> pending_;
  std::vector<Group> nodes_;
  Child root_ = 0;
};

struct KeyBounds {
  Key low;
  Key high;
};

KeyBounds bound_keys(std::span<const Key> keys);

/// Sets the keys' coordinates, on a scale that the longest axis of these grains fills.
void quantize(const double* records, std::span<Key> keys);

} // namespace graintouch::search
