#include "report/figures.hpp"

#include "core/lattice.hpp"
#include "core/ranks.hpp"
#include "core/sphere.hpp"

namespace graintouch::report {
namespace {

/// With at most 70 bytes a grain, the page stays under 25 MB.
constexpr std::size_t drawn_grains = 250'000;
constexpr std::size_t size_bins = 32;
constexpr std::int32_t most_links = 24;

/// An agglomerate stays in one piece, unless it spans the box.
Array<Vec3> places_of(const Cloud& cloud, const Analysis* analysis) {
  const Lattice lattice(cloud.box);
  Array<Vec3> places(cloud.size());
  for (std::size_t grain = 0; grain < cloud.size(); ++grain) {
    const std::int32_t group = analysis != nullptr ? analysis->grains.agglomerate[grain] : -1;
    const bool whole = group >= 0 && lattice.periodic() &&
                       analysis->agglomerates.at(group).spans == std::array<bool, 3>{};
    places[grain] = whole ? analysis->grains.unwrapped.at(grain) : cloud.centers[grain];
    if (!whole) {
      lattice.wrap(places[grain]);
    }
  }
  return places;
}

} // namespace

Scene scene_of(const Cloud& cloud, const Analysis* analysis) {
  const Array<Vec3> places = places_of(cloud, analysis);
  Array<double> scratch(places.size());
  const auto value_at = [&](double share, const auto& value) {
    for (std::size_t grain = 0; grain < places.size(); ++grain) {
      scratch[grain] = value(grain);
    }
    return value_at_rank(scratch, std::size_t(share * double(places.size())));
  };
  Vec3 middle;
  for (int axis = 0; axis < 3; ++axis) {
    middle[axis] = value_at(0.5, [&](auto grain) { return places[grain][axis]; });
  }
  const auto distance = [&](std::size_t grain) {
    return std::ranges::max(magnitudes(places[grain] - middle));
  };
  // A grain that has escaped would shrink the rest to a dot.
  const double horizon =
      10 * value_at(0.98, [&](auto grain) { return distance(grain) + cloud.radii[grain]; });
  const double usual_radius = value_at(0.5, [&](auto grain) { return cloud.radii[grain]; });
  std::size_t within = 0;
  for (std::size_t grain = 0; grain < places.size(); ++grain) {
    scratch[grain] = distance(grain) - cloud.radii[grain];
    within += scratch[grain] <= horizon ? 1 : 0;
  }
  const Array<std::int32_t> drawn = positions_of_least(scratch, std::min(within, drawn_grains));

  Scene scene;
  double farthest = std::numeric_limits<double>::min();
  for (const std::int32_t grain : drawn) {
    farthest = std::max(farthest, distance(grain) + cloud.radii[grain]);
  }
  scene.unit = std::max(usual_radius / 1000, farthest / 1e9);
  const auto scaled = [&](const Vec3& place) {
    const Vec3 d = place - middle;
    return std::array{std::llround(d[0] / scene.unit), std::llround(d[1] / scene.unit),
                      std::llround(d[2] / scene.unit)};
  };
  const auto add = [&](const char* name, const auto& value) {
    scene.grains.push_back(column_of(name, drawn, value));
  };
  add_axes(scene.grains, "", drawn, [&](auto grain) { return scaled(places[grain]); });
  add("radius", [&](auto grain) { return std::llround(cloud.radii[grain] / scene.unit); });
  if (analysis != nullptr) {
    const GrainResults& results = analysis->grains;
    add("agglomerate", [&](auto grain) { return results.agglomerate[grain]; });
    add("exposed_percent", [&](auto grain) {
      const double area = sphere_area(cloud.radii[grain]);
      return area > 0 ? std::lround(100 * results.exposed_area[grain] / area) : 100;
    });
  }
  if (cloud.box.any_periodic() && drawn.size() == cloud.size()) {
    std::vector<Vec3> corners{cloud.box.origin};
    for (const Vec3& edge : cloud.box.cell) {
      for (std::size_t at = 0, count = corners.size(); at < count; ++at) {
        corners.push_back(corners[at] + edge);
      }
    }
    add_axes(scene.corners, "", corners,
             [&](const Vec3& corner) { return (1 / scene.unit) * (corner - middle); });
  }
  return scene;
}

Table size_distributions(const Cloud& cloud, const Analysis& analysis) {
  std::vector<double> grains, bodies;
  for (std::size_t grain = 0; grain < cloud.size(); ++grain) {
    grains.push_back(2 * cloud.radii[grain]);
    if (analysis.grains.agglomerate[grain] < 0) {
      bodies.push_back(grains.back());
    }
  }
  for (const Agglomerate& one : analysis.agglomerates) {
    bodies.push_back(one.equivalent_diameter);
  }
  std::erase(grains, 0);
  std::erase(bodies, 0);
  if (bodies.empty()) {
    return {};
  }
  const double low = std::ranges::min(grains) / 1.05;
  const double high = std::ranges::max(bodies) * 1.05;
  const double step = (std::log(high) - std::log(low)) / size_bins;
  std::array<double, size_bins> bins{};
  std::ranges::iota(bins, 0);
  const auto edge = [&](double bin) { return std::exp(std::log(low) + step * bin); };
  Table table{column_of("low", bins, edge),
              column_of("high", bins, [&](double bin) { return edge(bin + 1); })};
  const auto add = [&](const std::string& name, const std::vector<double>& diameters) {
    std::array<double, size_bins> numbers{}, volumes{};
    for (const double diameter : diameters) {
      const auto bin = std::size_t(
          std::clamp((std::log(diameter) - std::log(low)) / step, 0.0, size_bins - 1.0));
      numbers[bin] += 1;
      volumes[bin] += sphere_volume(diameter / high);
    }
    for (const auto& [basis, sums] : {std::pair("_by_number", numbers), {"_by_volume", volumes}}) {
      const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
      table.push_back(column_of(name + basis, sums, [&](double sum) { return sum / total; }));
    }
  };
  add("grains", grains);
  add("bodies", bodies);
  return table;
}

Table coordination_counts(const GrainResults& grains) {
  std::vector<std::int64_t> counts;
  for (const std::int32_t links : grains.coordination) {
    const std::size_t row = std::min(links, most_links);
    counts.resize(std::max(counts.size(), row + 1));
    ++counts[row];
  }
  const auto links = [&](const std::int64_t& row) { return &row - counts.data(); };
  return {column_of("links", counts, links), column_of("grains", counts, std::identity()),
          column_of("or_more", counts, [&](const auto& row) { return links(row) == most_links; })};
}

} // namespace graintouch::report
