// Joins the groups that links connect across ranks.
#pragma once

#include "agglomerate/groups.hpp"
#include "mpi/patch.hpp"

namespace graintouch::mpi {

/// One rank's group that links to another rank's, and so is a piece of a joint agglomerate.
struct Piece {
  std::int32_t group;
  /// The joint agglomerate's number among all of those, and its weight.
  std::int32_t joint;
  agglomerate::Weight whole;
  std::array<bool, 3> spans;
  /// Added to the group's images, it brings the pieces together.
  Shift image;
  /// A point of the joint agglomerate, the same for all its pieces.
  Vec3 origin;
};

struct Joints {
  std::vector<Piece> pieces;
  /// A position in `pieces` for each group, or -1.
  Array<std::int32_t> piece_of;
  /// On the first rank, the count of joint agglomerates, and the fragile links that have a border
  /// on both sides. Their `agglomerate` is a `Piece::joint`.
  std::int32_t count = 0;
  Array<FragileLink> links;
};

/// `groups` are those of the rank's own grains. It keeps the bridges that the rank can judge alone,
/// each with the weight of the side that has no border.
Joints join_groups(Team& team, const Patch& patch, agglomerate::Groups& groups);

} // namespace graintouch::mpi
