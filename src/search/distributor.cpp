#include "search/distributor.hpp"

#include <cstring>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/shape.hpp"
#include "search/tiler.hpp"

namespace graintouch::search {
namespace {

/// A bucket's records, keys and copy fit in a core's second-level cache.
constexpr std::size_t grains_per_bucket = 4096;

Record record_of(const Vec3& center, double radius) {
  return {center[0], center[1], center[2], radius};
}

/// Reads grains for routing, and returns the largest radius. Throws `Error` for a bad grain.
double load(const Query& query, std::size_t first, std::span<Record> records) {
  // Adding one to an exponent of all ones carries into the sign bit.
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  constexpr std::uint64_t exponent_unit = std::uint64_t{1} << 52;
  std::uint64_t suspect = 0;
  std::uint64_t max_radius = 0;
  const Centers centers = query.centers;
  const Radii radii = query.radii;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const Vec3 center = centers[first + row];
    const double radius = radii[first + row];
    records[row] = record_of(center, radius);
    const auto sum = std::bit_cast<std::uint64_t>(center[0] + center[1] + center[2] + radius);
    suspect |= ((sum & ~sign) + exponent_unit) | std::bit_cast<std::uint64_t>(radius);
    max_radius = std::max(max_radius, std::bit_cast<std::uint64_t>(radius) & ~sign);
  }
  if ((suspect & sign) != 0) {
    query.check_grains(first, first + records.size());
  }
  if (query.lattice.periodic()) {
    const Lattice lattice = query.lattice;
    for (Record& record : records) {
      const Vec3 center{record[0], record[1], record[2]};
      if (!lattice.within_limits(center)) {
        query.check_grains(first, first + records.size());
      }
      const Shift cell = Lattice::cell_at(lattice.fractions(center));
      if (!is_zero(cell)) {
        record = record_of(center - lattice.offset(cell), record[3]);
      }
    }
  }
  return std::bit_cast<double>(max_radius);
}

} // namespace

void Distributor::plan_buckets(const Query& query) {
  const std::size_t buckets = (query.size() + grains_per_bucket / 2) / grains_per_bucket;
  sample_.resize(buckets < 2 ? 0 : buckets * Router::samples_per_bucket);
  try {
    parallel_ranges(query.threads, sample_.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        const std::size_t stride = query.size() / sample_.size();
        const std::size_t grain = row * query.size() / sample_.size() + scramble(row) % stride;
        load(query, grain, {&sample_[row], 1});
      }
    });
  } catch (const Error&) {
    query.check_grains(0, query.size()); // Name the first bad grain, not the sampled one.
    throw;
  }
  router_.plan(sample_, query.threads);
}

void Distributor::count(const Query& query, Chunk& chunk) {
  constexpr std::size_t batch = 256;
  std::array<Record, batch> records; // NOLINT(*-member-init)
  chunk.cursors.assign(router_.buckets(), 0);
  chunk.max_radius = 0;
  for (std::size_t first = chunk.begin; first < chunk.end; first += batch) {
    const std::span loaded(records.data(), std::min(batch, chunk.end - first));
    const std::span buckets(&bucket_of_[first], loaded.size());
    chunk.max_radius = std::max(chunk.max_radius, load(query, first, loaded));
    router_.route(loaded, first, buckets);
    for (const std::uint32_t bucket : buckets) {
      ++chunk.cursors[bucket];
    }
  }
}

void Distributor::lay_out_blocks(Tree& tree) {
  tree.blocks.clear();
  std::uint32_t slot = 0;
  for (std::size_t bucket = 0; bucket < router_.buckets(); ++bucket) {
    const std::uint32_t first = slot;
    for (Chunk& chunk : chunks_) {
      slot += std::exchange(chunk.cursors[bucket], slot);
    }
    for (std::uint32_t start = first; start < slot; start += Tiler::max_grains) {
      Block& block = tree.blocks.emplace_back();
      block.first_leaf = start / fanout;
      block.grains = std::min(slot - start, Tiler::max_grains);
    }
    slot = static_cast<std::uint32_t>(divide_up(slot, fanout) * fanout);
  }
  resize_discarding(tree.leaves, (slot + 2 * fanout) * 4); // Room for the prefetches' addresses.
  resize_discarding(tree.ids, slot + 2 * fanout);
}

template <bool Periodic>
void Distributor::scatter(const Query& query, double reach, Chunk& chunk, Tree& tree) {
  const Query input = query; // A copy stays in registers across the stores.
  double* const records = tree.leaves.data();
  std::uint32_t* const ids = tree.ids.data();
  std::uint32_t* const cursors = chunk.cursors.data();
  const std::uint32_t* const bucket_of = bucket_of_.data();
  Bounds fractions;
  bool any_wrapped = false;
  for (std::size_t grain = chunk.begin, end = chunk.end; grain < end; ++grain) {
    Vec3 center = input.centers[grain];
    double radius = input.radii[grain];
    auto id = static_cast<std::uint32_t>(grain);
    if constexpr (Periodic) {
      Vec3 place = input.lattice.fractions(center);
      if (const Shift cell = Lattice::cell_at(place); !is_zero(cell)) {
        radius += input.lattice.wrapping_error(center, cell, reach);
        center = center - input.lattice.offset(cell);
        place = input.lattice.fractions(center);
        id |= wrapped_flag;
        any_wrapped = true;
      }
      fractions.include({record_of(place, 0), record_of(place, 0)});
    }
    const std::size_t slot = cursors[bucket_of[grain]]++;
    const Record record = record_of(center, radius);
    std::memcpy(records + 4 * slot, record.data(), sizeof record);
    ids[slot] = id;
    __builtin_prefetch(records + 4 * (slot + 4), 1);
    __builtin_prefetch(ids + slot + fanout, 1);
  }
  chunk.fractions = fractions;
  chunk.any_wrapped = any_wrapped;
}

void Distributor::distribute(const Query& query, Tree& tree) {
  plan_buckets(query);
  resize_discarding(bucket_of_, query.size());
  const auto threads = static_cast<std::size_t>(query.threads);
  chunks_.resize(std::clamp<std::size_t>(query.size() / grains_per_bucket, 1, threads));
  for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    chunks_[chunk].begin = chunk * query.size() / chunks_.size();
    chunks_[chunk].end = (chunk + 1) * query.size() / chunks_.size();
  }
  parallel_for(query.threads, chunks_.size(),
               [&](std::size_t chunk, int /*worker*/) { count(query, chunks_[chunk]); });

  lay_out_blocks(tree);
  const double reach =
      2 * std::ranges::max_element(chunks_, {}, &Chunk::max_radius)->max_radius + query.gap;
  parallel_for(query.threads, chunks_.size(), [&](std::size_t chunk, int /*worker*/) {
    if (query.lattice.periodic()) {
      scatter<true>(query, reach, chunks_[chunk], tree);
    } else {
      scatter<false>(query, reach, chunks_[chunk], tree);
    }
  });
  tree.fractions = {};
  tree.any_wrapped = false;
  for (const Chunk& chunk : chunks_) {
    tree.fractions.include(chunk.fractions);
    tree.any_wrapped = tree.any_wrapped || chunk.any_wrapped;
  }
}

} // namespace graintouch::search
