// One level of the router, for a batch of grains.
#include "search/dispatch.hpp"
#include "search/router.hpp"
#include "search/shape.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/descend_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <std::size_t Width, bool Tied, class Real>
void count_cuts_below(const Level<Real>& level, std::span<const Record<Real>> records,
                      std::size_t salt, std::uint32_t* HWY_RESTRICT regions) {
  const hn::CappedTag<Real, Width> d;
  const auto* const all_cuts = level.cuts.data();
  const auto* const all_regions = level.regions.data();
  for (std::size_t row = 0; row < records.size(); ++row) {
    const auto region = all_regions[regions[row]];
    const Real* const cuts = all_cuts[regions[row]].data();
    const auto value = hn::Set(d, records[row][region.axis]);
    std::size_t below = 0;
    std::size_t equal = 0;
    for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(d)) {
      below += hn::CountTrue(d, hn::Load(d, cuts + lane) < value);
      equal += hn::CountTrue(d, hn::Load(d, cuts + lane) == value);
    }
    if constexpr (Tied) {
      below += scramble(salt + row) * (equal + 1) >> 32;
    }
    regions[row] = region.first_part + static_cast<std::uint32_t>(below);
  }
}

template <class Real>
void descend(const Level<Real>& level, std::span<const Record<Real>> records, std::size_t salt,
             std::uint32_t* regions) {
  if (level.tied) {
    count_cuts_below<max_parts, true>(level, records, salt, regions);
  } else if (level.most_cuts > max_parts / 2) {
    count_cuts_below<max_parts, false>(level, records, salt, regions);
  } else {
    count_cuts_below<max_parts / 2, false>(level, records, salt, regions);
  }
}

GRAINTOUCH_IN_BOTH_PRECISIONS(descend)

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::search {

HWY_EXPORT(descend_functions);

template <class Real>
void descend(const Level<Real>& level, std::span<const Record<Real>> records, std::size_t salt,
             std::uint32_t* regions) {
  GRAINTOUCH_DISPATCH(descend, Real)(level, records, salt, regions);
}

template decltype(descend<float>) descend<float>;
template decltype(descend<double>) descend<double>;

} // namespace graintouch::search
#endif
