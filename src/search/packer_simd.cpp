#include "search/packer.hpp"

#include <bit>

#include "core/parallel.hpp"
#include "search/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/packer_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Real> constexpr Real unused = std::numeric_limits<Real>::quiet_NaN();

/// The bounds of `count` things, where `low(k)` and `high(k)` are records.
template <class Real, class Low, class High>
HWY_INLINE Bounds<Real> bound_all(std::size_t count, const Low& low, const High& high) {
  const hn::CappedTag<Real, 4> d;
  Bounds<Real> bounds;
  for (std::size_t field = 0; field < 4; field += hn::Lanes(d)) {
    auto least = hn::LoadU(d, &low(count - 1)[field]);
    auto most = hn::LoadU(d, &high(count - 1)[field]);
    for (std::size_t row = 0; row + 1 < count; row += 2) {
      least = hn::Min(least,
                      hn::Min(hn::LoadU(d, &low(row)[field]), hn::LoadU(d, &low(row + 1)[field])));
      most = hn::Max(most,
                     hn::Max(hn::LoadU(d, &high(row)[field]), hn::LoadU(d, &high(row + 1)[field])));
    }
    hn::StoreU(least, d, &bounds.low[field]);
    hn::StoreU(most, d, &bounds.high[field]);
  }
  return bounds;
}

template <class Real> HWY_INLINE Bounds<Real> bound_records(std::span<const Record<Real>> records) {
  const auto record = [=](std::size_t row) -> const Record<Real>& { return records[row]; };
  return bound_all<Real>(records.size(), record, record);
}

/// Turns records into a leaf, and pads the radii of floats.
template <class Real>
HWY_INLINE Bounds<Real> pack_leaf(const Record<Real>* records, const Precision& precision,
                                  Real half_gap, Leaf<Real>& leaf) {
  const hn::CappedTag<Real, leaf_width> d;
  Bounds<Real> bounds = bound_records<Real>({records, leaf_width});
  auto smallest = hn::Set(d, Bounds<Real>::infinity);
  auto largest = hn::Zero(d);
  for (std::size_t lane = 0; lane < leaf_width; lane += hn::Lanes(d)) {
    hn::Vec<decltype(d)> x, y, z, radius;
    hn::LoadInterleaved4(d, records[lane].data(), x, y, z, radius);
    if constexpr (std::is_same_v<Real, float>) {
      const auto pad =
          (hn::Abs(x) + hn::Abs(y) + hn::Abs(z)) * hn::Set(d, Real(precision.pad_per_coordinate)) +
          hn::Set(d, Real(Precision::least_pad));
      radius =
          (radius + hn::Set(d, half_gap)) * hn::Set(d, Real(1 + Precision::pad_per_radius)) + pad;
    }
    smallest = hn::Min(smallest, radius);
    largest = hn::Max(largest, radius);
    hn::Store(x, d, &leaf.center[0][lane]);
    hn::Store(y, d, &leaf.center[1][lane]);
    hn::Store(z, d, &leaf.center[2][lane]);
    hn::Store(radius, d, &leaf.radius[lane]);
  }
  bounds.low[3] = hn::GetLane(hn::MinOfLanes(d, smallest));
  bounds.high[3] = hn::GetLane(hn::MaxOfLanes(d, largest));
  return bounds;
}

template <class Real>
HWY_INLINE void set_lane(Tree& tree, std::size_t lane, const Bounds<Real>& bounds, Child child) {
  Node<Real>& node = as<Node<Real>>(tree.node_bytes)[lane / node_width];
  Real slack = 6 * (bounds.high[3] - bounds.low[3]);
  for (int axis = 0; axis < 3; ++axis) {
    node.low[axis][lane % node_width] = bounds.low[axis];
    node.high[axis][lane % node_width] = bounds.high[axis];
    slack += bounds.high[axis] - bounds.low[axis];
  }
  node.radius[lane % node_width] = bounds.radius();
  tree.links[lane] = {child, std::uint32_t(std::bit_cast<std::uint64_t>(double{slack}) << 1 >> 33)};
}

template <class Real>
void pack_block(const Tiler<Real>& tiler, std::size_t index, double gap, Tree& tree,
                std::vector<Bounds<Real>>& bounds) {
  Block& block = tree.blocks[index];
  const std::size_t leaf_count = divide_up(block.grains, leaf_width);
  bounds.resize(std::max(bounds.size(), leaf_count + block.nodes));
  Leaf<Real>* const leaves = as<Leaf<Real>>(tree.leaf_bytes) + block.first_leaf;
  const Precision precision = tree.precision;
  const auto [records, ids] = tiler.ordered();
  for (std::size_t leaf = 0; leaf < leaf_count; ++leaf) {
    bounds[leaf] = pack_leaf(records + leaf * leaf_width, precision,
                             Real(gap * precision.scale / 2), leaves[leaf]);
  }
  auto& last_radii = leaves[leaf_count - 1].radius;
  std::fill(last_radii.end() - (leaf_count * leaf_width - block.grains), last_radii.end(),
            unused<Real>);
  std::copy_n(ids, leaf_count * leaf_width, &tree.ids[block.first_leaf * leaf_width]);

  const auto bounds_of = [&](Child child) -> Bounds<Real>& {
    return bounds[(child & ~node_flag) + (child >> 31) * leaf_count];
  };
  const auto in_tree = [&](Child child) {
    return child + ((child & node_flag) != 0 ? block.first_node : block.first_leaf);
  };
  for (Child local = 0; local < block.nodes; ++local) {
    const Outline::Group& group = tiler.outline().nodes()[local];
    const std::size_t node = block.first_node + local;
    // Repeating the last child in the unused lanes keeps these loops free of branches.
    const auto child = [&](std::size_t lane) {
      return group.children[std::min<std::size_t>(lane, group.size - 1)];
    };
    for (std::size_t lane = 0; lane < node_width; ++lane) {
      set_lane(tree, node * node_width + lane, bounds_of(child(lane)), in_tree(child(lane)));
    }
    auto& radii = as<Node<Real>>(tree.node_bytes)[node].radius;
    std::fill(radii.begin() + group.size, radii.end(), unused<Real>);
    bounds_of(local | node_flag) = bound_all<Real>(
        node_width, [&](std::size_t lane) -> auto& { return bounds_of(child(lane)).low; },
        [&](std::size_t lane) -> auto& { return bounds_of(child(lane)).high; });
  }
  const Child root = tiler.outline().root();
  block.bounds.include(bounds_of(root));
  set_lane(tree, index, bounds_of(root), in_tree(root));
}

GRAINTOUCH_IN_BOTH_PRECISIONS(bound_records)
GRAINTOUCH_IN_BOTH_PRECISIONS(pack_block)

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::search {

HWY_EXPORT(bound_records_functions);
HWY_EXPORT(pack_block_functions);

template <class Real> Bounds<Real> bound_records(std::span<const Record<Real>> records) {
  return GRAINTOUCH_DISPATCH(bound_records, Real)(records);
}

template <class Real>
void pack_block(const Tiler<Real>& tiler, std::size_t block, double gap, Tree& tree,
                std::vector<Bounds<Real>>& bounds) {
  GRAINTOUCH_DISPATCH(pack_block, Real)(tiler, block, gap, tree, bounds);
}

template decltype(bound_records<float>) bound_records<float>;
template decltype(bound_records<double>) bound_records<double>;
template decltype(pack_block<float>) pack_block<float>;
template decltype(pack_block<double>) pack_block<double>;

} // namespace graintouch::search
#endif
