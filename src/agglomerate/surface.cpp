#include "agglomerate/surface.hpp"

namespace graintouch::agglomerate {

template <class Counts>
Exposure Surface::expose(std::size_t node, double shell, const Counts& counts) {
  const double core = network_.spheres[node].radius;
  const double radius = core + shell;
  if (core == 0) {
    return {};
  }
  caps_.clear();
  for (std::size_t edge = network_.first_edge[node]; edge < network_.first_edge[node + 1]; ++edge) {
    __builtin_prefetch(
        &network_
             .spheres[network_.neighbours[std::min(edge + 48, network_.neighbours.size() - 1)]]);
    const std::int32_t other = network_.neighbours[edge];
    const double other_core = network_.spheres[other].radius;
    const Vec3 d = network_.span(node, edge);
    if (network_.bonds[edge] == Bond::lost || !touches(d, radius, other_core + shell, 0) ||
        !counts(edge)) {
      continue;
    }
    const double square = dot(d, d);
    if (square == 0) {
      if (other_core > core ||
          (other_core == core && network_.grain[other] < network_.grain[node])) {
        return {};
      }
      continue;
    }
    const double distance = std::sqrt(square);
    const double scale = 1 / (distance * radius);
    const double height =
        (square + (core - other_core) * (radius + other_core + shell)) * scale / 2;
    if (height <= -1) {
      return {};
    }
    if (height < 1) {
      caps_.emplace_back(scale * radius * d, height);
    }
  }
  return caps_.empty() ? Exposure{4 * pi, {}} : solver_.expose(caps_);
}

Exposure Surface::expose(std::size_t node, double shell) {
  return expose(node, shell, [](std::size_t /*edge*/) { return true; });
}

/// A spanning group has no closed surface. Its volume in one cell is what that cell adds to the
/// union of the cells before it in lexical order, which comes to this term (docs/areas.md).
double Surface::term_across_faces(std::size_t node, const Groups& groups) {
  const auto cell_of = [&](std::size_t edge) {
    return groups.images[node] + network_.shifts[edge] - groups.images[network_.neighbours[edge]];
  };
  later_cells_.clear();
  network_.each_edge(node, [&](std::size_t edge) {
    if (network_.bonds[edge] == Bond::contact && cell_of(edge) > Shift{}) {
      later_cells_.push_back(cell_of(edge));
    }
  });
  if (later_cells_.empty()) {
    return 0;
  }
  std::ranges::sort(later_cells_);
  later_cells_.erase(std::unique(later_cells_.begin(), later_cells_.end()), later_cells_.end());
  const auto exposure_up_to = [&](const Shift& last) {
    return expose(node, 0, [&](std::size_t edge) { return cell_of(edge) <= last; });
  };
  double term = 0;
  Exposure before = exposure_up_to({});
  for (auto cell = later_cells_.begin(); cell != later_cells_.end() && before.area > 0; ++cell) {
    const Exposure after = exposure_up_to(*cell);
    term -= dot(network_.lattice.offset(*cell), after.normal - before.normal);
    before = after;
  }
  return term;
}

double Surface::volume_from_place(std::size_t node, const Vec3& normal, const Groups& groups) {
  const std::int32_t group = groups.group_of[node];
  if (group < 0) {
    return 0;
  }
  const double radius = network_.spheres[node].radius;
  const double across = groups.groups[group].spanning() ? term_across_faces(node, groups) : 0;
  return radius * radius * (dot(groups.place(network_, node), normal) + across) / 3;
}

} // namespace graintouch::agglomerate
