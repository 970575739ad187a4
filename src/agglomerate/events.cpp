#include "agglomerate/survivors.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace graintouch {
namespace agglomerate {

std::vector<Member> members_of(const Cloud& cloud, const Analysis& analysis) {
  if (analysis.grains.agglomerate.size() != cloud.size()) {
    throw Error("the analysis is not of this cloud");
  }
  std::vector<Member> members(cloud.size());
  for (std::size_t grain = 0; grain < cloud.size(); ++grain) {
    members[grain] = {cloud.id(grain), analysis.grains.agglomerate[grain]};
  }
  if (!std::ranges::is_sorted(members, {}, &Member::id)) {
    std::ranges::sort(members, {}, &Member::id);
  }
  if (const auto twin = std::ranges::adjacent_find(members, {}, &Member::id);
      twin != members.end()) {
    throw Error(fmt::format("the id {} is on more than one grain", twin->id));
  }
  return members;
}

std::vector<Survivor> survivors_of(std::span<const Member> before, std::span<const Member> after) {
  std::vector<Survivor> survivors;
  auto old = before.begin();
  for (const auto& [id, agglomerate] : after) {
    old = std::find_if(old, before.end(), [id = id](const Member& one) { return one.id >= id; });
    if (old != before.end() && old->id == id && std::max(old->agglomerate, agglomerate) >= 0) {
      survivors.push_back({id, {old->agglomerate, agglomerate}});
    }
  }
  return survivors;
}

void add_events(std::span<const Survivor> survivors, Event::Kind kind, std::vector<Event>& events) {
  struct Whole {
    std::int64_t first_id = 0;
    std::int64_t grains = 0;
    std::int32_t first_part = 0;
    bool divided = false;
  };
  const int side = whole_side(kind);
  std::vector<Whole> wholes;
  for (const auto& [id, agglomerates, grains] : survivors) {
    if (const std::int32_t index = agglomerates[side]; index >= 0) {
      wholes.resize(std::max<std::size_t>(wholes.size(), index + 1));
      Whole& whole = wholes[index];
      const std::int32_t part = agglomerates[1 - side];
      if (whole.grains == 0) {
        whole = {id, grains, part, false};
      } else {
        whole.grains += grains;
        whole.divided |= part < 0 || part != whole.first_part;
      }
    }
  }
  std::vector<std::tuple<std::int32_t, std::int32_t, std::int64_t, std::int64_t>> moved;
  for (const auto& [id, agglomerates, grains] : survivors) {
    if (const std::int32_t index = agglomerates[side]; index >= 0 && wholes[index].divided) {
      moved.emplace_back(index, agglomerates[1 - side], id, grains);
    }
  }
  std::ranges::sort(moved);
  std::pair<std::int32_t, std::int32_t> last{-1, -1};
  for (const auto& [index, part, id, grains] : moved) {
    if (part < 0 || last != std::pair(index, part)) {
      events.push_back({kind, wholes[index].first_id, wholes[index].grains, id, 0});
    }
    events.back().part_grains += grains;
    last = {index, part};
  }
}

} // namespace agglomerate

std::vector<Event> EventTracker::next(const Cloud& cloud, const Analysis& analysis) {
  using namespace agglomerate;
  std::vector<Member> members = members_of(cloud, analysis);
  const std::vector<Survivor> survivors = survivors_of(members_, members);
  members_ = std::move(members);
  std::vector<Event> events;
  add_events(survivors, Event::Kind::merge, events);
  add_events(survivors, Event::Kind::split, events);
  std::ranges::sort(events, comes_before);
  return events;
}

std::int64_t count_wholes(std::span<const Event> events, Event::Kind kind) {
  return std::ranges::count_if(
      events, [&](const Event& event) { return event.kind == kind && event.part == event.whole; });
}

} // namespace graintouch
