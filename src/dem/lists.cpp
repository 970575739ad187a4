#include "dem/lists.hpp"

#include <numeric>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "dem/surroundings.hpp"

namespace graintouch::dem {
namespace {

/// Smaller blocks would spend more on waiting than threads gain. Larger ones would need much room
/// for pruning.
constexpr std::size_t min_block = 512;
constexpr std::size_t max_block = 1U << 17;
constexpr std::size_t ahead = 96;

double& history_at(Array<Lanes>& history, int width, std::size_t contact, int number) {
  return history[contact / batch_size * width + number][contact % batch_size];
}

double history_at(const Array<Lanes>& history, int width, std::size_t contact, int number) {
  return history[contact / batch_size * width + number][contact % batch_size];
}

Row row_from(std::int32_t i, std::int32_t j, const Shift& shift) {
  return {i, j, {std::int8_t(shift[0]), std::int8_t(shift[1]), std::int8_t(shift[2])}, false};
}

std::uint32_t wall_key(const Block& block, const Physics& physics, std::int32_t grain, int wall) {
  return static_cast<std::uint32_t>((grain - block.begin) * physics.walls.size() + wall);
}

/// Where each grain's pairs start.
Array<std::size_t> starts_of(const Contacts& nearby, std::size_t grains) {
  Array<std::size_t> starts(grains + 1, 0);
  for (const Pair& pair : nearby.pairs) {
    ++starts[pair[0] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

/// Each thread gets as many blocks, and as much work in them.
std::vector<Block> cut(const Array<std::size_t>& starts, std::size_t threads) {
  const std::size_t grains = starts.size() - 1;
  threads = std::clamp<std::size_t>(grains / min_block, 1, threads);
  std::vector<Block> blocks(divide_up(std::max<std::size_t>(grains, 1), max_block * threads) *
                            threads);
  const std::size_t work = starts.back() + 2 * grains;
  std::size_t grain = 0;
  for (std::size_t number = 1; Block& block : blocks) {
    block.begin = static_cast<std::int32_t>(grain);
    while (grain < grains && (starts[grain] + 2 * grain) * blocks.size() < work * number) {
      ++grain;
    }
    block.end = static_cast<std::int32_t>(grain);
    ++number;
  }
  return blocks;
}

class BlockMaker {
public:
  BlockMaker(const Contacts& nearby, const Histories& histories, const Physics& physics,
             int threads, Grains& grains)
      : nearby_(nearby), histories_(histories), physics_(physics), threads_(threads),
        grains_(grains), starts_(starts_of(nearby, grains.size())), blocks_(cut(starts_, threads)),
        incoming_(blocks_.size()) {}

  std::vector<Block> make() {
    match_histories();
    find_crossings();
    place_copies();
    parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
      list_pairs(blocks_[number], incoming_[number]);
      list_walls(blocks_[number]);
    });
    return std::move(blocks_);
  }

private:
  [[nodiscard]] Shift shift_at(std::size_t pair) const {
    return nearby_.shifts.empty() ? Shift{} : nearby_.shifts[pair];
  }

  void match_histories() {
    history_of_.assign(nearby_.pairs.size(), none);
    parallel_ranges(threads_, histories_.rows.size(), 1U << 14, [&](auto begin, auto end) {
      for (std::size_t at = begin; at < end; ++at) {
        const Row& row = histories_.rows[at];
        if (row.wall || row.i < 0) {
          continue;
        }
        const Pair* const pairs = nearby_.pairs.data();
        const Pair* const last = pairs + starts_[row.i + 1];
        for (const Pair *pair =
                 std::lower_bound(pairs + starts_[row.i], last, row.j,
                                  [](const Pair& one, auto j) { return one[1] < j; });
             pair != last && (*pair)[1] == row.j; ++pair) {
          if (is_zero(shift_at(pair - pairs) - row.image())) {
            history_of_[pair - pairs] = at;
          }
        }
      }
    });
    for (std::size_t at = 0; at < histories_.rows.size(); ++at) {
      if (const Row& row = histories_.rows[at]; row.wall && row.i >= 0) {
        at_walls_.emplace_back(Pair{row.i, row.j}, at);
      }
    }
    std::ranges::sort(at_walls_);
  }

  void find_crossings() {
    for (Block& block : blocks_) {
      for (std::size_t pair = starts_[block.begin]; pair < starts_[block.end]; ++pair) {
        if (const auto [i, j] = nearby_.pairs[pair]; j >= block.end) {
          const auto other = std::ranges::upper_bound(blocks_, j, {}, &Block::end);
          incoming_[other - blocks_.begin()].push_back(pair);
          other->copied.push_back(i);
          block.copied.push_back(j);
        }
      }
    }
  }

  void place_copies() {
    parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
      Array<std::int32_t>& copied = blocks_[number].copied;
      std::ranges::sort(copied);
      copied.erase(std::unique(copied.begin(), copied.end()), copied.end());
    });
    std::size_t bodies = grains_.size();
    for (Block& block : blocks_) {
      block.first_idle = static_cast<std::int32_t>(bodies);
      bodies += 2 + block.copied.size();
    }
    grains_.bodies.reserve(bodies);
    grains_.bodies.resize(bodies);
    if (bodies > grains_.loads.capacity()) {
      grains_.loads = {};
      grains_.loads.reserve(bodies + bodies / 32);
    }
    grains_.loads.resize(std::min(grains_.loads.size(), grains_.size()));
    grains_.loads.resize(bodies, Load{});
    for (const Block& block : blocks_) {
      grains_.bodies[block.first_idle] = {{0, 0, 0}, 1, {}, 1, {}, 1};
      grains_.bodies[block.first_idle + 1] = {{1e30, 0, 0}, 1, {}, 1, {}, 1};
    }
  }

