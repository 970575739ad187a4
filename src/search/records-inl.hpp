// Vector code for whole records, compiled once for each instruction set.
#if defined(GRAINTOUCH_RECORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAINTOUCH_RECORDS_INL
#undef GRAINTOUCH_RECORDS_INL
#else
#define GRAINTOUCH_RECORDS_INL
#endif

#include <hwy/highway.h>

#include "search/tree.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using RecordTag = hn::CappedTag<double, 4>;

/// The bounds of `count` records, where `record(k)` points to one.
template <class Locate> HWY_INLINE Bounds bound_records(std::size_t count, const Locate& record) {
  const RecordTag d;
  Bounds bounds;
  for (std::size_t field = 0; field < 4; field += hn::Lanes(d)) {
    auto low = hn::Load(d, record(count - 1) + field);
    auto high = low;
    for (std::size_t row = 0; row + 1 < count; row += 2) {
      const auto one = hn::Load(d, record(row) + field);
      const auto other = hn::Load(d, record(row + 1) + field);
      low = hn::Min(low, hn::Min(one, other));
      high = hn::Max(high, hn::Max(one, other));
    }
    hn::StoreU(low, d, &bounds.low[field]);
    hn::StoreU(high, d, &bounds.high[field]);
  }
  return bounds;
}

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
