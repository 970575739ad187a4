#include "search/distributor.hpp"

#include <bit>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/images.hpp"
#include "search/tiler.hpp"

namespace graintouch::search {
namespace {

/// A bucket and its sorted copy fit in a core's second-level cache. Small inputs get smaller
/// buckets, so that every thread has some.
constexpr std::size_t least_bucket = 2048;
constexpr std::size_t largest_bucket = 8192;

template <class Real>
Record<Real> stored(const Precision& precision, const Vec3& center, double radius) {
  if constexpr (std::is_same_v<Real, float>) {
    const Vec3 place = precision.scale * (center - precision.origin);
    return {float(place[0]), float(place[1]), float(place[2]), float(precision.scale * radius)};
  } else {
    return record_of(center, radius);
  }
}

/// Whether any value is NaN or larger than `limit`, or any radius has its sign set. It compares
/// bits, which the compiler vectorizes.
template <class Real> bool any_unusual(std::span<const Record<Real>> records, Real limit) {
  using Bits = std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, std::uint64_t>;
  constexpr Bits magnitude = ~Bits{0} >> 1;
  std::array<Bits, 4> too_large{};
  std::array<Bits, 4> signs{};
  for (const Record<Real>& record : records) {
    for (int field = 0; field < 4; ++field) {
      const auto bits = std::bit_cast<Bits>(record[field]);
      too_large[field] |= std::bit_cast<Bits>(limit) - (bits & magnitude);
      signs[field] |= bits;
    }
  }
  return (too_large[0] | too_large[1] | too_large[2] | too_large[3] | signs[3]) > magnitude;
}

/// Reads grains for routing, and throws `Error` for a bad one. In a periodic box, it returns the
/// largest radius.
template <class Real>
double load(const Query& query, const Precision precision, std::size_t first,
            std::span<Record<Real>> records) {
  const Centers centers = query.centers;
  const Radii radii = query.radii;
  double max_radius = 0;
  if (query.lattice.periodic()) {
    const Lattice lattice = query.lattice;
    for (std::size_t row = 0; row < records.size(); ++row) {
      Vec3 center = centers[first + row];
      if (!lattice.within_limits(center)) {
        query.check_grains(first, first + records.size());
      }
      if (const Shift cell = Lattice::cell_at(lattice.fractions(center)); !is_zero(cell)) {
        center = center - lattice.offset(cell);
      }
      records[row] = stored<Real>(precision, center, radii[first + row]);
      max_radius = std::max(max_radius, radii[first + row]);
    }
  } else {
#ifndef __clang__ // GCC would vectorize across the strided grains, which is slower.
#pragma omp simd simdlen(1)
#endif
    for (std::size_t row = 0; row < records.size(); ++row) {
      records[row] = stored<Real>(precision, centers[first + row], radii[first + row]);
    }
  }
  constexpr bool floats = std::is_same_v<Real, float>;
  if (any_unusual<Real>(records, floats ? Precision::largest : std::numeric_limits<Real>::max())) {
    query.check_grains(first, first + records.size());
    if (floats) {
      throw TooCoarse();
    }
  }
  return max_radius;
}

} // namespace

template <class Real>
void Distributor<Real>::plan_buckets(const Query& query, const Precision& precision) {
  const std::size_t grains_per_bucket = std::clamp(query.size() / 64, least_bucket, largest_bucket);
  const std::size_t buckets = (query.size() + grains_per_bucket / 2) / grains_per_bucket;
  sample_.resize(buckets < 2 ? 0 : buckets * samples_per_bucket);
  try {
    parallel_ranges(query.threads, sample_.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        load<Real>(query, precision, query.sampled_grain(row, sample_.size()), {&sample_[row], 1});
      }
    });
  } catch (const Error&) {
    query.check_grains(0, query.size()); // Name the first bad grain, not the sampled one.
    throw;
  }
  router_.plan(sample_, query.threads);
}

template <class Real>
void Distributor<Real>::count(const Query& query, const Precision& precision, Chunk& chunk) {
  constexpr std::size_t batch = 256;
  std::array<Record<Real>, batch> records;
  chunk.cursors.assign(router_.buckets(), 0);
  chunk.max_radius = 0;
  for (std::size_t first = chunk.begin; first < chunk.end; first += batch) {
    const std::span loaded(records.data(), std::min(batch, chunk.end - first));
    const std::span buckets(&bucket_of_[first], loaded.size());
    chunk.max_radius = std::max(chunk.max_radius, load(query, precision, first, loaded));
    router_.route(loaded, first, buckets);
    for (const std::uint32_t bucket : buckets) {
      ++chunk.cursors[bucket];
    }
  }
}

