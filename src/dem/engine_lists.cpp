// When the engine searches and prunes.
#include "core/parallel.hpp"
#include "dem/engine.hpp"
#include "search/sort_contacts.hpp"

namespace graintouch::dem {
namespace {

/// A thick skin saves searches, and makes each pruning dearer. It is given in median diameters.
constexpr double thinnest_skin = 0.2;
constexpr double thickest_skin = 8;
constexpr std::int64_t few_steps = 200;
constexpr double many_pairs_per_grain = 9;

double next_skin(double skin, std::int64_t steps_lasted, double pairs_per_grain,
                 const Grains& grains, const Lattice& lattice) {
  if (pairs_per_grain > 1.5 * many_pairs_per_grain) {
    skin *= cube_root(many_pairs_per_grain / pairs_per_grain);
  } else if (steps_lasted > 8 * few_steps) {
    skin /= 1.25;
  } else if (steps_lasted < few_steps && pairs_per_grain < many_pairs_per_grain) {
    skin *= std::min({1.6, double(few_steps) / double(steps_lasted),
                      std::sqrt(many_pairs_per_grain / pairs_per_grain)});
  }
  const double diameter = 2 * median_of(sizes_of(grains, &Body::radius));
  skin = std::clamp(skin, thinnest_skin * diameter, thickest_skin * diameter);
  for (int axis = 0; axis < 3; ++axis) {
    skin = lattice.box().periodic[axis] ? std::min(skin, lattice.width(axis) / 2) : skin;
  }
  return skin;
}

/// Lists reach this much further than they promise, which covers the rounding of their tests.
constexpr double margin = 1.01;

} // namespace

Engine::Engine(Physics physics, Grains grains, const Histories& histories, const Clock& clock,
               Books books, Histories ripe, int threads)
    : threads_(resolve_threads(threads)), physics_(std::move(physics)), grains_(std::move(grains)),
      clock_(clock), books_(std::move(books)), ripe_(std::move(ripe)) {
  search::Searcher searcher;
  Contacts nearby = search_nearby(grains_.anchors, searcher);
  search::sort_contacts(nearby, grains_.size(), threads_);
  blocks_ = make_blocks(std::move(nearby), histories, physics_, threads_, grains_);
  refresh_copies();
  prune_all();
}

void Engine::start(Histories histories) {
  clock_.skin =
      next_skin(clock_.skin, few_steps, clock_.pairs_per_grain, grains_, physics_.lattice);
  rebuild(std::move(histories));
  clock_.allowance = 0;
  prune_all();
}

Contacts Engine::search_nearby(Centers centers, search::Searcher& searcher) const {
  Contacts nearby;
  if (physics_.collides()) {
    search::Query query(centers, sizes_of(grains_, &Body::reach), physics_.lattice.box(),
                        margin * margin * clock_.skin, threads_);
    query.with_shifts = physics_.lattice.periodic();
    searcher.find(query, 2 * (sizeof(Pair) + sizeof(Shift)), nearby);
  }
  return nearby;
}

void Engine::rebuild(Histories histories) {
  blocks_.clear();
  Array<Shift> cells(physics_.lattice.periodic() ? grains_.size() : 0);
  parallel_ranges(threads_, cells.size(), grains_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t grain = begin; grain < end; ++grain) {
      cells[grain] = physics_.lattice.wrap(grains_.bodies[grain].center);
    }
  });
  std::optional<search::Searcher> searcher(std::in_place);
  Contacts nearby = search_nearby(centers_of(grains_), *searcher);
  if (physics_.collides()) {
    const Array<std::int32_t> order = searcher->order(grains_.size());
    searcher.reset();
    Array<std::int32_t> numbers(order.size());
    for (std::int32_t number = 0; const std::int32_t grain : order) {
      numbers[grain] = number++;
    }
    grains_.reorder(order, threads_);
    renumber(histories, numbers, cells, physics_.history, threads_);
    renumber(ripe_, numbers, cells, {}, threads_);
    parallel_ranges(threads_, nearby.pairs.size(), grains_per_task, [&](auto begin, auto end) {
      for (std::size_t row = begin; row < end; ++row) {
        Pair& pair = nearby.pairs[row];
        Shift none{};
        pair = {numbers[pair[0]], numbers[pair[1]]};
        orient(pair[0], pair[1], nearby.shifts.empty() ? none : nearby.shifts[row]);
      }
    });
    search::sort_contacts(nearby, grains_.size(), threads_);
  }
  grains_.anchors.resize(grains_.size());
  for (std::size_t grain = 0; grain < grains_.size(); ++grain) {
    grains_.anchors[grain] = grains_.bodies[grain].center;
  }
  clock_.search_step = clock_.step;
  clock_.pairs_per_grain = double(nearby.pairs.size()) / double(grains_.size() + 1);
  clock_.growth = 0;
  blocks_ = make_blocks(std::move(nearby), histories, physics_, threads_, grains_);
  refresh_copies();
}

void Engine::update_lists(double step_length) {
  clock_.allowance -= step_length + clock_.move_error;
  if (clock_.allowance >= 0 || !physics_.collides()) {
    return;
  }
  std::vector<std::array<double, 2>> farthest(divide_up(grains_.size(), grains_per_task) + 1);
  parallel_ranges(threads_, grains_.size(), grains_per_task,
                  [&](std::size_t begin, std::size_t end) {
                    double squared_drift = 0;
                    double coordinate = 0;
                    for (std::size_t grain = begin; grain < end; ++grain) {
                      const Vec3& center = grains_.bodies[grain].center;
                      const Vec3 drift = center - grains_.anchors[grain];
                      squared_drift = larger(squared_drift, dot(drift, drift));
                      coordinate = larger(coordinate, sum_of_magnitudes(center));
                    }
                    farthest[begin / grains_per_task] = {squared_drift, coordinate};
                  });
  const auto most = [&](int figure) {
    return std::ranges::max(farthest, {}, [&](const auto& both) { return both[figure]; })[figure];
  };
  clock_.move_error = 0x1p-50 * most(1);
  double room = clock_.skin / 2 - std::sqrt(most(0)) - clock_.move_error - clock_.growth;
  // This balances the cost of pruning against that of listing pairs which do not touch.
  const double wanted = std::max(std::sqrt(0.2 * step_length * clock_.skin), 1e-3 * clock_.skin);
  if (room < 0.5 * wanted) {
    clock_.skin = next_skin(clock_.skin, clock_.step - clock_.search_step, clock_.pairs_per_grain,
                            grains_, physics_.lattice);
    scratch_.clear();
    rebuild(histories_of(blocks_, physics_, threads_));
    room = clock_.skin / 2;
  }
  clock_.allowance = std::min(wanted, room);
  prune_all();
}

void Engine::prune_all() {
  scratch_.resize(threads_);
  parallel_for(threads_, blocks_.size(), [&](std::size_t number, int worker) {
    prune(blocks_[number], grains_, physics_, margin * clock_.allowance + 1e-6 * clock_.skin,
          clock_.time(), scratch_[worker]);
  });
}

void Engine::refresh_copies() {
  parallel_for(threads_, blocks_.size(), [&](std::size_t number, int /*worker*/) {
    blocks_[number].refresh_copies(grains_);
  });
}

} // namespace graintouch::dem
