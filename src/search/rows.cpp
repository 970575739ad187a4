#include "search/rows.hpp"

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/sort_contacts.hpp"

namespace graintouch::search {

std::size_t bytes_per_row(const Query& query, Outputs outputs) {
  const std::size_t bytes =
      sizeof(Pair) + (query.with_shifts || outputs.shifts ? sizeof(Shift) : 0);
  return bytes + (outputs.sorted ? bytes : 0) + (outputs.overlaps ? sizeof(double) : 0);
}

void finish_rows(const Query& query, std::size_t grains, Outputs outputs, Contacts& found) {
  found.overlaps.clear();
  if (outputs.sorted) {
    sort_contacts(found, grains, query.threads);
  }
  if (outputs.overlaps) {
    measure_overlaps(query, found, found.overlaps);
  }
  if (!outputs.shifts) {
    found.shifts.clear();
  } else if (!query.with_shifts) {
    found.shifts.assign(found.pairs.size(), Shift{});
  }
}

void measure_overlaps(const Query& query, const Contacts& contacts, Array<double>& overlaps) {
  resize_discarding(overlaps, contacts.pairs.size());
  parallel_ranges(query.threads, contacts.pairs.size(), 8192, [&](auto begin, auto end) {
    const Query input = query;
    for (std::size_t row = begin; row < end; ++row) {
      for (const std::int32_t grain : contacts.pairs[std::min(row + 32, end - 1)]) {
        input.prefetch(grain);
      }
      const auto [i, j] = contacts.pairs[row];
      const bool shifted = !contacts.shifts.empty() && !is_zero(contacts.shifts[row]);
      const Vec3 offset = shifted ? input.lattice.offset(contacts.shifts[row]) : Vec3{};
      overlaps[row] = overlap(separation(input.centers[i], input.centers[j], offset),
                              input.radii[i], input.radii[j]);
    }
  });
}

} // namespace graintouch::search
