// What a set of caps leaves exposed of the unit sphere. docs/areas.md derives the formulas.
#pragma once

#include <vector>

#include "agglomerate/cap_neighbours.hpp"

namespace graintouch::agglomerate {

struct Exposure {
  double area = 0;
  /// The integral of the outward normal over the exposed part.
  Vec3 normal{};
};

/// It keeps its memory between calls.
class CapSolver {
public:
  /// The heights are between -1 and 1, exclusive. The caps may be reordered and nudged.
  Exposure expose(std::span<Cap> caps);

private:
  /// An exposed stretch of a cap's rim, counterclockwise about its axis.
  struct Arc {
    /// Quarter turns, on a scale that keeps order but is not linear in the angle.
    double start, end;
    /// The caps that it comes out of and goes into.
    std::int32_t from, into;
    /// In proportion to the sine and cosine of the boundary's turn at the arc's end.
    double turn_sine, turn_cosine;
  };
  class Rim;

  bool trace(std::span<const Cap> caps, Exposure& exposure);
  bool close_loops(std::span<const Cap> caps, Exposure& exposure);

  CapNeighbours neighbours_;
  /// Those of cap `a` are from `first_arc_[a]` to `first_arc_[a + 1]`.
  std::vector<Arc> arcs_;
  std::vector<std::size_t> first_arc_;
  std::vector<Arc> clipped_;
};

} // namespace graintouch::agglomerate
