#include "search/sort_contacts.hpp"

#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace graintouch::search {
namespace {

struct PlainRow {
  Pair pair;

  static PlainRow read(const Contacts& from, std::size_t row) { return {from.pairs[row]}; }
  void write(Contacts& to, std::size_t row) const { to.pairs[row] = pair; }
  auto operator<=>(const PlainRow&) const = default;
};

struct ShiftedRow {
  Pair pair;
  Shift shift;

  static ShiftedRow read(const Contacts& from, std::size_t row) {
    return {from.pairs[row], from.shifts[row]};
  }
  void write(Contacts& to, std::size_t row) const {
    to.pairs[row] = pair;
    to.shifts[row] = shift;
  }
  auto operator<=>(const ShiftedRow&) const = default;
};

/// A radix sort of rows whose `i` differ only in their low `i_bits`. Returns where they end up.
template <class Row>
std::span<Row> sort_part(std::span<Row> rows, std::span<Row> spare, int i_bits, int j_bits) {
  if (rows.size() < 128) {
    std::ranges::sort(rows);
    return rows;
  }
  constexpr int digit_bits = 11;
  for (int low = 0; low < i_bits + j_bits; low += digit_bits) {
    const auto digit = [=](const Row& row) {
      const std::uint64_t key = std::uint64_t(row.pair[0]) << j_bits | std::uint64_t(row.pair[1]);
      return key >> low & ((1U << digit_bits) - 1);
    };
    std::array<std::size_t, 1U << digit_bits> starts{};
    for (const Row& row : rows) {
      ++starts[digit(row)];
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    for (const Row& row : rows) {
      spare[starts[digit(row)]++] = row;
    }
    std::swap(rows, spare);
  }
  if constexpr (std::is_same_v<Row, ShiftedRow>) {
    for (auto run = rows.begin(); run != rows.end();) {
      const auto end = std::find_if(run, rows.end(), [&](const Row& r) {
        return r.pair[1] != run->pair[1] || r.pair[0] != run->pair[0];
      });
      std::sort(std::exchange(run, end), end);
    }
  }
  return rows;
}

/// Deals the rows into parts by the high bits of `i`, then sorts each part within the cache.
template <class Row> void sort_rows(Contacts& contacts, std::size_t grains, int threads) {
  const std::size_t count = contacts.pairs.size();
  const auto j_bits = static_cast<int>(std::bit_width(grains));
  const int i_bits = j_bits - std::min({j_bits, 12, static_cast<int>(std::bit_width(count >> 14))});
  const std::size_t parts = (grains >> i_bits) + 1;
  const std::size_t step = std::max<std::size_t>(divide_up(count, threads), 1U << 14);

  std::vector cursors(divide_up(count, step), std::vector<std::size_t>(parts));
  parallel_ranges(threads, count, step, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t>& counts = cursors[begin / step];
    for (std::size_t row = begin; row < end; ++row) {
      ++counts[contacts.pairs[row][0] >> i_bits];
    }
  });
  std::vector<std::size_t> starts(parts + 1);
  for (std::size_t part = 0; part < parts; ++part) {
    starts[part + 1] = starts[part];
    for (std::vector<std::size_t>& counts : cursors) {
      starts[part + 1] += std::exchange(counts[part], starts[part + 1]);
    }
  }
  Array<Row> dealt(count);
  parallel_ranges(threads, count, step, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t>& next = cursors[begin / step];
    for (std::size_t row = begin; row < end; ++row) {
      dealt[next[contacts.pairs[row][0] >> i_bits]++] = Row::read(contacts, row);
    }
  });

  std::vector<Array<Row>> spares(threads);
  parallel_for(threads, parts, [&](std::size_t part, int worker) {
    const std::span rows(dealt.data() + starts[part], starts[part + 1] - starts[part]);
    resize_discarding(spares[worker], rows.size());
    std::size_t at = starts[part];
    for (const Row& row : sort_part<Row>(rows, spares[worker], i_bits, j_bits)) {
      row.write(contacts, at++);
    }
  });
}

} // namespace

void sort_contacts(Contacts& contacts, std::size_t grains, int threads) {
  if (contacts.shifts.empty()) {
    sort_rows<PlainRow>(contacts, grains, threads);
  } else {
    sort_rows<ShiftedRow>(contacts, grains, threads);
  }
}

} // namespace graintouch::search
