#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/bounds.hpp"

namespace graintouch::search {

constexpr std::size_t samples_per_bucket = 16;
constexpr std::size_t max_parts = 16;

/// One level of cuts: each region is cut into parts across one axis.
template <class Real> struct Level {
  /// Rising, and infinite past the last cut.
  struct alignas(64) Cuts : std::array<Real, max_parts> {};
  struct Region {
    std::uint32_t axis;
    std::uint32_t first_part;
  };
  std::vector<Cuts> cuts;
  std::vector<Region> regions;
  std::size_t most_cuts = 0;
  /// Some cuts are equal, because many grains share that coordinate.
  bool tied = false;
};

/// Replaces each record's region with the part that it is in. `salt` deals out the ties.
template <class Real>
void descend(const Level<Real>& level, std::span<const Record<Real>> records, std::size_t salt,
             std::uint32_t* regions);

/// Deals grains into buckets of neighbours. Its cuts are quantiles of a sample, so the buckets are
/// about equally full however the grains cluster.
template <class Real> class Router {
public:
  /// Plans a bucket for every `samples_per_bucket` records. It reorders them.
  void plan(std::span<Record<Real>> sample, int threads);

  [[nodiscard]] std::size_t buckets() const { return buckets_; }

  /// Gives the bucket of each record. The first is grain `first_grain`.
  void route(std::span<const Record<Real>> records, std::size_t first_grain,
             std::span<std::uint32_t> buckets) const;

private:
  std::vector<Level<Real>> levels_;
  std::size_t buckets_ = 1;
};

} // namespace graintouch::search
