#include "search/searcher.hpp"

#include <atomic>
#include <numeric>

#include <fmt/core.h>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/images.hpp"

namespace graintouch::search {
namespace {

/// Room for this many contacts a grain is reserved, but only the pages that get rows are touched.
constexpr std::size_t usual_rows_per_grain = 16;

} // namespace

/// Runs `search` on a float tree if that serves, and otherwise on a double tree.
template <class Search> auto Searcher::with_tree(const Query& query, const Search& search) {
  workers_.resize(static_cast<std::size_t>(query.threads));
  const auto reach = [&] { return reach_of(query, tree_, tree_.block_heap[1]); };
  tree_.precision = Precision::choose(query);
  if (tree_.precision.floats) {
    try {
      float_builder_.build(query, tree_);
      if (count_images(query.lattice, reach()) > max_float_images) {
        throw TooCoarse();
      }
      return search();
    } catch (const TooCoarse&) {
      tree_.precision = {};
    }
  }
  double_builder_.build(query, tree_);
  check_image_count(query, reach());
  return search();
}

bool Searcher::collect_in_one_pass(const Query& query, Contacts& result) {
  try {
    output_.collect(query.threads, tree_.blocks.size(), result,
                    [&](std::size_t block, int worker, auto& batch) {
                      workers_[worker].find(
                          query, tree_, std::uint32_t(block),
                          [&](auto pairs, auto shifts) { batch.append(pairs, shifts); });
                    });
  } catch (const OrderedOutput::Overflow&) {
    return false;
  }
  return true;
}

/// Counts each block's contacts. Once they cannot fit, it stops and throws with their number.
std::vector<std::uint64_t> Searcher::count_blocks(const Query& query, std::uint64_t max_rows,
                                                  std::size_t bytes_per_row) {
  const std::size_t blocks = tree_.blocks.size();
  // Striding by the golden ratio makes the first blocks a fair sample of them all.
  auto stride = static_cast<std::size_t>(0.618 * static_cast<double>(blocks));
  while (blocks > 1 && std::gcd(stride, blocks) != 1) {
    ++stride;
  }
  std::vector<std::uint64_t> counts(blocks);
  std::atomic<std::uint64_t> tested = 0;
  std::atomic<std::size_t> counted = 0;
  parallel_for(query.threads, blocks, [&](std::size_t turn, int worker) {
    if (tested <= max_rows) {
      const std::size_t block = turn * stride % blocks;
      const BlockSearch::Count count = workers_[worker].count(query, tree_, std::uint32_t(block));
      counts[block] = count.contacts;
      tested += count.tested;
      ++counted;
    }
  });
  const std::uint64_t total = std::reduce(counts.begin(), counts.end());
  if (total > max_rows) {
    const double rows = double(total) * double(blocks) / double(counted);
    const auto row_bytes = static_cast<double>(bytes_per_row);
    throw ResultTooLarge(fmt::format(
        "{} contacts need {} of memory, and {} is free. Check that the sizes and the gap are in "
        "the unit of the centres",
        counted == blocks ? fmt::format("{}", total) : fmt::format("about {:.2g}", rows),
        format_bytes(rows * row_bytes), format_bytes(double(max_rows) * row_bytes)));
  }
  return counts;
}

void Searcher::collect(const Query& query, std::size_t bytes_per_row, Contacts& result) {
  const bool with_shifts = query.with_shifts;
  const auto rows_that_fit = [&] { return available_memory() / 10 * 9 / bytes_per_row; };

  std::size_t room = usual_rows_per_grain * query.size() + 1024;
  if (room <= result.pairs.capacity() && (!with_shifts || room <= result.shifts.capacity())) {
    room = with_shifts ? std::min(result.pairs.capacity(), result.shifts.capacity())
                       : result.pairs.capacity();
  } else if (room * bytes_per_row > always_affordable) {
    result = {};
    room = std::min(room, rows_that_fit());
  }
  resize_rows(result, room, with_shifts);
  if (collect_in_one_pass(query, result)) {
    return;
  }

  // A crowded result is counted first, so that it is refused before it takes any memory.
  result = {};
  std::vector<std::uint64_t> starts = count_blocks(query, rows_that_fit(), bytes_per_row);
  const std::uint64_t rows = std::reduce(starts.begin(), starts.end());
  // With room to spare, a repeat takes one pass.
  resize_rows(result, rows + rows / 16, with_shifts);
  resize_rows(result, rows, with_shifts);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});
  parallel_for(query.threads, tree_.blocks.size(), [&](std::size_t block, int worker) {
    std::size_t row = starts[block];
    workers_[worker].find(query, tree_, std::uint32_t(block), [&](auto pairs, auto shifts) {
      write_rows(result, row, pairs, shifts);
      row += pairs.size();
    });
  });
}

void Searcher::find(const Query& query, std::size_t bytes_per_row, Contacts& result) {
  with_tree(query, [&] { collect(query, bytes_per_row, result); });
}

void Searcher::index(const Query& query) {
  with_tree(query, [] {});
}

Array<std::int32_t> Searcher::order(std::size_t grains) const {
  Array<std::int32_t> order;
  order.reserve(grains);
  for (std::size_t number = 0; grains > 0 && number < tree_.blocks.size(); ++number) {
    const Block& block = tree_.blocks[number];
    for (const std::uint32_t id :
         std::span(tree_.ids).subspan(block.first_leaf * leaf_width, block.grains)) {
      order.push_back(static_cast<std::int32_t>(id & ~wrapped_flag));
    }
  }
  return order;
}

std::uint64_t Searcher::count(const Query& query) {
  const auto counts = with_tree(
      query, [&] { return count_blocks(query, std::numeric_limits<std::uint64_t>::max(), 0); });
  return std::reduce(counts.begin(), counts.end());
}

} // namespace graintouch::search
