#include "mpi/contacts.hpp"

#include <memory>

#include "mpi/balance.hpp"
#include "mpi/finder.hpp"
#include "mpi/sort.hpp"

namespace graintouch::mpi {
namespace {

struct Row {
  std::int64_t i, j;
  Shift shift;
  double overlap;
};

Table sorted_pairs(Team& team, const Contacts& found, const Array<std::int64_t>& ids,
                   bool periodic) {
  Array<Row> rows(found.pairs.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const Row row{ids[found.pairs[at][0]], ids[found.pairs[at][1]],
                  periodic ? found.shifts[at] : Shift{}, found.overlaps[at]};
    rows[at] = row.i > row.j ? Row{row.j, row.i, Shift{} - row.shift, row.overlap} : row;
  }
  sort_across(team, rows, [](const Row& a, const Row& b) {
    return a.i != b.i ? a.i < b.i : std::tie(a.j, a.shift) < std::tie(b.j, b.shift);
  });
  Table table{column_of("i", rows, &Row::i), column_of("j", rows, &Row::j),
              column_of("overlap", rows, &Row::overlap)};
  if (periodic) {
    add_axes(table, "shift_", rows, &Row::shift);
  }
  return table;
}

struct Count {
  std::int64_t place;
  std::int32_t contacts;
};

/// Ghosts' counts go to their owners, and then all go to the ranks that hold their rows.
Array<std::int32_t> coordination_of(Team& team, const Contacts& found, const Array<Grain>& grains,
                                    const std::vector<std::size_t>& starts) {
  Array<std::int32_t> counts = coordination(found, grains.size() + found.ghosts.ids.size());
  Parcels<Count> parcels(team.size());
  for (std::size_t ghost = 0; ghost < found.ghosts.ids.size(); ++ghost) {
    parcels[found.ghosts.ranks[ghost]].push_back(
        {found.ghosts.positions[ghost], counts[grains.size() + ghost]});
  }
  for (const Count& count : team.send(parcels).items) {
    counts[count.place] += count.contacts;
  }
  Array<Count> all(grains.size());
  for (std::size_t grain = 0; grain < grains.size(); ++grain) {
    all[grain] = {grains[grain].position, counts[grain]};
  }
  const Mail<Count> mail = team.route(all, [&](auto one) { return rank_at(starts, one.place); });
  counts.resize(mail.items.size());
  for (const Count& count : mail.items) {
    counts[count.place - starts[team.rank()]] = count.contacts;
  }
  return counts;
}

} // namespace

FrameContacts contacts_of(Team& team, const Frame& frame, double gap, int threads, bool with_pairs,
                          bool with_coordination) {
  const std::vector<std::size_t> starts = team.starts(frame.size());
  const Array<Grain> grains = balance(team, frame, starts);
  const Array<double> radii = values_of(grains, &Grain::radius);
  const search::Query query(centers_of(grains), radii, frame.box, gap, threads);
  auto work = std::make_unique<Workspace>();
  if (!with_pairs && !with_coordination) {
    return {count_contacts(team, *work, query), {}, {}};
  }
  const bool periodic = frame.box.any_periodic();
  Array<std::int64_t> ids = values_of(grains, &Grain::id);
  Contacts found;
  find_contacts(team, *work, query, ids, {with_pairs && periodic, with_pairs}, found);
  work.reset();
  ids.insert(ids.end(), found.ghosts.ids.begin(), found.ghosts.ids.end());
  return {team.starts(found.pairs.size()).back(),
          with_pairs ? sorted_pairs(team, found, ids, periodic) : Table(),
          with_coordination ? coordination_of(team, found, grains, starts) : Array<std::int32_t>()};
}

} // namespace graintouch::mpi
