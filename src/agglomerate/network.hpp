#pragma once

#include "agglomerate/graph.hpp"
#include "core/sphere.hpp"
#include "graintouch/cloud.hpp"

namespace graintouch::agglomerate {

/// The grains as nodes, each with an edge to every grain or image within reach. Nodes are numbered
/// as the search met them, so that neighbours are near in memory too.
struct Network : Graph {
  /// Lists the pairs within `reach` or `gap` of being linked. Throws `Error` for bad input.
  Network(const Cloud& cloud, double gap, double reach, int threads, Device device);

  Lattice lattice;
  double gap;
  int threads;
  std::int64_t contacts = 0;
  std::int64_t links = 0;

  /// For each node: its position in the input, and what the input says of it.
  Array<std::int32_t> grain;
  Array<Sphere> spheres;
  Array<double> slack;
  /// The node of each position in the input.
  Array<std::int32_t> node_of;

  /// Calls `visit(node, edge)` once for each pair, from the end that `Contacts` calls `i`.
  template <class Visit> void each_pair(const Visit& visit) const {
    for (std::size_t node = 0; node < size(); ++node) {
      each_edge(node, [&](std::size_t edge) {
        if (leads(node, edge)) {
          visit(node, edge);
        }
      });
    }
  }

  [[nodiscard]] bool leads(std::size_t node, std::size_t edge) const {
    const std::int32_t other = grain[neighbours[edge]];
    return grain[node] < other || (grain[node] == other && shifts[edge] > Shift{});
  }

  /// From a node's centre to the image at the end of one of its edges.
  [[nodiscard]] Vec3 span(std::size_t node, std::size_t edge) const {
    const Vec3 d = spheres[neighbours[edge]].center - spheres[node].center;
    return is_zero(shift(edge)) ? d : d + lattice.offset(shifts[edge]);
  }

  [[nodiscard]] double overlap_at(std::size_t node, std::size_t edge) const {
    return overlap(span(node, edge), spheres[node].radius, spheres[neighbours[edge]].radius);
  }
};

double slack_of(const Cloud& cloud, std::size_t grain);
double mass_of(const Cloud& cloud, std::size_t grain);

} // namespace graintouch::agglomerate
