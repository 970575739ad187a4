#pragma once

#include "audit/grid.hpp"

namespace graintouch::audits {

/// A finding by its nodes.
struct Fault {
  Finding::Kind kind;
  std::int32_t from, to;
  /// The edge from one to the other, if they are within reach.
  std::optional<std::size_t> edge;
};

/// Measures the network, takes the missed contacts out of it, and measures it again.
Damage assess_damage(const Cloud& cloud, Network& network, std::span<const Fault> faults);

} // namespace graintouch::audits