  void keep_history(NarrowList& list, std::uint32_t key, std::size_t history) const {
    const int width = physics_.history.width;
    const std::size_t contact = list.keys.size();
    list.keys.push_back(key);
    list.history.resize((contact / batch_size + 1) * width);
    for (int number = 0; number < width; ++number) {
      history_at(list.history, width, contact, number) =
          histories_.values[history * width + number];
    }
  }

  void list_pairs(Block& block, const std::vector<std::size_t>& incoming) const {
    const auto body_of = [&](std::int32_t grain) {
      return block.owns(grain)
                 ? grain
                 : block.first_copy() +
                       static_cast<std::int32_t>(std::ranges::lower_bound(block.copied, grain) -
                                                 block.copied.begin());
    };
    block.own_pairs = starts_[block.end] - starts_[block.begin];
    const std::size_t count = incoming.size() + block.own_pairs;
    block.wide.reserve(count);
    block.pairs.keys.reserve(count);
    block.pairs.history.reserve(divide_up(count, batch_size) * physics_.history.width);
    const bool any_fixed = std::ranges::any_of(physics_.model.materials, &Material::fixed);
    const auto add = [&](std::size_t pair) {
      const auto [i, j] = nearby_.pairs[pair];
      if (any_fixed && grains_.bodies[i].mobility + grains_.bodies[j].mobility == 0) {
        return;
      }
      if (history_of_[pair] != none) {
        keep_history(block.pairs, block.wide.size(), history_of_[pair]);
      }
      block.wide.push_back(row_from(body_of(i), body_of(j), shift_at(pair)));
    };
    std::ranges::for_each(incoming, add);
    for (std::size_t pair = starts_[block.begin]; pair < starts_[block.end]; ++pair) {
      add(pair);
    }
  }

  void list_walls(Block& block) const {
    for (auto entry =
             std::ranges::lower_bound(at_walls_, std::pair(Pair{block.begin, 0}, std::size_t{0}));
         entry != at_walls_.end() && entry->first[0] < block.end; ++entry) {
      keep_history(block.walls, wall_key(block, physics_, entry->first[0], entry->first[1]),
                   entry->second);
    }
  }