template <class Real> void Distributor<Real>::lay_out_blocks(Tree& tree) {
  tree.blocks.clear();
  std::uint32_t slot = 0;
  for (std::size_t bucket = 0; bucket < router_.buckets(); ++bucket) {
    const std::uint32_t first = slot;
    for (Chunk& chunk : chunks_) {
      slot += std::exchange(chunk.cursors[bucket], slot);
    }
    for (std::uint32_t start = first; start < slot; start += max_block_grains) {
      Block& block = tree.blocks.emplace_back();
      block.first_leaf = start / leaf_width;
      block.grains = std::min(slot - start, max_block_grains);
    }
    slot = static_cast<std::uint32_t>(divide_up(slot, leaf_width) * leaf_width);
  }
  const std::size_t slots = slot + leaf_width; // Room for the prefetches' addresses.
  resize_discarding(tree.leaf_bytes, slots * sizeof(Record<Real>));
  resize_discarding(tree.ids, slots);
}

template <class Real>
template <bool Periodic>
void Distributor<Real>::scatter(const Query& query, double reach, Chunk& chunk, Tree& tree) {
  const Query input = query; // Copies stay in registers across the stores.
  const Precision precision = tree.precision;
  auto* const records = as<Record<Real>>(tree.leaf_bytes);
  std::uint32_t* const ids = tree.ids.data();
  std::uint32_t* const cursors = chunk.cursors.data();
  const std::uint32_t* const bucket_of = bucket_of_.data();
  const std::uint32_t flag = !precision.floats || query.with_shifts ? wrapped_flag : 0;
  Bounds<double> fractions;
  double max_error = 0;
  std::uint32_t all_ids = 0;
  for (std::size_t grain = chunk.begin, end = chunk.end; grain < end; ++grain) {
    Vec3 center = input.centers[grain];
    double radius = input.radii[grain];
    auto id = static_cast<std::uint32_t>(grain);
    if constexpr (Periodic) {
      Vec3 place = input.lattice.fractions(center);
      const Shift cell = Lattice::cell_at(place);
      if (precision.floats || !is_zero(cell)) {
        const double error = input.lattice.wrapping_error(center, cell, reach);
        radius += error;
        max_error = std::max(max_error, error);
      }
      if (!is_zero(cell)) {
        center = center - input.lattice.offset(cell);
        place = input.lattice.fractions(center);
        id |= flag;
      }
      fractions.include(record_of(place, 0));
      all_ids |= id;
    }
    const std::size_t slot = cursors[bucket_of[grain]]++;
    records[slot] = stored<Real>(precision, center, radius);
    ids[slot] = id;
    __builtin_prefetch(records + slot + 4, 1);
    __builtin_prefetch(ids + slot + 8, 1);
  }
  chunk.fractions = fractions;
  chunk.max_wrapping_error = max_error;
  chunk.any_flagged = (all_ids & wrapped_flag) != 0;
}

template <class Real> void Distributor<Real>::distribute(const Query& query, Tree& tree) {
  Precision& precision = tree.precision;
  plan_buckets(query, precision);
  resize_discarding(bucket_of_, query.size());
  const auto threads = static_cast<std::size_t>(query.threads);
  chunks_.resize(std::clamp<std::size_t>(query.size() / least_bucket, 1, threads));
  for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    chunks_[chunk].begin = chunk * query.size() / chunks_.size();
    chunks_[chunk].end = (chunk + 1) * query.size() / chunks_.size();
  }
  parallel_for(query.threads, chunks_.size(),
               [&](std::size_t chunk, int /*worker*/) { count(query, precision, chunks_[chunk]); });

  lay_out_blocks(tree);
  const double reach =
      2 * std::ranges::max_element(chunks_, {}, &Chunk::max_radius)->max_radius + query.gap;
  check_image_count(query, reach);
  parallel_for(query.threads, chunks_.size(), [&](std::size_t chunk, int /*worker*/) {
    if (query.lattice.periodic()) {
      scatter<true>(query, reach, chunks_[chunk], tree);
    } else {
      scatter<false>(query, reach, chunks_[chunk], tree);
    }
  });
  tree.fractions = {};
  tree.any_flagged = false;
  for (const Chunk& chunk : chunks_) {
    tree.fractions.include(chunk.fractions);
    tree.any_flagged = tree.any_flagged || chunk.any_flagged;
    precision.wrapping_pad =
        std::max(precision.wrapping_pad, chunk.max_wrapping_error * precision.scale);
  }
}

template class Distributor<float>;
template class Distributor<double>;

} // namespace graintouch::search
