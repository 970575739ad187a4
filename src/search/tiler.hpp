#pragma once

#include "search/outline.hpp"

namespace graintouch::search {

/// The tiler counts in 16 bits.
constexpr std::uint32_t max_block_grains = (1U << 16) - leaf_width;

/// Orders one block's grains so that each run of `leaf_width` is a compact leaf, and plans the
/// nodes above. It sorts along the longest axis, cuts that order into slices, and repeats in each
/// slice.
template <class Real> class Tiler {
public:
  struct Grains {
    Record<Real>* records;
    std::uint32_t* ids;
  };

  /// It uses `grains` as working space.
  void tile(Grains grains, std::size_t count);

  /// The grains in leaf order. The last one is repeated to fill its leaf.
  [[nodiscard]] Grains ordered() const { return sides_[1]; }
  [[nodiscard]] const Outline& outline() const { return outline_; }

private:
  void tile_region(std::size_t begin, std::size_t end, int side);
  void sort_along(std::size_t begin, std::size_t end, int side, std::uint32_t axis,
                  const Bounds<Real>& bounds);
  void add_leaves(std::size_t begin, std::size_t end, int side);

  /// Each sort moves a region to the other side. Finished leaves end on side 1.
  std::array<Grains, 2> sides_{};
  Array<Record<Real>> records_;
  Array<std::uint32_t> ids_;
  Array<std::uint16_t> bin_of_;
  Outline outline_;
};

template <class Real> Bounds<Real> bound_records(std::span<const Record<Real>> records);

} // namespace graintouch::search
