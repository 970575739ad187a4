#include "search/images.hpp"

#include <fmt/core.h>

namespace graintouch::search {
namespace {

/// Covers the rounding of fractions.
double slack_for(const Vec3& reach) { return 1e-4 + 1e-6 * sum_of_magnitudes(reach); }

} // namespace

double reach_of(const Query& query, const Tree& tree, const Bounds<double>& bounds) {
  return 2 * bounds.radius() / tree.precision.scale + tree.precision.gap(query);
}

ShiftRange reachable_images(const Query& query, const Tree& tree, const Bounds<double>& bounds) {
  const Lattice& lattice = query.lattice;
  ShiftRange range;
  if (!lattice.periodic()) {
    return range;
  }
  const auto half_from_corner = [&](const Record<double>& stored) {
    const Vec3 point = (1 / tree.precision.scale) * center_of(stored) + tree.precision.origin;
    return 0.5 * (point - lattice.box().origin);
  };
  const Vec3 low = half_from_corner(bounds.low);
  const Vec3 high = half_from_corner(bounds.high);
  const Vec3 middle = lattice.in_edges(low + high);
  const Vec3 half_width = lattice.span_in_edges(high - low, 0);
  const Vec3 reach = lattice.span_in_edges({}, reach_of(query, tree, bounds));
  const double slack = slack_for(reach);
  for (int axis = 0; axis < 3; ++axis) {
    const double first = tree.fractions.low[axis];
    const double last = tree.fractions.high[axis];
    const double from = std::max(middle[axis] - half_width[axis], first) - reach[axis] - slack;
    const double to = std::min(middle[axis] + half_width[axis], last) + reach[axis] + slack;
    if (lattice.box().periodic[axis]) {
      range.low[axis] = static_cast<std::int32_t>(std::ceil(from - last));
      range.high[axis] = static_cast<std::int32_t>(std::floor(to - first));
    }
  }
  return range;
}

Shift farthest_images(const Lattice& lattice, double reach) {
  const Vec3 edges = lattice.span_in_edges({}, reach);
  Shift farthest{};
  for (int axis = 0; axis < 3; ++axis) {
    if (lattice.box().periodic[axis]) {
      farthest[axis] = static_cast<std::int32_t>(1 + edges[axis] + slack_for(edges));
    }
  }
  return farthest;
}

double count_images(const Lattice& lattice, double reach) {
  if (!lattice.periodic()) {
    return 1;
  }
  const Vec3 edges = lattice.span_in_edges({}, std::min(reach, std::numeric_limits<double>::max()));
  return (2 * edges[0] + 1) * (2 * edges[1] + 1) * (2 * edges[2] + 1);
}

void check_image_count(const Query& query, double reach) {
  const double images = count_images(query.lattice, reach);
  if (images <= max_images || query.size() == 0) {
    return;
  }
  std::size_t largest = 0;
  for (std::size_t grain = 1; grain < query.size(); ++grain) {
    largest = query.radii[grain] > query.radii[largest] ? grain : largest;
  }
  refuse_images(largest, query.radii[largest], query.gap, images);
}

void refuse_images(std::size_t grain, double radius, double gap, double images) {
  throw ResultTooLarge(fmt::format(
      "grain {}, of radius {} with a gap of {}, reaches about {:.3g} periodic images, and the "
      "limit is {:.0f}. Check that the box and the sizes are in the same unit",
      grain, radius, gap, images, max_images));
}

} // namespace graintouch::search
