#pragma once

#include <span>
#include <vector>

#include "search/query.hpp"

namespace graintouch::search {

/// Deals grains into buckets of neighbours. Its cuts are quantiles of a sample, so the buckets are
/// about equally full however the grains cluster.
class Router {
public:
  static constexpr std::size_t samples_per_bucket = 16;
  static constexpr std::size_t max_parts = 16;

  /// One region's cuts across one axis.
  struct alignas(64) Split {
    /// Rising, and infinite past the last cut.
    std::array<double, max_parts> cuts;
    std::uint32_t axis;
    std::uint32_t first_part;
    /// Some cuts are equal, because many grains share that coordinate.
    bool tied;
  };

  /// Plans a bucket for every `samples_per_bucket` records. It reorders them.
  void plan(std::vector<Record>& sample, int threads);

  [[nodiscard]] std::size_t buckets() const { return buckets_; }

  /// Gives the bucket of each record. The first is grain `first_grain`.
  void route(std::span<const Record> records, std::size_t first_grain,
             std::span<std::uint32_t> buckets) const;

private:
  std::vector<std::vector<Split>> levels_;
  std::size_t buckets_ = 1;
};

/// Replaces each record's entry in `regions`, an index into `splits`, with the part that it is in.
void descend(const Router::Split* splits, std::span<const Record> records, std::size_t salt,
             std::uint32_t* regions);

} // namespace graintouch::search
