#include "search/query.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/parallel.hpp"

namespace graintouch::search {

void check_distance(const char* name, double distance) {
  if (!is_distance(distance)) {
    throw Error(fmt::format("the {} must be finite and not negative, but is {}", name, distance));
  }
}

Query::Query(Centers centers, Radii radii, const Box& box, double gap, int threads)
    : centers(centers), radii(radii), lattice(box), gap(gap), threads(resolve_threads(threads)) {
  if (centers.size() != radii.size()) {
    throw Error(fmt::format("there are {} centres but {} radii", centers.size(), radii.size()));
  }
  check_size(size());
  check_distance("gap", gap);
}

void Query::check_grains(std::size_t begin, std::size_t end) const {
  for (std::size_t grain = begin; grain < end; ++grain) {
    if (!valid(grain)) {
      refuse_grain(grain, centers[grain], radii[grain]);
    }
  }
}

void check_size(std::size_t grains) {
  if (grains > max_grains) {
    throw Error(fmt::format("there are {} grains, and the limit is {}", grains, max_grains));
  }
}

void refuse_grain(std::size_t grain, const Vec3& center, double radius) {
  if (!is_finite(center)) {
    throw Error(fmt::format("grain {} has a centre that is not finite: ({})", grain,
                            fmt::join(center, ", ")));
  }
  if (!is_distance(radius)) {
    throw Error(fmt::format("grain {} has a radius of {}; it must be finite and not negative",
                            grain, radius));
  }
  throw Error(fmt::format("grain {} at ({}) is more than {} box lengths from the periodic box",
                          grain, fmt::join(center, ", "), Lattice::max_cells_away));
}

} // namespace graintouch::search
