// The scan's vector test, compiled once for each instruction set.
#if defined(GRAINTOUCH_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAINTOUCH_KERNEL_INL
#undef GRAINTOUCH_KERNEL_INL
#else
#define GRAINTOUCH_KERNEL_INL
#endif

#include <hwy/highway.h>

#include "search/scan.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// For each vector of a node and each mask, the numbers of the lanes that are set. This stands in
/// for `Compress`, whose table Highway 1.0 copies to the stack on every call.
template <std::size_t Step> alignas(64) constexpr auto set_lanes = [] {
  std::array<std::array<std::array<Item, Step>, 1U << Step>, fanout / Step> table{};
  for (std::size_t part = 0; part < table.size(); ++part) {
    for (std::size_t mask = 0; mask < table[part].size(); ++mask) {
      for (std::size_t lane = 0, count = 0; lane < Step; ++lane) {
        if ((mask >> lane & 1) != 0) {
          table[part][mask][count++] = part * Step + lane;
        }
      }
    }
  }
  return table;
}();

/// Tries one lane of a node or leaf against all lanes of another, with no branch on the outcome.
template <bool Shifted> class Kernel {
  using Doubles = hn::CappedTag<double, fanout>;
  using Words = hn::RebindToUnsigned<Doubles>;
  using Vector = hn::Vec<Doubles>;
  static constexpr std::size_t step = hn::MaxLanes(Doubles());

  /// Where a lane's values are: x, with y and z at steps of `fanout`.
  struct Extent {
    const double* low;
    const double* high;
    const double* radius;
  };

public:
  HWY_INLINE explicit Kernel(const ScanJob& job)
      : leaves_(job.tree->leaves.data()),
        nodes_(job.tree->nodes.data()), gap_(job.gap) {
    if constexpr (Shifted) {
      offsets_ = {*job.offset, -1.0 * *job.offset};
    }
  }

  /// Tests the item's lane, a grain or bounds, against its child, a leaf or node. For each lane
  /// there that touches, from `first_lane` on, it appends that lane with `high_half` above it.
  template <bool ProbeIsGrain, bool TargetIsLeaf>
  HWY_INLINE void test(Item item, Item high_half, Item*& out, std::size_t first_lane = 0) const {
    const Words d;
    const std::size_t target = child_of(item) * fanout;
    const Extent probe = ProbeIsGrain ? in_leaf(lane_of(item)) : in_node(lane_of(item));
    const Extent lanes = TargetIsLeaf ? in_leaf(target) : in_node(target);
    const auto base = hn::Set(d, high_half | target);
    std::array<std::size_t, fanout / step> touching{};
#pragma GCC unroll 8
    for (std::size_t lane = first_lane / step * step; lane < fanout; lane += step) {
      touching[lane / step] = touch<ProbeIsGrain && TargetIsLeaf>(item, probe, lanes, lane) &
                              (first_lane > lane ? ~0U << (first_lane - lane) : ~0U);
    }
#pragma GCC unroll 8
    for (std::size_t lane = first_lane / step * step; lane < fanout; lane += step) {
      const std::size_t bits = touching[lane / step];
      hn::StoreU(hn::Or(base, hn::Load(d, set_lanes<step>[lane / step][bits].data())), d, out);
      out += hwy::PopCount(bits);
    }
  }

private:
  [[nodiscard]] HWY_INLINE Extent in_node(std::size_t lane) const {
    const Node& node = nodes_[lane / fanout];
    return {&node.low[0][lane % fanout], &node.high[0][lane % fanout], &node.radius[lane % fanout]};
  }

  [[nodiscard]] HWY_INLINE Extent in_leaf(std::size_t lane) const {
    const double* const x = leaves_ + lane / fanout * leaf_doubles + lane % fanout;
    return {x, x, x + 3 * fanout};
  }

  /// The predicate, on the least separation that the bounds allow. For two grains that is their
  /// separation, so the test is exact.
  template <bool BothGrains>
  [[nodiscard]] HWY_INLINE std::size_t touch(Item item, Extent probe, Extent target,
                                             std::size_t lane) const {
    const Doubles d;
    const auto along = [&](std::size_t axis) HWY_ATTR -> Vector {
      const std::size_t row = axis * fanout;
      auto ahead = hn::Load(d, target.low + row + lane) - hn::Set(d, probe.high[row]);
      auto behind = hn::Set(d, probe.low[row]) - hn::Load(d, target.high + row + lane);
      if constexpr (Shifted) {
        const auto offset = hn::Set(d, offsets_[(item & reversed) != 0 ? 1 : 0][axis]);
        ahead = ahead + offset;
        behind = behind - offset;
      }
      return BothGrains ? ahead : hn::Max(hn::Max(ahead, behind), hn::Zero(d));
    };
    const Vector dx = along(0);
    const Vector dy = along(1);
    const Vector dz = along(2);
    const Vector radius = hn::Set(d, *probe.radius);
    const Vector radii = hn::Load(d, target.radius + lane);
    const Vector gap = hn::Set(d, gap_);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, GRAINTOUCH_TOUCHES(dx, dy, dz, radius, radii, gap), bits.data());
    return bits[0];
  }

  const double* leaves_;
  const Node* nodes_;
  double gap_;
  std::array<Vec3, 2> offsets_{};
};

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
