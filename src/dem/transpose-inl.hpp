// Between the grains' rows of four numbers and a batch's lanes.
#if defined(GRAINTOUCH_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAINTOUCH_TRANSPOSE_INL
#undef GRAINTOUCH_TRANSPOSE_INL
#else
#define GRAINTOUCH_TRANSPOSE_INL
#endif

#include <hwy/highway.h>

#include "dem/sweep.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::dem::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<double, 8>;
/// Where vectors hold less than a row, each row is worked on in parts.
using Part = hn::CappedTag<double, 4>;
constexpr std::size_t wide = hn::MaxLanes(Wide());
constexpr std::size_t part = hn::MaxLanes(Part());

HWY_INLINE double* lanes_of(Quad& quad, std::size_t number) {
  return number < 3 ? quad.vector[number].data() : quad.scalar.data();
}

// Both ways, `gather` fills the lanes from `lane` on with the parts of rows that `row(lane,
// offset)` gives, and `scatter` calls `take(lane, offset, part of a row)` for each of them in
// order.
#if HWY_MAX_BYTES >= 32 && HWY_TARGET != HWY_SCALAR

/// Swaps the rows and columns of each square of four by four.
template <class V> HWY_INLINE void transpose(V& a, V& b, V& c, V& e) {
  const V ab_even = hn::InterleaveLower(Wide(), a, b);
  const V ab_odd = hn::InterleaveUpper(Wide(), a, b);
  const V ce_even = hn::InterleaveLower(Wide(), c, e);
  const V ce_odd = hn::InterleaveUpper(Wide(), c, e);
  a = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(ce_even), ab_even);
  b = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(ce_odd), ab_odd);
  c = hn::OddEvenBlocks(ce_even, hn::SwapAdjacentBlocks(ab_even));
  e = hn::OddEvenBlocks(ce_odd, hn::SwapAdjacentBlocks(ab_odd));
}

template <class RowAt> HWY_INLINE void gather(Quad& quad, std::size_t lane, const RowAt& row) {
  const auto rows = [&](std::size_t first) HWY_ATTR {
#if HWY_MAX_BYTES >= 64
    return hn::Combine(Wide(), row(lane + first + 4, 0), row(lane + first, 0));
#else
    return row(lane + first, 0);
#endif
  };
  auto a = rows(0), b = rows(1), c = rows(2), e = rows(3);
  transpose(a, b, c, e);
  hn::Store(a, Wide(), lanes_of(quad, 0) + lane);
  hn::Store(b, Wide(), lanes_of(quad, 1) + lane);
  hn::Store(c, Wide(), lanes_of(quad, 2) + lane);
  hn::Store(e, Wide(), lanes_of(quad, 3) + lane);
}

template <class Take> HWY_INLINE void scatter(Quad& quad, std::size_t lane, const Take& take) {
  const auto column = [&](std::size_t number)
                          HWY_ATTR { return hn::Load(Wide(), lanes_of(quad, number) + lane); };
  auto a = column(0), b = column(1), c = column(2), e = column(3);
  transpose(a, b, c, e);
  const auto take_four = [&](std::size_t first, const auto& half) HWY_ATTR {
    take(lane + first, 0, half(a));
    take(lane + first + 1, 0, half(b));
    take(lane + first + 2, 0, half(c));
    take(lane + first + 3, 0, half(e));
  };
#if HWY_MAX_BYTES >= 64
  take_four(0, [](auto rows) HWY_ATTR { return hn::LowerHalf(Part(), rows); });
  take_four(4, [](auto rows) HWY_ATTR { return hn::UpperHalf(Part(), rows); });
#else
  take_four(0, [](auto rows) HWY_ATTR { return rows; });
#endif
}

#else

template <class RowAt> HWY_INLINE void gather(Quad& quad, std::size_t lane, const RowAt& row) {
  for (std::size_t one = lane; one < lane + wide; ++one) {
    alignas(32) std::array<double, 4> numbers;
    for (std::size_t offset = 0; offset < 4; offset += part) {
      hn::Store(row(one, offset), Part(), &numbers[offset]);
    }
    for (std::size_t number = 0; number < 4; ++number) {
      lanes_of(quad, number)[one] = numbers[number];
    }
  }
}

template <class Take> HWY_INLINE void scatter(Quad& quad, std::size_t lane, const Take& take) {
  for (std::size_t one = lane; one < lane + wide; ++one) {
    alignas(32) const std::array numbers{lanes_of(quad, 0)[one], lanes_of(quad, 1)[one],
                                         lanes_of(quad, 2)[one], lanes_of(quad, 3)[one]};
    for (std::size_t offset = 0; offset < 4; offset += part) {
      take(one, offset, hn::Load(Part(), &numbers[offset]));
    }
  }
}

#endif

} // namespace graintouch::dem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
