// Each rank shrinks its pieces to knots, which only the bridges between two borders keep apart. The
// first rank walks the graph of all knots, which in a dense bed has about one node for each rank.
#include "mpi/joints.hpp"

namespace graintouch::mpi {
namespace {

using namespace agglomerate;

struct Knot {
  Weight weight;
  std::array<bool, 3> spans;
  /// Of one of its grains, at its image in the piece.
  Vec3 place;
};

struct Tie {
  std::int32_t from, to;
  Shift shift;
  std::int64_t from_id, to_id;
  double overlap;
};

struct Skeleton {
  Array<Knot> knots;
  Array<Tie> ties;
  /// Each knot's group.
  Array<std::int32_t> groups;
};

/// Leaves `groups` with the other bridges.
std::vector<Bridge> take_bridges_between_borders(Groups& groups) {
  std::vector<Bridge> taken;
  std::size_t kept = 0;
  for (Bridge bridge : groups.bridges) {
    const Weight& piece = groups.groups[groups.group_of[bridge.lower]].weight;
    if (bridge.below.borders > 0 && bridge.below.borders < piece.borders) {
      taken.push_back(bridge);
      continue;
    }
    if (bridge.below.borders > 0) {
      bridge = {bridge.lower, bridge.upper, piece.without(bridge.below), bridge.edge};
    }
    groups.bridges[kept++] = bridge;
  }
  groups.bridges.resize(kept);
  return taken;
}

Skeleton skeleton_of(Team& team, const Patch& patch, Groups& groups) {
  const Network& network = patch.network();
  const auto is_in_piece = [&](std::size_t node) {
    return groups.group_of[node] >= 0 && groups.groups[groups.group_of[node]].weight.borders > 0;
  };
  const std::vector<Bridge> between = take_bridges_between_borders(groups);
  Array<std::int32_t> cut_from(network.size(), -1);
  for (const Bridge& bridge : between) {
    cut_from[bridge.lower] = bridge.upper;
  }
  DisjointSets sets(network.size());
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    network.each_edge(node, [&](std::size_t edge) {
      const std::int32_t other = network.neighbours[edge];
      if (other < node && network.joins(node, edge, Bond::link) && cut_from[node] != other &&
          cut_from[other] != node && is_in_piece(node)) {
        sets.join(node, other);
      }
    });
  }

  struct End {
    std::int32_t knot;
    Shift image;
  };
  Skeleton skeleton;
  Array<End> ends(network.size(), End{-1, {}});
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    if (!is_in_piece(node)) {
      continue;
    }
    std::int32_t& knot = ends[sets.root(node)].knot;
    if (knot < 0) {
      knot = std::int32_t(skeleton.knots.size());
      skeleton.knots.push_back(
          {{},
           groups.groups[groups.group_of[node]].spans,
           network.spheres[node].center + network.lattice.offset(groups.image_of(node))});
      skeleton.groups.push_back(groups.group_of[node]);
    }
    skeleton.knots[knot].weight.add(network.weight_of(node));
    ends[node] = {knot, groups.image_of(node)};
  }
  const auto first_knot = std::int32_t(team.starts(skeleton.knots.size())[team.rank()]);
  for (End& end : ends) {
    end.knot += first_knot;
  }
  patch.update_ghosts(ends);

  const auto tie = [&](std::size_t node, std::size_t edge) {
    const std::int32_t other = network.neighbours[edge];
    skeleton.ties.push_back({ends[node].knot, ends[other].knot,
                             ends[node].image + network.shift(edge) - ends[other].image,
                             patch.id(node), patch.id(other), network.overlap_at(node, edge)});
  };
  for (const Bridge& bridge : between) {
    tie(bridge.start(network), bridge.edge);
  }
  patch.each_own_pair([&](std::size_t node, std::size_t edge) {
    if (network.bonds[edge] >= Bond::link && !patch.owns(network.neighbours[edge])) {
      tie(node, edge);
    }
  });
  // Two ties of a kind are enough to show that neither is a bridge.
  const auto kind = [](const Tie& one) { return std::tie(one.from, one.to, one.shift); };
  std::ranges::sort(skeleton.ties, {}, kind);
  std::size_t kept = 0;
  for (const Tie& one : skeleton.ties) {
    if (kept < 2 || kind(skeleton.ties[kept - 2]) != kind(one)) {
      skeleton.ties[kept++] = one;
    }
  }
  skeleton.ties.resize(kept);
  return skeleton;
}

/// Returns a piece for each knot.
Array<Piece> solve(const Array<Knot>& knots, const Array<Tie>& ties, const Lattice& lattice,
                   Joints& joints) {
  Graph graph;
  graph.first_edge.assign(knots.size() + 1, 0);
  Contacts rows;
  for (const Tie& tie : ties) {
    rows.pairs.push_back({tie.from, tie.to});
    rows.shifts.push_back(tie.shift);
    ++graph.first_edge[tie.from];
    ++graph.first_edge[tie.to];
  }
  graph.list_edges(rows, Array<Bond>(ties.size(), Bond::link), true);
  std::ranges::transform(knots, std::back_inserter(graph.weights), &Knot::weight);
  Groups groups(graph);
  joints.count = std::int32_t(groups.groups.size());

  std::vector<const Bridge*> above(knots.size(), nullptr);
  for (const Bridge& bridge : groups.bridges) {
    above[bridge.lower] = &bridge;
  }
  for (const Tie& tie : ties) {
    for (const Tie& end : {tie, Tie{tie.to, tie.from, {}, tie.to_id, tie.from_id, tie.overlap}}) {
      if (const Bridge* bridge = above[end.to]; bridge != nullptr && bridge->upper == end.from) {
        const std::int32_t joint = groups.group_of[end.to];
        joints.links.push_back(fragile_link(end.from_id, end.to_id, bridge->below,
                                            groups.groups[joint].weight, joint, end.overlap));
      }
    }
  }
  for (std::size_t knot = 0; knot < knots.size(); ++knot) {
    auto& spans = groups.groups[groups.group_of[knot]].spans;
    std::ranges::transform(spans, knots[knot].spans, spans.begin(), std::logical_or());
  }
  Array<Piece> pieces(knots.size());
  for (std::size_t knot = 0; knot < knots.size(); ++knot) {
    const Groups::Group& joint = groups.groups[groups.group_of[knot]];
    const std::int32_t first = groups.members[joint.first];
    pieces[knot] = {0,
                    groups.group_of[knot],
                    joint.weight,
                    joint.spans,
                    groups.images[knot],
                    joint.spanning() ? lattice.box().origin
                                     : knots[first].place + lattice.offset(groups.images[first])};
  }
  return pieces;
}

} // namespace

Joints join_groups(Team& team, const Patch& patch, Groups& groups) {
  const Skeleton own = skeleton_of(team, patch, groups);
  const Mail<Knot> knots = team.to_first(own.knots);
  const Mail<Tie> ties = team.to_first(own.ties);
  Joints joints;
  const Array<Piece> pieces =
      team.reply(solve(knots.items, ties.items, patch.network().lattice, joints), knots.starts);
  joints.piece_of.assign(groups.groups.size(), -1);
  for (std::size_t knot = 0; knot < pieces.size(); ++knot) {
    if (const std::int32_t group = own.groups[knot]; joints.piece_of[group] < 0) {
      joints.piece_of[group] = std::int32_t(joints.pieces.size());
      joints.pieces.emplace_back(pieces[knot]).group = group;
      groups.groups[group].spans = pieces[knot].spans;
    }
  }
  return joints;
}

} // namespace graintouch::mpi
