#include "agglomerate/measures.hpp"

#include "agglomerate/sizes.hpp"
#include "agglomerate/surface.hpp"
#include "search/query.hpp"

namespace graintouch::agglomerate {

double reach_of(const AnalysisOptions& options) {
  search::check_distance("oxide shell", options.oxide_shell);
  search::check_distance("sweep's limit", options.sweep.value_or(0));
  return std::max(2 * options.oxide_shell, options.sweep.value_or(0));
}

Measures::Measures(const Network& network, double oxide_shell,
                   std::initializer_list<std::function<void()>> side_jobs)
    : network_(network), areas_(network.size()), volume_terms_(network.size()),
      normals_(network.size()) {
  const auto measure = [&](Surface& surface, std::size_t node) {
    const Exposure bare = network.owns(node) ? surface.expose(node) : Exposure{};
    const Sphere& sphere = network.spheres[node];
    areas_[node] = area_on(sphere, bare);
    normals_[node] = bare.normal;
    volume_terms_[node] = sphere.radius * areas_[node] / 3;
    if (oxide_shell > 0 && bare.area > 0) {
      areas_[node] = std::min(areas_[node], area_on(sphere, surface.expose(node, oxide_shell)));
    }
  };
  each_surface(network, measure, side_jobs);
}

void Measures::add_volume_terms(const Groups& groups) {
  each_surface(network_, [&](Surface& surface, std::size_t node) {
    volume_terms_[node] += surface.volume_from_place(node, normals_[node], groups);
  });
  if (network_.ghosts.empty()) {
    normals_ = Array<Vec3>();
  }
}

void Measures::move_volume_origin(std::span<const std::int32_t> nodes, const Vec3& d) {
  for (const std::int32_t node : nodes) {
    const double radius = network_.spheres[node].radius;
    volume_terms_[node] += radius * radius * dot(d, normals_[node]) / 3;
  }
}

Agglomerate Measures::describe(const Groups& groups, std::size_t group) const {
  Agglomerate agglomerate;
  agglomerate.spans = groups.groups[group].spans;
  measure_size(groups.nodes_of(group), agglomerate);
  measure_shape(groups, groups.nodes_of(group), agglomerate);
  return agglomerate;
}

void Measures::measure_size(std::span<const std::int32_t> nodes, Agglomerate& agglomerate) const {
  Sum mass, volume, summed_volume, exposed, covered;
  GeometricMean mean_radius;
  for (const std::int32_t node : nodes) {
    const double radius = network_.spheres[node].radius;
    mass += network_.masses[node];
    volume += volume_terms_[node];
    summed_volume += sphere_volume(radius);
    exposed += areas_[node];
    covered += sphere_area(radius) - areas_[node];
    mean_radius.include(radius);
  }
  agglomerate.grains = std::ssize(nodes);
  agglomerate.mass = mass.value();
  agglomerate.volume = volume.value();
  agglomerate.equivalent_diameter = diameter_of_volume(summed_volume.value());
  agglomerate.geometric_mean_radius = mean_radius.value();
  agglomerate.exposed_area = exposed.value();
  agglomerate.covered_area = covered.value();
}

void Measures::measure_shape(const Groups& groups, std::span<const std::int32_t> nodes,
                             Agglomerate& agglomerate) const {
  const double per_mass = 1 / agglomerate.mass;
  const auto weight = [&](std::int32_t node) {
    return std::isfinite(per_mass) ? network_.masses[node] * per_mass : 1.0 / double(nodes.size());
  };
  Vec3 center{};
  for (const std::int32_t node : nodes) {
    center = center + weight(node) * groups.place(network_, node);
  }
  double square = 0;
  for (const std::int32_t node : nodes) {
    const Vec3 arm = groups.place(network_, node) - center;
    const double radius = network_.spheres[node].radius;
    square += weight(node) * (dot(arm, arm) + 0.6 * radius * radius);
  }
  agglomerate.radius_of_gyration = std::sqrt(square);
  agglomerate.center = network_.spheres[nodes[0]].center + center;
}

void Measures::add_up(const std::function<bool(std::size_t)>& is_lone,
                      std::span<const Agglomerate> agglomerates, Pool& pool,
                      Statistics& total) const {
  Array<double> diameters;
  diameters.reserve(network_.size());
  Sum agglomerated_mass, mass, volume, summed_volume, exposed, covered;
  for (const Agglomerate& agglomerate : agglomerates) {
    total.include(agglomerate.grains);
    diameters.push_back(agglomerate.equivalent_diameter);
    agglomerated_mass += agglomerate.mass;
    total.spanning_agglomerates += agglomerate.spans == std::array<bool, 3>{} ? 0 : 1;
  }
  for (std::size_t node = 0; node < network_.size(); ++node) {
    if (!network_.owns(node)) {
      continue;
    }
    const double radius = network_.spheres[node].radius;
    if (is_lone(node)) {
      total.include(1);
      diameters.push_back(2 * radius);
    }
    ++total.grains;
    mass += network_.masses[node];
    volume += volume_terms_[node];
    summed_volume += sphere_volume(radius);
    exposed += areas_[node];
    covered += sphere_area(radius) - areas_[node];
    total.d_max = std::max(total.d_max, 2 * radius);
  }
  std::array masses{agglomerated_mass.value(), mass.value()};
  total.volume = volume.value();
  total.summed_volume = summed_volume.value();
  total.exposed_area = exposed.value();
  total.covered_area = covered.value();
  pool.sum_each(total.grains, total.agglomerates, total.lone_grains, total.spanning_agglomerates,
                masses[0], masses[1], total.volume, total.summed_volume, total.exposed_area,
                total.covered_area);
  pool.largest_of_each(total.largest_agglomerate, total.d_max);
  total.agglomerated_mass_share = ratio(masses[0], masses[1]);
  total.mean_coordination = ratio(2 * double(total.links), double(total.grains));
  describe_sizes(diameters, pool, total);
  total.fractal = fit_fractal(agglomerates, pool);
}

} // namespace graintouch::agglomerate
