#include "mpi/finder.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "search/rows.hpp"

namespace graintouch::mpi {

void find_contacts(Team& team, Workspace& work, search::Query query,
                   std::span<const std::int64_t> ids, Outputs outputs, Contacts& result) {
  query.with_shifts = query.lattice.periodic() && (outputs.shifts || outputs.overlaps);
  work.within.find(query, search::bytes_per_row(query, outputs), result);
  find_across(team, query, ids, work, result);
  if (!outputs.overlaps) {
    return search::finish_rows(query, query.size() + result.ghosts.ids.size(), outputs, result);
  }
  Array<Vec3>& centers = work.centers;
  Array<double>& radii = work.radii;
  centers.resize(query.size());
  radii.resize(query.size());
  for (std::size_t grain = 0; grain < query.size(); ++grain) {
    centers[grain] = query.centers[grain];
    radii[grain] = query.radii[grain];
  }
  centers.insert(centers.end(), result.ghosts.centers.begin(), result.ghosts.centers.end());
  radii.insert(radii.end(), result.ghosts.radii.begin(), result.ghosts.radii.end());
  query.centers = centers;
  query.radii = radii;
  search::finish_rows(query, query.size(), outputs, result);
}

std::uint64_t count_contacts(Team& team, Workspace& work, const search::Query& query) {
  const std::uint64_t within = work.within.count(query);
  Contacts across;
  find_across(team, query, {}, work, across);
  return team.starts(within + across.pairs.size()).back();
}

struct ContactFinder::State {
  State(int communicator, int threads)
      : team(communicator), threads(threads == 0 ? team.usual_threads() : threads) {}

  template <class Work> void run(const Work& work) {
    team.together([&] {
      try {
        work();
      } catch (const Error& error) {
        throw Error(fmt::format("on rank {}: {}", team.rank(), error.what()));
      }
    });
  }

  Team team;
  int threads;
  Workspace workspace;
  Contacts result;
};

ContactFinder::ContactFinder(int communicator, int threads)
    : state_(std::make_unique<State>(communicator, threads)) {}
ContactFinder::ContactFinder(ContactFinder&&) noexcept = default;
ContactFinder& ContactFinder::operator=(ContactFinder&&) noexcept = default;
ContactFinder::~ContactFinder() = default;

const Contacts& ContactFinder::find(Centers centers, Radii radii, std::span<const std::int64_t> ids,
                                    const Box& box, double gap, Outputs outputs) {
  State& state = *state_;
  state.team.traffic = {};
  state.run([&] {
    if (ids.size() != radii.size()) {
      throw Error(fmt::format("there are {} radii but {} ids", radii.size(), ids.size()));
    }
    find_contacts(state.team, state.workspace, {centers, radii, box, gap, state.threads}, ids,
                  outputs, state.result);
  });
  state.result.traffic = state.team.traffic;
  return state.result;
}

std::uint64_t ContactFinder::count(Centers centers, Radii radii, const Box& box, double gap) {
  State& state = *state_;
  std::uint64_t count = 0;
  state.run([&] {
    count = count_contacts(state.team, state.workspace, {centers, radii, box, gap, state.threads});
  });
  return count;
}

} // namespace graintouch::mpi
