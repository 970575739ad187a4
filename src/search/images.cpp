#include "search/images.hpp"

#include <fmt/core.h>

namespace graintouch::search {
namespace {

double reach_of(const Query& query, const Bounds& bounds) { return 2 * bounds.radius() + query.gap; }

} // namespace

ShiftRange reachable_images(const Query& query, const Tree& tree, const Bounds& bounds) {
  const Lattice& lattice = query.lattice;
  ShiftRange range;
  if (!lattice.periodic()) {
    return range;
  }
  const Vec3 low = 0.5 * (Vec3{bounds.low[0], bounds.low[1], bounds.low[2]} - lattice.box().origin);
  const Vec3 high =
      0.5 * (Vec3{bounds.high[0], bounds.high[1], bounds.high[2]} - lattice.box().origin);
  const Vec3 middle = lattice.in_edges(low + high);
  const Vec3 half_width = lattice.span_in_edges(high - low, 0);
  const Vec3 reach = lattice.span_in_edges({}, reach_of(query, bounds));
  const double slack = 1e-4 + 1e-6 * sum_of_magnitudes(reach); // Covers the rounding of fractions.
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

void check_image_count(const Query& query, const Tree& tree) {
  if (!query.lattice.periodic() || query.size() == 0) {
    return;
  }
  const Vec3 reach = query.lattice.span_in_edges({}, reach_of(query, tree.block_heap[1]));
  const double images = (2 * reach[0] + 1) * (2 * reach[1] + 1) * (2 * reach[2] + 1);
  if (images <= max_images) {
    return;
  }
  std::size_t largest = 0;
  for (std::size_t grain = 1; grain < query.size(); ++grain) {
    largest = query.radii[grain] > query.radii[largest] ? grain : largest;
  }
  throw ResultTooLarge(fmt::format(
      "grain {}, of radius {} with a gap of {}, reaches about {:.3g} periodic images, and the "
      "limit is {:.0f}. Check that the box and the sizes are in the same unit",
      largest, query.radii[largest], query.gap, images, max_images));
}

} // namespace graintouch::search
