// The tiler's sort keys.
#include "search/tiler.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/keys_simd.cpp"
#include <hwy/foreach_target.h>

#include "search/records-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {

KeyBounds bound_keys(std::span<const Key> keys) {
  KeyBounds bounds{keys[0], keys[0]};
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::CappedTag<std::uint16_t, 16> d;
  const std::size_t step = hn::Lanes(d) / 4;
  if (keys.size() >= step) {
    auto low = hn::LoadU(d, keys[keys.size() - step].data());
    auto high = low;
    for (; done + step < keys.size(); done += step) {
      const auto some = hn::LoadU(d, keys[done].data());
      low = hn::Min(low, some);
      high = hn::Max(high, some);
    }
    const hn::Repartition<std::uint64_t, decltype(d)> whole;
    const auto swap_pairs = [&](auto v) HWY_ATTR {
      return hn::BitCast(d, hn::Reverse2(whole, hn::BitCast(whole, v)));
    };
    low = hn::Min(low, swap_pairs(low));
    high = hn::Max(high, swap_pairs(high));
    const hn::CappedTag<std::uint16_t, 4> one;
    std::array<Key, 4> lows;  // NOLINT(*-member-init)
    std::array<Key, 4> highs; // NOLINT(*-member-init)
    hn::StoreU(low, d, lows[0].data());
    hn::StoreU(high, d, highs[0].data());
    hn::StoreU(hn::Min(hn::LoadU(one, lows[0].data()), hn::LoadU(one, lows[step - 1].data())), one,
               bounds.low.data());
    hn::StoreU(hn::Max(hn::LoadU(one, highs[0].data()), hn::LoadU(one, highs[step - 1].data())),
               one, bounds.high.data());
    return bounds;
  }
#endif
  for (; done < keys.size(); ++done) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.low[axis] = std::min(bounds.low[axis], keys[done][axis]);
      bounds.high[axis] = std::max(bounds.high[axis], keys[done][axis]);
    }
  }
  return bounds;
}

void quantize(const double* records, std::span<Key> keys) {
  const auto record = [=](std::size_t row) { return records + std::size_t{4} * keys[row][3]; };
  Bounds bounds = bound_records(keys.size(), record);
  // Halves keep differences finite, and the floor keeps the scale finite.
  double half_extent = 1e-300;
  for (int axis = 0; axis < 3; ++axis) {
    half_extent = std::max(half_extent, bounds.high[axis] / 2 - bounds.low[axis] / 2);
  }
  const double steps = 65535 / half_extent;
  const Record scale{steps, steps, steps, 0};

  const RecordTag d;
  const hn::Rebind<std::int32_t, RecordTag> whole;
  const hn::Rebind<std::uint16_t, RecordTag> narrow;
  const auto half = hn::Set(d, 0.5);
  for (std::size_t field = 0; field < 4; field += hn::Lanes(d)) {
    const auto low = hn::LoadU(d, &bounds.low[field]) * half;
    const auto factor = hn::LoadU(d, &scale[field]);
    for (Key& key : keys) {
      const std::uint16_t grain = key[3];
      const auto scaled = (hn::Load(d, records + std::size_t{4} * grain + field) * half - low) * factor;
      hn::StoreU(hn::DemoteTo(narrow, hn::DemoteTo(whole, scaled)), narrow, &key[field]);
      key[3] = grain;
    }
  }
}

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::search {

HWY_EXPORT(bound_keys);
HWY_EXPORT(quantize);

KeyBounds bound_keys(std::span<const Key> keys) { return HWY_DYNAMIC_DISPATCH(bound_keys)(keys); }

void quantize(const double* records, std::span<Key> keys) {
  HWY_DYNAMIC_DISPATCH(quantize)(records, keys);
}

} // namespace graintouch::search
#endif
