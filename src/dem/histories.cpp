#include <numeric>

#include "core/parallel.hpp"
#include "dem/lists.hpp"

namespace graintouch::dem {

Histories histories_of(const std::vector<Block>& blocks, const Physics& physics, int threads) {
  const int width = physics.history.width;
  const auto each_own = [&](const Block& block, const auto& visit) {
    for (const NarrowList* list : {&block.walls, &block.pairs}) {
      for (std::size_t contact = 0; width > 0 && contact < list->keys.size(); ++contact) {
        bool any = false;
        for (int number = 0; number < width; ++number) {
          any |= list->history_at(contact, number, width) != 0;
        }
        if (any && block.owns(list->first[contact])) {
          visit(*list, contact);
        }
      }
    }
  };
  std::vector<std::size_t> starts(blocks.size() + 1);
  parallel_for(threads, blocks.size(), [&](std::size_t number, int /*worker*/) {
    std::size_t count = 0;
    each_own(blocks[number], [&](const NarrowList& /*list*/, std::size_t /*contact*/) { ++count; });
    starts[number + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Histories histories{Array<Row>(starts.back()), Array<double>(starts.back() * width)};
  parallel_for(threads, blocks.size(), [&](std::size_t number, int /*worker*/) {
    std::size_t at = starts[number];
    each_own(blocks[number], [&](const NarrowList& list, std::size_t contact) {
      for (int value = 0; value < width; ++value) {
        histories.values[at * width + value] = list.history_at(contact, value, width);
      }
      histories.rows[at++] = blocks[number].row_of(list, contact);
    });
  });
  return histories;
}

void renumber(Histories& histories, const Array<std::int32_t>& numbers, const Array<Shift>& cells,
              const HistoryLayout& layout, int threads) {
  parallel_ranges(
      threads, histories.rows.size(), 1U << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at) {
          Row& row = histories.rows[at];
          if (row.wall || row.i < 0) {
            row.i = row.i < 0 ? -1 : numbers[row.i];
            continue;
          }
          std::int32_t i = numbers[row.i];
          std::int32_t j = numbers[row.j];
          Shift shift = cells.empty() ? row.image() : row.image() + cells[row.j] - cells[row.i];
          // Rolling and twisting look the same from both grains.
          if (orient(i, j, shift) && layout.sliding >= 0) {
            double* const stretch = &histories.values[at * layout.width + layout.sliding];
            std::transform(stretch, stretch + 3, stretch, std::negate());
          }
          row = row_from(i, j, shift);
        }
      });
}

} // namespace graintouch::dem
