#include <map>

#include "agglomerate/survivors.hpp"
#include "mpi/analysis.hpp"
#include "mpi/sort.hpp"

namespace graintouch::mpi {

Array<Event> EventTracker::next(Team& team, const Frame& frame, const Analysis& analysis) {
  using namespace agglomerate;
  // An id meets its last frame's self on a rank that follows from the id alone.
  Array<Member> members =
      team.route(members_of(frame, analysis),
                 [&](const Member& one) { return search::scramble(one.id) % team.size(); })
          .items;
  std::ranges::sort(members, {}, &Member::id);
  std::vector<Survivor> survivors;
  std::map<std::array<std::int32_t, 2>, std::size_t> known;
  for (const Survivor& one : survivors_of(members_, members)) {
    const bool was_lone = std::ranges::min(one.agglomerates) < 0;
    const std::size_t at =
        was_lone ? survivors.size()
                 : known.try_emplace(one.agglomerates, survivors.size()).first->second;
    if (at == survivors.size()) {
      survivors.push_back(one);
    } else {
      ++survivors[at].grains;
    }
  }
  members_ = std::move(members);

  std::vector<Event> found;
  for (const Event::Kind kind : {Event::Kind::merge, Event::Kind::split}) {
    Array<Survivor> of_wholes = team.route(survivors,
                                           [&](const Survivor& one) {
                                             const std::int32_t whole =
                                                 one.agglomerates[whole_side(kind)];
                                             return whole < 0 ? team.rank() : whole % team.size();
                                           })
                                    .items;
    std::ranges::sort(of_wholes, {}, &Survivor::id);
    add_events(of_wholes, kind, found);
  }
  Array<Event> events(found.begin(), found.end());
  sort_across(team, events, comes_before);
  return events;
}

} // namespace graintouch::mpi
