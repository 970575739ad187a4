#include "search/query.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/parallel.hpp"

namespace graintouch::search {

void check_distance(const char* name, double distance) {
  if (!(distance >= 0 && std::isfinite(distance))) {
    throw Error(fmt::format("the {} must be finite and not negative, but is {}", name, distance));
  }
}

Query::Query(Centers centers, Radii radii, const Box& box, double gap, int threads)
    : centers(centers), radii(radii), lattice(box), gap(gap), threads(resolve_threads(threads)) {
  if (centers.size() != radii.size()) {
    throw Error(fmt::format("there are {} centres but {} radii", centers.size(), radii.size()));
  }
  if (size() > max_grains) {
    throw Error(fmt::format("there are {} grains, and the limit is {}", size(), max_grains));
  }
  check_distance("gap", gap);
}

void Query::check_grains(std::size_t begin, std::size_t end) const {
  for (std::size_t grain = begin; grain < end; ++grain) {
    const Vec3 center = centers[grain];
    const double radius = radii[grain];
    if (!std::ranges::all_of(center, [](double value) { return std::isfinite(value); })) {
      throw Error(fmt::format("grain {} has a centre that is not finite: ({})", grain,
                              fmt::join(center, ", ")));
    }
    if (!(radius >= 0 && std::isfinite(radius))) {
      throw Error(fmt::format("grain {} has a radius of {}; it must be finite and not negative",
                              grain, radius));
    }
    if (!lattice.within_limits(center)) {
      throw Error(fmt::format("grain {} at ({}) is more than {} box lengths from the periodic box",
                              grain, fmt::join(center, ", "), Lattice::max_cells_away));
    }
  }
}

} // namespace graintouch::search
