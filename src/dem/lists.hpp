// The solver's lists of pairs. A wide list comes from the exact search and lasts until a grain has
// crossed half of the skin. A narrow one is pruned from it every few steps, so that the laws run on
// little more than the pairs that touch.
//
// Pairs are sorted by their grains, and a pair that does not touch adds zero. So each grain's sum
// has one order, however the grains are cut into blocks and whenever the lists are pruned.
#pragma once

#include "dem/grains.hpp"

namespace graintouch::dem {

/// The laws run on this many contacts at a time.
constexpr std::size_t batch_size = 32;
using Lanes = std::array<double, batch_size>;

/// Grain `i` with an image of grain `j`, or with wall `j`.
struct Row {
  std::int32_t i;
  std::int32_t j;
  std::array<std::int8_t, 3> shift;
  bool wall;

  [[nodiscard]] Shift image() const { return {shift[0], shift[1], shift[2]}; }
};

inline Row row_from(std::int32_t i, std::int32_t j, const Shift& shift) {
  return {i, j, {std::int8_t(shift[0]), std::int8_t(shift[1]), std::int8_t(shift[2])}, false};
}

/// A pair that has met the merging rule's conditions on overlap and time.
struct RipePair {
  Row row;
  double overlap;
  Vec3 relative_velocity;
};

/// The history of contacts, apart from any list.
struct Histories {
  /// Where `i` is -1, a grain has gone.
  Array<Row> rows;
  /// `HistoryLayout::width` numbers for each row.
  Array<double> values;
};

/// The contacts that the laws run on. Its arrays are filled up to whole batches.
struct NarrowList {
  /// A rising number that names each contact from one pruning to the next. This one is not filled.
  Array<std::uint32_t> keys;
  Array<std::int32_t> first;
  /// A grain or a wall.
  Array<std::int32_t> second;
  /// Positions in `Physics::coefficients`, unless all are 0.
  Array<std::uint16_t> kinds;
  /// For each batch, `HistoryLayout::width` rows.
  Array<Lanes> history;

  [[nodiscard]] double history_at(std::size_t contact, int number, int width) const {
    return history[contact / batch_size * width + number][contact % batch_size];
  }
};

/// A run of grains that one thread moves. A pair between two blocks is worked out by both, each
/// with its own copy of the other's grain.
struct Block {
  std::int32_t begin = 0;
  std::int32_t end = 0;
  /// In `Grains::bodies`, two idle bodies that fill the last batch start here. The copies follow.
  std::int32_t first_idle = 0;
  Array<std::int32_t> copied;
  /// These name the copies. The keys of `pairs` are positions here.
  Array<Row> wide;
  NarrowList pairs;
  NarrowList walls;

  struct Image {
    std::size_t pair;
    Vec3 offset;
  };
  /// The narrow pairs that cross a periodic face.
  Array<Image> images;
  /// From the last pass.
  std::vector<RipePair> ripe;

  [[nodiscard]] std::int32_t first_copy() const { return first_idle + 2; }
  [[nodiscard]] bool owns(std::int32_t body) const {
    return body < first_idle && body >= begin && body < end;
  }
  [[nodiscard]] std::int32_t grain_of(std::int32_t body) const {
    return body < first_idle ? body : copied[body - first_copy()];
  }
  [[nodiscard]] std::uint32_t wall_key(std::int32_t grain, int wall, const Physics& physics) const {
    return static_cast<std::uint32_t>((grain - begin) * physics.walls.size() + wall);
  }
  /// One of the narrow contacts, named by its grains.
  [[nodiscard]] Row row_of(const NarrowList& list, std::size_t contact) const;

  void refresh_copies(Grains& grains) const;
};

/// Cuts the grains into blocks, and gives each its wide list and the histories that it needs.
/// `nearby` is sorted. The blocks need pruning before a step.
std::vector<Block> make_blocks(Contacts nearby, const Histories& histories, const Physics& physics,
                               int threads, Grains& grains);

/// Keeps what could touch before any grain or wall has moved by `allowance`.
void prune(Block& block, const Grains& grains, const Physics& physics, double allowance,
           double time, NarrowList& scratch);

Histories histories_of(const std::vector<Block>& blocks, const Physics& physics, int threads);

/// Follows grains to their new numbers, where -1 is none. They have also moved back by `cells`.
void renumber(Histories& histories, const Array<std::int32_t>& numbers, const Array<Shift>& cells,
              const HistoryLayout& layout, int threads);

/// Puts the lower number first, as the search does. Returns whether that turned the pair round.
inline bool orient(std::int32_t& i, std::int32_t& j, Shift& shift) {
  const bool backwards = i > j;
  if (backwards) {
    std::swap(i, j);
    shift = Shift{} - shift;
  }
  return backwards;
}

} // namespace graintouch::dem
