#pragma once

#include "agglomerate/caps.hpp"
#include "agglomerate/groups.hpp"
#include "core/parallel.hpp"

namespace graintouch::agglomerate {

/// The exposed surface of one node at a time. Lost bonds cover nothing. Use one for each thread.
class alignas(64) Surface {
public:
  explicit Surface(const Network& network) : network_(network) {}

  /// On the unit sphere, with every radius enlarged by `shell`.
  Exposure expose(std::size_t node, double shell = 0);

  /// A node's term in the volume of its group's union, by the divergence theorem. `bare` is its
  /// exposure without a shell.
  double volume_term(std::size_t node, const Exposure& bare, const Groups& groups);

private:
  template <class Counts> Exposure expose(std::size_t node, double shell, const Counts& counts);
  double term_across_faces(std::size_t node, const Groups& groups);

  const Network& network_;
  CapSolver solver_;
  std::vector<Cap> caps_;
  std::vector<Shift> later_cells_;
};

/// Calls `visit(surface, node)` for each node, on the network's threads.
template <class Visit> void each_surface(const Network& network, const Visit& visit) {
  constexpr std::size_t step = 512;
  std::vector<std::optional<Surface>> surfaces(network.threads);
  parallel_for(network.threads, divide_up(network.size(), step), [&](std::size_t task, int worker) {
    Surface& surface = surfaces[worker] ? *surfaces[worker] : surfaces[worker].emplace(network);
    for (auto node = task * step; node < std::min(network.size(), (task + 1) * step); ++node) {
      visit(surface, node);
    }
  });
}

/// The area that an exposure stands for on a grain's own surface.
inline double area_on(const Sphere& sphere, const Exposure& exposure) {
  return exposure.area * sphere.radius * sphere.radius;
}

} // namespace graintouch::agglomerate
