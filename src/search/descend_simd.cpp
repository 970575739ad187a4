// One level of the router, for a batch of grains.
#include "search/router.hpp"
#include "search/shape.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/descend_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void descend(const Router::Split* splits, std::span<const Record> records, std::size_t salt,
             std::uint32_t* HWY_RESTRICT regions) {
  const hn::CappedTag<double, Router::max_parts> d;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const Router::Split& split = splits[regions[row]];
    const double value = records[row][split.axis];
    std::size_t part = 0;
    for (std::size_t lane = 0; lane < Router::max_parts; lane += hn::Lanes(d)) {
      part += hn::CountTrue(d, hn::Load(d, &split.cuts[lane]) < hn::Set(d, value));
    }
    if (HWY_UNLIKELY(split.tied)) {
      std::uint64_t choices = 1;
      while (split.cuts[part + choices - 1] == value) {
        ++choices;
      }
      part += scramble(salt + row) * choices >> 32;
    }
    regions[row] = split.first_part + static_cast<std::uint32_t>(part);
  }
}

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::search {

HWY_EXPORT(descend);

void descend(const Router::Split* splits, std::span<const Record> records, std::size_t salt,
             std::uint32_t* regions) {
  HWY_DYNAMIC_DISPATCH(descend)(splits, records, salt, regions);
}

} // namespace graintouch::search
#endif
