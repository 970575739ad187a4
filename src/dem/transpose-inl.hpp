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

/// Parts of rows, one for each of several quads.
template <std::size_t Count> using Parts = std::array<hn::Vec<Part>, Count>;

// `gather` fills the lanes from `lane` on with the parts that `rows(lane, offset)` gives.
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

template <std::size_t Count, class RowsAt>
HWY_INLINE void gather(const std::array<Quad*, Count>& quads, std::size_t lane,
                       const RowsAt& rows) {
  const auto fill = [&](std::size_t first) HWY_ATTR {
#if HWY_MAX_BYTES >= 64
    const Parts<Count> low = rows(lane + first, 0);
    const Parts<Count> high = rows(lane + first + 4, 0);
    std::array<hn::Vec<Wide>, Count> both;
    for (std::size_t quad = 0; quad < Count; ++quad) {
      both[quad] = hn::Combine(Wide(), high[quad], low[quad]);
    }
    return both;
#else
    return rows(lane + first, 0);
#endif
  };
  auto a = fill(0), b = fill(1), c = fill(2), e = fill(3);
#pragma GCC unroll 4
  for (std::size_t quad = 0; quad < Count; ++quad) {
    transpose(a[quad], b[quad], c[quad], e[quad]);
    hn::Store(a[quad], Wide(), lanes_of(*quads[quad], 0) + lane);
    hn::Store(b[quad], Wide(), lanes_of(*quads[quad], 1) + lane);
    hn::Store(c[quad], Wide(), lanes_of(*quads[quad], 2) + lane);
    hn::Store(e[quad], Wide(), lanes_of(*quads[quad], 3) + lane);
  }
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
    const auto add_pair = [&](std::size_t one, const auto& push, const auto& turn_i,
                              const auto& turn_j) HWY_ATTR {
      add(loads[js[one]], hn::Mul(push, hn::Load(Wide(), opposite.data())), turn_j);
      add(loads[is[one]], push, turn_i);
    };
    add_pair(first, force.a, on_i.a, on_j.a);
    add_pair(first + 1, force.b, on_i.b, on_j.b);
    add_pair(first + 2, force.c, on_i.c, on_j.c);
    add_pair(first + 3, force.e, on_i.e, on_j.e);
  };
#if HWY_MAX_BYTES >= 64
  add_four(lane, [](Load& load, const auto& push, const auto& turn) HWY_ATTR {
    add_to(Wide(), load.force, hn::ConcatLowerLower(Wide(), turn, push));
  });
  add_four(lane + 4, [](Load& load, const auto& push, const auto& turn) HWY_ATTR {
    add_to(Wide(), load.force, hn::ConcatUpperUpper(Wide(), turn, push));
  });
#else
  add_four(lane, [](Load& load, const auto& push, const auto& turn) HWY_ATTR {
    add_to(Wide(), load.force, push);
    add_to(Wide(), load.torque, turn);
  });
#endif
}

#else

template <std::size_t Count, class RowsAt>
HWY_INLINE void gather(const std::array<Quad*, Count>& quads, std::size_t lane,
                       const RowsAt& rows) {
  for (std::size_t one = lane; one < lane + wide; ++one) {
    for (std::size_t offset = 0; offset < 4; offset += part) {
      const Parts<Count> parts = rows(one, offset);
      for (std::size_t quad = 0; quad < Count; ++quad) {
        std::array<double, part> numbers;
        hn::StoreU(parts[quad], Part(), numbers.data());
        for (std::size_t number = 0; number < part; ++number) {
          lanes_of(*quads[quad], offset + number)[one] = numbers[number];
        }
      }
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