  static constexpr std::size_t none = ~std::size_t{0};
  const Contacts& nearby_;
  const Histories& histories_;
  const Physics& physics_;
  int threads_;
  Grains& grains_;
  Array<std::size_t> starts_;
  std::vector<Block> blocks_;
  /// For each block, the pairs whose first grain is in an earlier one.
  std::vector<std::vector<std::size_t>> incoming_;
  Array<std::size_t> history_of_;
  std::vector<std::pair<Pair, std::size_t>> at_walls_;
};

/// Gives `list` the contacts in `fresh.keys`. Those that it had keep their history.
void adopt(NarrowList& list, NarrowList& fresh, int width) {
  const std::size_t count = fresh.keys.size();
  const std::size_t batches = divide_up(count, batch_size);
  resize_discarding(fresh.history, batches * width);
  list.keys.push_back(~0U);
  std::size_t old = 0;
  for (std::size_t contact = 0; width > 0 && contact < batches * batch_size; ++contact) {
    const std::uint32_t key = contact < count ? fresh.keys[contact] : ~0U;
    while (list.keys[old] < key) {
      ++old;
    }
    const bool known = contact < count && list.keys[old] == key;
    for (int number = 0; number < width; ++number) {
      history_at(fresh.history, width, contact, number) =
          known ? history_at(list.history, width, old, number) : 0;
    }
    old += known ? 1 : 0;
  }
  std::swap(list.history, fresh.history);
  resize_discarding(list.keys, count + 1);
  list.keys.assign(fresh.keys.begin(), fresh.keys.end());
  resize_discarding(list.first, batches * batch_size);
  resize_discarding(list.second, batches * batch_size);
}

void prune_pairs(Block& block, const Grains& grains, const Physics& physics, double gap,
                 NarrowList& scratch) {
  const Body* const bodies = grains.bodies.data();
  resize_discarding(scratch.keys, block.wide.size());
  std::uint32_t* const keys = scratch.keys.data();
  std::size_t count = 0;
  for (std::uint32_t key = 0; const Row& row : block.wide) {
    __builtin_prefetch(
        &bodies[(&row)[std::min<std::size_t>(ahead, block.wide.size() - 1 - key)].j]);
    Vec3 d = bodies[row.j].center - bodies[row.i].center;
    if (!is_zero(row.image())) {
      d = d + physics.lattice.offset(row.image());
    }
    keys[count] = key++;
    count += touches(d, bodies[row.i].reach, bodies[row.j].reach, gap) ? 1 : 0;
  }
  scratch.keys.resize(count);
  NarrowList& list = block.pairs;
  adopt(list, scratch, physics.history.width);
  block.images.clear();
  for (std::size_t pair = 0; pair < count; ++pair) {
    const Row& row = block.wide[keys[pair]];
    list.first[pair] = row.i;
    list.second[pair] = row.j;
    if (!is_zero(row.image())) {
      block.images.push_back({pair, physics.lattice.offset(row.image())});
    }
  }
  std::fill(list.first.begin() + count, list.first.end(), block.first_idle);
  std::fill(list.second.begin() + count, list.second.end(), block.first_idle + 1);
  if (physics.model.materials.size() > 1) {
    list.kinds.assign(list.first.size(), 0);
    for (std::size_t pair = 0; pair < count; ++pair) {
      list.kinds[pair] = physics.pair_kind(grains.materials[block.grain_of(list.first[pair])],
                                           grains.materials[block.grain_of(list.second[pair])]);
    }
  }
}

void prune_walls(Block& block, const Grains& grains, const Physics& physics, double gap,
                 double time) {
  const int walls = static_cast<int>(physics.walls.size());
  NarrowList fresh;
  for (std::int32_t grain = block.begin; grain < block.end; ++grain) {
    const Body& body = grains.bodies[grain];
    for (int wall = 0; wall < walls && body.mobility > 0; ++wall) {
      if (foot_on(physics.walls[wall], body.center, time).distance <
          2 * body.reach - body.radius + gap) {
        fresh.keys.push_back(wall_key(block, physics, grain, wall));
      }
    }
  }
  NarrowList& list = block.walls;
  adopt(list, fresh, physics.history.width);
  std::ranges::fill(list.first, block.first_idle);
  std::ranges::fill(list.second, 0);
  list.kinds.assign(list.first.size(), 0);
  for (std::size_t contact = 0; const std::uint32_t key : list.keys) {
    list.first[contact] = block.begin + static_cast<std::int32_t>(key / walls);
    list.second[contact] = static_cast<std::int32_t>(key % walls);
    list.kinds[contact] = physics.wall_kind(grains.materials[list.first[contact]], key % walls);
    ++contact;
  }
}

} // namespace

Row Block::row_of(const NarrowList& list, std::size_t contact) const {
  if (&list == &walls) {
    return {list.first[contact], list.second[contact], {}, true};
  }
  const Row& row = wide[list.keys[contact]];
  return {grain_of(row.i), grain_of(row.j), row.shift, false};
}

void Block::refresh_copies(Grains& grains) const {
  for (std::size_t copy = 0; copy < copied.size(); ++copy) {
    const Body& later = grains.bodies[copied[std::min(copy + 16, copied.size() - 1)]];
    __builtin_prefetch(&later.center);
    __builtin_prefetch(&later.spin);
    grains.loads[first_copy() + copy] = {};
    grains.bodies[first_copy() + copy] = grains.bodies[copied[copy]];
  }
}

std::vector<Block> make_blocks(const Contacts& nearby, const Histories& histories,
                               const Physics& physics, int threads, Grains& grains) {
  require_room(nearby.pairs.size(), 2 * sizeof(Row) + sizeof(double) * (physics.history.width + 1),
               "pairs of neighbours");
  return BlockMaker(nearby, histories, physics, threads, grains).make();
}

void prune(Block& block, const Grains& grains, const Physics& physics, double allowance,
           double time, NarrowList& scratch) {
  prune_pairs(block, grains, physics, 2 * allowance, scratch);
  if (!physics.walls.empty()) {
    prune_walls(block, grains, physics, 2 * allowance, time);
  }
}

Histories histories_of(const std::vector<Block>& blocks, const Physics& physics, int threads) {
  const int width = physics.history.width;
  const auto each_own = [&](const Block& block, const auto& visit) {
    for (const NarrowList* list : {&block.walls, &block.pairs}) {
      for (std::size_t contact = 0; width > 0 && contact < list->keys.size(); ++contact) {
        if (block.owns(list->first[contact])) {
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
        histories.values[at * width + value] = history_at(list.history, width, contact, value);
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
          Shift shift = cells.empty() ? Shift{} : row.image() + cells[row.j] - cells[row.i];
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
