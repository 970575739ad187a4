// The steps from two frames' agglomerates to their events.
#pragma once

#include "graintouch/events.hpp"

namespace graintouch::agglomerate {

using Member = EventTracker::Member;

/// Grains that both frames have, and their agglomerate in each.
struct Survivor {
  /// The least of them.
  std::int64_t id;
  std::array<std::int32_t, 2> agglomerates;
  std::int64_t grains = 1;
};

/// A merge is a split seen backwards.
constexpr int whole_side(Event::Kind kind) { return kind == Event::Kind::merge ? 1 : 0; }

inline bool comes_before(const Event& a, const Event& b) {
  return std::tie(a.kind, a.whole, a.part) < std::tie(b.kind, b.whole, b.part);
}

/// Members and survivors are in the order of their ids.
std::vector<Member> members_of(const Cloud& cloud, const Analysis& analysis);
std::vector<Survivor> survivors_of(std::span<const Member> before, std::span<const Member> after);
void add_events(std::span<const Survivor> survivors, Event::Kind kind, std::vector<Event>& events);

} // namespace graintouch::agglomerate
