#include "search/packer.hpp"

#include <cstring>

#include "core/memory.hpp"
#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/packer_simd.cpp"
#include <hwy/foreach_target.h>

#include "search/records-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace {

constexpr double unused = std::numeric_limits<double>::quiet_NaN();

void pack_leaves(std::span<const Key> order, double* leaves, std::uint32_t* ids,
                 PackScratch& scratch) {
  const std::size_t slots = divide_up(order.size(), fanout) * fanout;
  resize_discarding(scratch.records, 4 * slots);
  resize_discarding(scratch.ids, slots);
  double* HWY_RESTRICT const records = scratch.records.data();
  std::uint32_t* HWY_RESTRICT const ordered_ids = scratch.ids.data();
  const auto fetch = [&](std::size_t slot, std::size_t grain) HWY_ATTR {
    const RecordTag d;
    for (std::size_t field = 0; field < 4; field += hn::Lanes(d)) {
      hn::Store(hn::Load(d, leaves + 4 * grain + field), d, records + 4 * slot + field);
    }
    ordered_ids[slot] = ids[grain];
  };
  for (std::size_t slot = 0; slot < order.size(); ++slot) {
    fetch(slot, order[slot][3]);
  }
  for (std::size_t slot = order.size(); slot < slots; ++slot) {
    fetch(slot, order.back()[3]); // Repeats leave the last leaf's bounds as they are.
  }
  std::memcpy(ids, ordered_ids, slots * sizeof *ids);

  const hn::CappedTag<double, fanout> d;
  for (std::size_t leaf = 0; leaf < slots / fanout; ++leaf) {
    const double* const from = records + leaf * leaf_doubles;
    double* const to = leaves + leaf * leaf_doubles;
    scratch.bounds[leaf] = bound_records(fanout, [=](std::size_t row) { return from + 4 * row; });
    for (std::size_t lane = 0; lane < fanout; lane += hn::Lanes(d)) {
      hn::Vec<decltype(d)> x, y, z, radius; // NOLINT(*-isolate-declaration)
      hn::LoadInterleaved4(d, from + 4 * lane, x, y, z, radius);
      hn::Store(x, d, to + lane);
      hn::Store(y, d, to + fanout + lane);
      hn::Store(z, d, to + 2 * fanout + lane);
      hn::Store(radius, d, to + 3 * fanout + lane);
    }
  }
  std::fill(leaves + 4 * slots - (slots - order.size()), leaves + 4 * slots, unused);
}

} // namespace

void pack_block(const Tiler& tiler, std::size_t index, Tree& tree, PackScratch& scratch) {
  Block& block = tree.blocks[index];
  const std::size_t leaves = divide_up(block.grains, fanout);
  scratch.bounds.resize(std::max(scratch.bounds.size(), leaves + block.nodes));
  pack_leaves(tiler.order(), &tree.leaves[block.first_leaf * leaf_doubles],
              &tree.ids[block.first_leaf * fanout], scratch);

  const auto bounds_of = [&](Child child) -> Bounds& {
    return scratch.bounds[(child & node_flag) != 0 ? leaves + (child ^ node_flag) : child];
  };
  const auto in_tree = [&](Child child) {
    return child + ((child & node_flag) != 0 ? block.first_node : block.first_leaf);
  };
  for (Child local = 0; local < block.nodes; ++local) {
    const Group& group = tiler.nodes()[local];
    Node& node = tree.nodes[block.first_node + local];
    Bounds all;
    // Filling unused lanes with the last child keeps the loop free of unpredictable branches.
    for (std::uint32_t lane = 0; lane < fanout; ++lane) {
      const Child child = group.children[std::min(lane, group.size - 1)];
      const Bounds& bounds = bounds_of(child);
      node.set(lane, bounds, in_tree(child));
      const RecordTag d;
      for (std::size_t field = 0; field < 4; field += hn::Lanes(d)) {
        hn::StoreU(hn::Min(hn::LoadU(d, &all.low[field]), hn::LoadU(d, &bounds.low[field])), d,
                   &all.low[field]);
        hn::StoreU(hn::Max(hn::LoadU(d, &all.high[field]), hn::LoadU(d, &bounds.high[field])), d,
                   &all.high[field]);
      }
      const std::array choices{unused, bounds.radius()};
      node.radius[lane] = choices[lane < group.size ? 1 : 0];
    }
    bounds_of(local | node_flag) = all;
  }
  block.bounds = bounds_of(tiler.root());
  tree.nodes[index / fanout].set(index % fanout, block.bounds, in_tree(tiler.root()));
}

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::search {

HWY_EXPORT(pack_block);

void pack_block(const Tiler& tiler, std::size_t block, Tree& tree, PackScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(pack_block)(tiler, block, tree, scratch);
}

} // namespace graintouch::search
#endif
