// CGAL intersects the grains' bounding boxes, and the predicate decides the pairs that it reports.
#include <CGAL/box_intersection_d.h>

#include "core/predicate.hpp"
#include "peers.hpp"

void cgal_search(const Cloud& cloud, std::vector<graintouch::Pair>& pairs) {
  using Box = CGAL::Box_intersection_d::Box_with_info_d<double, 3, std::int32_t>;
  static std::vector<Box> boxes;
  boxes.clear();
  for (std::size_t grain = 0; grain < cloud.radii.size(); ++grain) {
    const auto [x, y, z] = cloud.centers[grain];
    const double radius = cloud.radii[grain];
    graintouch::Vec3 low{x - radius, y - radius, z - radius};
    graintouch::Vec3 high{x + radius, y + radius, z + radius};
    boxes.emplace_back(low.data(), high.data(), static_cast<std::int32_t>(grain));
  }
  pairs.clear();
  const auto keep_touching = [&](const Box& one, const Box& other) {
    const std::int32_t i = std::min(one.info(), other.info());
    const std::int32_t j = std::max(one.info(), other.info());
    if (graintouch::touches(graintouch::separation(cloud.centers[i], cloud.centers[j], {}),
                            cloud.radii[i], cloud.radii[j], 0)) {
      pairs.push_back({i, j});
    }
  };
  constexpr std::ptrdiff_t scan_below = 200; // The quickest of 10, 200, 1000 and 4000.
  CGAL::box_self_intersection_d(boxes.begin(), boxes.end(), keep_touching, scan_below);
}
