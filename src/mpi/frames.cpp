#include "mpi/frames.hpp"

#include <utility>

#include "io/cells.hpp"
#include "io/draft.hpp"
#include "io/input.hpp"
#include "mpi/sort.hpp"
#include "search/query.hpp"

namespace graintouch::mpi {
namespace {

constexpr std::size_t batch_rows = 1U << 18;

struct Keyed {
  std::int64_t key;
  std::int32_t rank, row;
};

Array<Keyed> sorted_keys(Team& team, std::span<const std::int64_t> keys) {
  Array<Keyed> sorted(keys.size());
  for (std::int32_t row = 0; row < std::ssize(keys); ++row) {
    sorted[row] = {keys[row], team.rank(), row};
  }
  sort_across(team, sorted, [](const Keyed& a, const Keyed& b) { return a.key < b.key; });
  return sorted;
}

/// Each rank fetches the rows that its keys came from.
void reorder(Team& team, const Array<Keyed>& wanted, Frame& frame) {
  const Mail<Keyed> orders = team.route(wanted, [](const Keyed& one) { return one.rank; });
  io::each_array(frame, [&]<class Value>(Array<Value>& values) {
    if (team.starts(values.size()).back() == 0) {
      return;
    }
    Array<Value> ordered(orders.items.size());
    std::ranges::transform(orders.items, ordered.begin(),
                           [&](auto one) { return values[one.row]; });
    Mail<Value> mail = team.send<Value>([&](int rank) {
      return std::span(ordered).subspan(orders.starts[rank], orders.from(rank).size());
    });
    values.resize(wanted.size());
    std::ranges::transform(wanted, values.begin(),
                           [&](const Keyed& one) { return mail.items[mail.starts[one.rank]++]; });
  });
}

/// Calls `visit(rank, first, count)` on every rank for each batch of any rank's rows.
template <class Visit>
void each_stretch(const std::vector<std::size_t>& starts, const Visit& visit) {
  for (int rank = 0; rank + 1 < std::ssize(starts); ++rank) {
    const std::size_t rows = starts[rank + 1] - starts[rank];
    for (std::size_t first = 0; first < rows || (starts.back() == 0 && first + rank == 0);
         first += batch_rows) {
      visit(rank, first, std::min(batch_rows, rows - first));
    }
  }
}

/// The first rank gets a stretch of one rank's values, or none if that has none.
template <class Value>
Array<Value> fetch(Team& team, std::span<const Value> values, int rank, std::size_t first,
                   std::size_t count) {
  const bool sends = rank == team.rank() && !values.empty();
  return team.to_first(sends ? values.subspan(first, count) : values.first(0)).items;
}

Table fetch(Team& team, Table table, int rank, std::size_t first, std::size_t count) {
  for (Column& column : table) {
    std::visit(
        [&]<class Value>(std::span<const Value>& values) {
          const auto fetched =
              std::make_shared<Array<Value>>(fetch(team, values, rank, first, count));
          values = *fetched;
          column.owner = fetched;
        },
        column.values);
  }
  return table;
}

} // namespace

void join_parts(Team& team, const ReadOptions& options, Frame& frame) {
  const bool by_id = options.sort_by_id && frame.source.has_ids;
  const auto located = [&](const auto& step) {
    io::located(frame.source.file, std::nullopt, step);
  };
  if (frame.source.has_ids) {
    const Array<Keyed> ids = sorted_keys(team, frame.ids);
    if (const auto twin = std::ranges::adjacent_find(ids, {}, &Keyed::key); twin != ids.end()) {
      located([&] { io::refuse_repeated_id(twin->key); });
    }
  }
  located([&] { io::settle_whole_frame(options, team, frame); });
  const std::vector<std::size_t> starts = team.starts(frame.size());
  search::check_size(starts.back());
  std::int64_t misplaced = 0;
  for (std::size_t row = 0; row < frame.size(); ++row) {
    misplaced += by_id || std::size_t(frame.rows[row]) != starts[team.rank()] + row ? 1 : 0;
  }
  team.sum_each(misplaced);
  const Array<std::int64_t> rows = std::exchange(frame.rows, {});
  if (misplaced > 0) {
    reorder(team, sorted_keys(team, by_id ? frame.ids : rows), frame);
  }
}

void each_batch(Team& team, const Table& rows, const std::function<void(Table)>& take) {
  each_stretch(team.starts(rows.at(0).size()), [&](int rank, std::size_t first, std::size_t count) {
    if (Table batch = fetch(team, rows, rank, first, count); team.rank() == 0) {
      take(std::move(batch));
    }
  });
}

void write_grains(Team& team, const Frame& frame, const Table& results, Writer* writer) {
  const std::vector<std::size_t> starts = team.starts(frame.size());
  WholeFrame whole = io::whole_of(frame, team);
  Frame batch;
  batch.type_names = frame.type_names;
  batch.box = frame.box;
  batch.timestep = frame.timestep;
  batch.time = frame.time;
  batch.source = frame.source;
  each_stretch(starts, [&](int rank, std::size_t first, std::size_t count) {
    io::each_member([&](auto member) {
      batch.*member = fetch(team, std::span(frame.*member), rank, first, count);
    });
    const Table fetched = fetch(team, results, rank, first, count);
    if (writer != nullptr) {
      writer->add_grains(batch, fetched, whole);
    }
  });
}

} // namespace graintouch::mpi
