#pragma once

#include <ranges>

#include "core/lattice.hpp"
#include "core/sphere.hpp"
#include "graintouch/cloud.hpp"

namespace graintouch::agglomerate {

/// How two nearby grains stand. Each is also what precedes it, except for `lost`.
enum class Bond : std::uint8_t { lost, near, link, neck, contact };

/// The grains as nodes, each with an edge to every grain or image within reach. Nodes are numbered
/// as the search met them, so that neighbours are near in memory too.
struct Network {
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
  Array<double> masses;
  /// The node of each position in the input.
  Array<std::int32_t> node_of;

  /// For each edge. A pair has one from each end. There are no shifts in an open box.
  Array<std::size_t> first_edge;
  Array<std::int32_t> neighbours;
  Array<Shift> shifts;
  Array<Bond> bonds;

  [[nodiscard]] std::size_t size() const { return grain.size(); }

  template <class Visit> void each_edge(std::size_t node, const Visit& visit) const {
    for (std::size_t edge = first_edge[node], end = first_edge[node + 1]; edge < end; ++edge) {
      visit(edge);
    }
  }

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

  [[nodiscard]] Shift shift(std::size_t edge) const {
    return shifts.empty() ? Shift{} : shifts[edge];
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

} // namespace graintouch::agglomerate
