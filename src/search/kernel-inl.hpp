// The scan's vector test, compiled once for each instruction set.
#if defined(GRAINTOUCH_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAINTOUCH_KERNEL_INL
#undef GRAINTOUCH_KERNEL_INL
#else
#define GRAINTOUCH_KERNEL_INL
#endif

#include <utility>

#include <hwy/highway.h>

#include "search/scan.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Tries one lane of a node or leaf against all lanes of another.
template <class Real, bool Shifted> class Kernel {
  static constexpr bool floats = std::is_same_v<Real, float>;

  /// Where a lane's values are: x, with y and z a `width` apart.
  template <bool InLeaf> struct Extent {
    static constexpr std::size_t width = InLeaf ? leaf_width : node_width;
    const Real* x;

    [[nodiscard]] const Real* low(std::size_t axis) const { return x + axis * width; }
    [[nodiscard]] const Real* high(std::size_t axis) const { return low(InLeaf ? axis : axis + 3); }
    [[nodiscard]] const Real* radius() const { return low(InLeaf ? 3 : 6); }
  };

public:
  HWY_INLINE explicit Kernel(const ScanJob& job)
      : leaves_(as<Real>(job.tree->leaf_bytes)), nodes_(as<Real>(job.tree->node_bytes)),
        gap_(Real(job.gap)) {
    const Vec3 offset = Shifted ? *job.offset : Vec3{};
    for (int axis = 0; axis < 3; ++axis) {
      offsets_[0][axis] = Real(offset[axis]);
      offsets_[1][axis] = -Real(offset[axis]);
    }
    twice_sure_depth_ =
        Real(2 * job.tree->precision.sure_depth(job.tree->blocks[job.block].bounds, offset));
  }

  /// The predicate, on the least separation that the bounds allow. For two grains that is their
  /// separation. If `reversed` is 1, the probe is the partner's and the target is the block's.
  /// It writes a bit for each lane from `first_lane` on to `touching`, and for two float grains,
  /// to `sure` as well if rounding cannot have made the difference.
  template <bool ProbeInLeaf, bool TargetIsLeaf>
  HWY_INLINE void test(std::size_t probe_lane, std::size_t child, std::size_t reversed,
                       std::uint8_t* touching, std::uint8_t* sure = nullptr,
                       std::size_t first_lane = 0) const {
    using Target = Extent<TargetIsLeaf>;
    const hn::CappedTag<Real, Target::width> d;
    constexpr std::size_t step = hn::MaxLanes(decltype(d)());
    const auto probe = locate<ProbeInLeaf>(probe_lane / Extent<ProbeInLeaf>::width,
                                           probe_lane % Extent<ProbeInLeaf>::width);
    std::uint32_t touching_bits = 0;
    std::uint32_t sure_bits = 0;
#pragma GCC unroll 16
    for (std::size_t lane = first_lane / step * step; lane < Target::width; lane += step) {
      const Target target = locate<TargetIsLeaf>(child, lane);
      const auto along = [&](std::size_t axis) HWY_ATTR {
        const auto low = hn::Load(d, target.low(axis));
        const auto probe_low = hn::Set(d, *probe.low(axis));
        const auto probe_high = hn::Set(d, *probe.high(axis));
        const auto offset = hn::Set(d, offsets_[reversed][axis]);
        if constexpr (TargetIsLeaf && ProbeInLeaf) {
          return Shifted ? low - probe_low + offset : low - probe_low;
        } else if constexpr (TargetIsLeaf && !Shifted) {
          return low - hn::Min(hn::Max(low, probe_low), probe_high);
        } else {
          const auto ahead = low - probe_high;
          const auto behind = probe_low - hn::Load(d, target.high(axis));
          return hn::Max(Shifted ? hn::Max(ahead + offset, behind - offset)
                                 : hn::Max(ahead, behind),
                         hn::Zero(d));
        }
      };
      const auto dx = along(0);
      const auto dy = along(1);
      const auto dz = along(2);
      const auto radius = hn::Set(d, *probe.radius());
      const auto radii = hn::Load(d, target.radius());
      if constexpr (floats) {
        const auto squared = dx * dx + dy * dy + dz * dz;
        const auto reach = radius + radii;
        touching_bits |= bits(d, squared < reach * reach) << lane % 8;
        if constexpr (ProbeInLeaf && TargetIsLeaf) {
          sure_bits |= bits(d, squared < reach * (reach - hn::Set(d, twice_sure_depth_)))
                       << lane % 8;
        }
      } else {
        const auto gap = hn::Set(d, gap_);
        touching_bits |= bits(d, GRAINTOUCH_TOUCHES(dx, dy, dz, radius, radii, gap)) << lane % 8;
        sure_bits = touching_bits;
      }
      if ((lane + step) % 8 == 0) {
        store<step>(std::exchange(touching_bits, 0), lane / 8, first_lane, touching);
        if constexpr (ProbeInLeaf && TargetIsLeaf) {
          store<step>(std::exchange(sure_bits, 0), lane / 8, first_lane, sure);
        }
      }
    }
  }

private:
  template <bool InLeaf>
  [[nodiscard]] HWY_INLINE Extent<InLeaf> locate(std::size_t index, std::size_t lane) const {
    constexpr std::size_t values =
        (InLeaf ? sizeof(Leaf<Real>) : sizeof(Node<Real>)) / sizeof(Real);
    return {(InLeaf ? leaves_ : nodes_) + index * values + lane};
  }

  template <class Tag> static HWY_INLINE std::uint32_t bits(Tag d, hn::Mask<Tag> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(d, mask, bytes.data());
    return hn::MaxLanes(Tag()) > 8 ? bytes[0] | std::uint32_t{bytes[1]} << 8 : bytes[0];
  }

  /// Stores the whole bytes that the latest vectors filled.
  template <std::size_t Step>
  static HWY_INLINE void store(std::uint32_t bits, std::size_t byte, std::size_t first_lane,
                               std::uint8_t* bytes) {
    bits &= first_lane > 8 * byte ? ~0U << (first_lane - 8 * byte) : ~0U;
    bytes[byte] = static_cast<std::uint8_t>(bits);
    if constexpr (Step > 8) {
      bytes[byte + 1] = static_cast<std::uint8_t>(bits >> 8);
    }
  }

  const Real* leaves_;
  const Real* nodes_;
  Real gap_;
  Real twice_sure_depth_;
  std::array<std::array<Real, 3>, 2> offsets_{};
};

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
