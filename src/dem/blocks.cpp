#include <numeric>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "dem/lists.hpp"

namespace graintouch::dem {
namespace {

/// Smaller blocks would spend more on waiting than threads gain. Larger ones would need much room
/// for pruning.
constexpr std::size_t min_block = 512;
constexpr std::size_t max_block = 1U << 17;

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
  BlockMaker(Contacts nearby, const Histories& histories, const Physics& physics, int threads,
             Grains& grains)
      : nearby_(std::move(nearby)), histories_(histories), physics_(physics), threads_(threads),
        grains_(grains), starts_(starts_of(nearby_, grains.size())), blocks_(cut(starts_, threads)),
        incoming_(blocks_.size()), sources_(blocks_.size()) {}

  std::vector<Block> make() {
    match_histories();
    find_crossings();
    place_copies();
    parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
      list_pairs(blocks_[number], incoming_[number], sources_[number]);
    });
    nearby_ = {};
    history_of_ = Array<std::size_t>();
    parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
      fill_history(blocks_[number].pairs, sources_[number]);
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
    grains_.loads.resize(std::min(grains_.loads.size(), grains_.size()));
    grains_.make_loads();
    for (const Block& block : blocks_) {
      grains_.bodies[block.first_idle] = {{0, 0, 0}, 1, {}, 1, {}, 1};
      grains_.bodies[block.first_idle + 1] = {{1e30, 0, 0}, 1, {}, 1, {}, 1};
    }
  }

  void fill_history(NarrowList& list, const Array<std::size_t>& sources) const {
    const int width = physics_.history.width;
    const std::size_t batches = divide_up(sources.size(), batch_size);
    list.history.reserve((batches + 1) * width);
    list.history.resize(batches * width);
    for (std::size_t contact = 0; contact < sources.size(); ++contact) {
      for (int number = 0; number < width; ++number) {
        list.history[contact / batch_size * width + number][contact % batch_size] =
            histories_.values[sources[contact] * width + number];
      }
    }
  }

  void list_pairs(Block& block, const std::vector<std::size_t>& incoming,
                  Array<std::size_t>& sources) const {
    const auto body_of = [&](std::int32_t grain) {
      return block.owns(grain)
                 ? grain
                 : block.first_copy() +
                       static_cast<std::int32_t>(std::ranges::lower_bound(block.copied, grain) -
                                                 block.copied.begin());
    };
    const std::size_t count = incoming.size() + starts_[block.end] - starts_[block.begin];
    block.wide.reserve(count);
    block.pairs.keys.reserve(count + 1);
    sources.reserve(count);
    const bool any_fixed = std::ranges::any_of(physics_.model.materials, &Material::fixed);
    const auto add = [&](std::size_t pair) {
      const auto [i, j] = nearby_.pairs[pair];
      if (any_fixed && grains_.bodies[i].mobility + grains_.bodies[j].mobility == 0) {
        return;
      }
      if (history_of_[pair] != none) {
        block.pairs.keys.push_back(block.wide.size());
        sources.push_back(history_of_[pair]);
      }
      block.wide.push_back(row_from(body_of(i), body_of(j), shift_at(pair)));
    };
    std::ranges::for_each(incoming, add);
    for (std::size_t pair = starts_[block.begin]; pair < starts_[block.end]; ++pair) {
      add(pair);
    }
  }

  void list_walls(Block& block) const {
    Array<std::size_t> sources;
    for (auto entry =
             std::ranges::lower_bound(at_walls_, std::pair(Pair{block.begin, 0}, std::size_t{0}));
         entry != at_walls_.end() && entry->first[0] < block.end; ++entry) {
      block.walls.keys.push_back(block.wall_key(entry->first[0], entry->first[1], physics_));
      sources.push_back(entry->second);
    }
    fill_history(block.walls, sources);
  }

  static constexpr std::size_t none = ~std::size_t{0};
  Contacts nearby_;
  const Histories& histories_;
  const Physics& physics_;
  int threads_;
  Grains& grains_;
  Array<std::size_t> starts_;
  std::vector<Block> blocks_;
  /// For each block, the pairs whose first grain is in an earlier one.
  std::vector<std::vector<std::size_t>> incoming_;
  /// For each block, where its pairs' histories are.
  std::vector<Array<std::size_t>> sources_;
  Array<std::size_t> history_of_;
  std::vector<std::pair<Pair, std::size_t>> at_walls_;
};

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

std::vector<Block> make_blocks(Contacts nearby, const Histories& histories, const Physics& physics,
                               int threads, Grains& grains) {
  require_room(nearby.pairs.size(), 2 * sizeof(Row) + sizeof(double) * (physics.history.width + 1),
               "pairs of neighbours");
  return BlockMaker(std::move(nearby), histories, physics, threads, grains).make();
}

} // namespace graintouch::dem
