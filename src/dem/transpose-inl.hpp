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

// `gather` fills the lanes from `lane` on with the parts of rows that `row(lane, offset)` gives.
// `add_loads` adds those lanes' results to the loads of their grains, in order.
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

template <class D> HWY_INLINE void add_to(D d, Vec3& first, hn::Vec<D> value) {
  auto* const numbers = reinterpret_cast<double*>(&first);
  hn::Store(hn::Add(hn::Load(d, numbers), value), d, numbers);
}

struct Rows {
  hn::Vec<Wide> a, b, c, e;

  HWY_INLINE Rows(Quad& quad, std::size_t lane)
      : a(hn::Load(Wide(), lanes_of(quad, 0) + lane)),
        b(hn::Load(Wide(), lanes_of(quad, 1) + lane)),
        c(hn::Load(Wide(), lanes_of(quad, 2) + lane)),
        e(hn::Load(Wide(), lanes_of(quad, 3) + lane)) {
    transpose(a, b, c, e);
  }
};

HWY_INLINE void add_loads(Batch& batch, std::size_t lane, const std::int32_t* is,
                          const std::int32_t* js, Load* loads) {
  const Rows force(batch.force, lane), on_i(batch.torque_i, lane), on_j(batch.torque_j, lane);
  alignas(64) static constexpr std::array<double, 8> opposite{-1, -1, -1, 1, -1, -1, -1, 1};
  const auto add_four = [&](std::size_t first, const auto& add) HWY_ATTR {
    const auto add_pair = [&](std::size_t one, auto push, auto turn_i, auto turn_j) HWY_ATTR {
      add(loads[js[one]], hn::Mul(push, hn::Load(Wide(), opposite.data())), turn_j);
      add(loads[is[one]], push, turn_i);
    };
    add_pair(first, force.a, on_i.a, on_j.a);
    add_pair(first + 1, force.b, on_i.b, on_j.b);
    add_pair(first + 2, force.c, on_i.c, on_j.c);
    add_pair(first + 3, force.e, on_i.e, on_j.e);
  };
#if HWY_MAX_BYTES >= 64
  add_four(lane, [](Load& load, auto push, auto turn) HWY_ATTR {
    add_to(Wide(), load.force, hn::ConcatLowerLower(Wide(), turn, push));
  });
  add_four(lane + 4, [](Load& load, auto push, auto turn) HWY_ATTR {
    add_to(Wide(), load.force, hn::ConcatUpperUpper(Wide(), turn, push));
  });
#else
  add_four(lane, [](Load& load, auto push, auto turn) HWY_ATTR {
    add_to(Wide(), load.force, push);
    add_to(Wide(), load.torque, turn);
  });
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

HWY_INLINE void add_loads(Batch& batch, std::size_t lane, const std::int32_t* is,
                          const std::int32_t* js, Load* loads) {
  for (std::size_t one = lane; one < lane + wide; ++one) {
    loads[js[one]].add(-1 * at(batch.force.vector, one), batch.force.scalar[one],
                       at(batch.torque_j.vector, one));
    loads[is[one]].add(at(batch.force.vector, one), batch.force.scalar[one],
                       at(batch.torque_i.vector, one));
  }
}

#endif

} // namespace graintouch::dem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
