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

  /// By the divergence theorem, a node adds a third of its radius times its exposed area to its
  /// group's volume, and this. `normal` is that of its exposure without a shell.
  double volume_from_place(std::size_t node, const Vec3& normal, const Groups& groups);

private:
  template <class Counts> Exposure expose(std::size_t node, double shell, const Counts& counts);
  double term_across_faces(std::size_t node, const Groups& groups);

  const Network& network_;
  CapSolver solver_;
  std::vector<Cap> caps_;
  std::vector<Shift> later_cells_;
};

/// Calls `visit(surface, node)` for each node, on the network's threads. The `side_jobs` start
/// first.
template <class Visit>
void each_surface(const Network& network, const Visit& visit,
                  std::initializer_list<std::function<void()>> side_jobs = {}) {
  constexpr std::size_t step = 512;
  const int threads = network.size() <= step ? 1 : network.threads;
  std::vector<std::optional<Surface>> surfaces(threads);
  parallel_for(
      threads, side_jobs.size() + divide_up(network.size(), step),
      [&](std::size_t task, int worker) {
        if (task < side_jobs.size()) {
          return side_jobs.begin()[task]();
        }
        task -= side_jobs.size();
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
