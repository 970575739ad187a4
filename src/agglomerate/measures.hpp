#pragma once

#include <functional>

#include "agglomerate/groups.hpp"
#include "core/pool.hpp"

namespace graintouch::agglomerate {

/// How far a network must reach for these options. Throws `Error` for bad ones.
double reach_of(const AnalysisOptions& options);

/// From the most grains to the fewest, and then by the first id.
template <class Ranked> bool ranks_before(const Ranked& a, const Ranked& b) {
  return a.grains != b.grains ? a.grains > b.grains : a.first_id < b.first_id;
}

/// The area and volume of each of a network's own nodes, and what they add up to.
class Measures {
public:
  /// The `side_jobs` run beside the areas, which all threads can share.
  Measures(const Network& network, double oxide_shell,
           std::initializer_list<std::function<void()>> side_jobs);

  void add_volume_terms(const Groups& groups);
  /// The terms of a group count from its first node. They then count from a point `d` before that.
  void move_volume_origin(std::span<const std::int32_t> nodes, const Vec3& d);

  [[nodiscard]] double area(std::size_t node) const { return areas_[node]; }

  /// All but the first id. The centre is where the group lies around its first node.
  [[nodiscard]] Agglomerate describe(const Groups& groups, std::size_t group) const;

  /// Fills what follows from the nodes and agglomerates. `total` has its count of links.
  void add_up(const std::function<bool(std::size_t)>& is_lone,
              std::span<const Agglomerate> agglomerates, Pool& pool, Statistics& total) const;

private:
  void measure_size(std::span<const std::int32_t> nodes, Agglomerate& agglomerate) const;
  void measure_shape(const Groups& groups, std::span<const std::int32_t> nodes,
                     Agglomerate& agglomerate) const;

  const Network& network_;
  Array<double> areas_, volume_terms_;
  Array<Vec3> normals_;
};

} // namespace graintouch::agglomerate
