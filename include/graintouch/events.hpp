#pragma once

#include "graintouch/analysis.hpp"

namespace graintouch {

/// One of the parts that merged into a whole, or that a whole split into. Both are named by the
/// least id of their grains, and a part may be a lone grain. Grains that only one of the two frames
/// has do not count.
struct Event {
  enum class Kind : std::uint8_t { merge, split };

  Kind kind = Kind::merge;
  std::int64_t whole = 0;
  std::int64_t whole_grains = 0;
  std::int64_t part = 0;
  std::int64_t part_grains = 0;
};

/// Follows the agglomerates from frame to frame by their grains' ids.
class EventTracker {
public:
  /// The parts of all merges and then of all splits since the last call, by whole and by part.
  std::vector<Event> next(const Cloud& cloud, const Analysis& analysis);

  struct Member {
    std::int64_t id;
    std::int32_t agglomerate;
  };

private:
  /// The last frame's grains, in the order of their ids.
  std::vector<Member> members_;
};

/// How many wholes these events have of one kind.
std::int64_t count_wholes(std::span<const Event> events, Event::Kind kind);

Table table_of(std::span<const Event> events);

} // namespace graintouch
