#include "dem/lists.hpp"

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "dem/surroundings.hpp"

namespace graintouch::dem {
namespace {

constexpr std::size_t ahead = 96;

/// Gives `list` the contacts in `fresh.keys`. Those that it had keep their history.
void adopt(NarrowList& list, NarrowList& fresh, int width) {
  const std::size_t count = fresh.keys.size();
  const std::size_t batches = divide_up(count, batch_size);
  resize_discarding(fresh.history, (batches + 1) * width);
  fresh.history.resize(batches * width);
  list.keys.push_back(~0U);
  fresh.keys.resize(batches * batch_size, ~0U - 1);
  // New contacts copy from a batch of zeros.
  const std::size_t zeros = list.history.size() * batch_size;
  list.history.resize(list.history.size() + width, Lanes{});
  const auto* const from = reinterpret_cast<const double*>(list.history.data());
  std::size_t old = 0;
  for (std::size_t batch = 0; width > 0 && batch < batches; ++batch) {
    std::array<std::size_t, batch_size> sources;
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
      const std::uint32_t key = fresh.keys[batch * batch_size + lane];
      while (list.keys[old] < key) {
        ++old;
      }
      const bool known = list.keys[old] == key;
      sources[lane] = known ? old / batch_size * batch_size * width + old % batch_size : zeros;
      old += known ? 1 : 0;
    }
    for (int number = 0; number < width; ++number) {
      std::ranges::transform(
          sources, fresh.history[batch * width + number].begin(),
          [&](std::size_t source) { return from[source + number * batch_size]; });
    }
  }
  fresh.keys.resize(count);
  std::swap(list.history, fresh.history);
  resize_discarding(list.keys, count + 1);
  list.keys.assign(fresh.keys.begin(), fresh.keys.end());
  resize_discarding(list.first, batches * batch_size);
  resize_discarding(list.second, batches * batch_size);
}

void prune_pairs(Block& block, const Grains& grains, const Physics& physics, double gap,
                 NarrowList& scratch) {
  const Body* const bodies = grains.bodies.data();
  resize_discarding(scratch.keys, block.wide.size() + batch_size);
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
        fresh.keys.push_back(block.wall_key(grain, wall, physics));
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

void prune(Block& block, const Grains& grains, const Physics& physics, double allowance,
           double time, NarrowList& scratch) {
  prune_pairs(block, grains, physics, 2 * allowance, scratch);
  if (!physics.walls.empty()) {
    prune_walls(block, grains, physics, 2 * allowance, time);
  }
}

} // namespace graintouch::dem
