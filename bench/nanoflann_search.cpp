// Each grain, in tree order, searches its own diameter and keeps the partners that are smaller.
#include <nanoflann.hpp>

#include "peers.hpp"

namespace {

using graintouch::Pair;

struct Points {
  const Cloud& cloud;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return cloud.centers.size(); }
  [[nodiscard]] double kdtree_get_pt(std::size_t grain, std::size_t axis) const {
    return cloud.centers[grain][axis];
  }
  template <class Bounds> bool kdtree_get_bbox(Bounds& /*bounds*/) const { return false; }
};

/// Takes hits straight into the pair list, which is quicker than nanoflann's own result sets.
struct SmallerPartners {
  const Cloud& cloud;
  std::int32_t grain;
  double radius;
  std::vector<Pair>& pairs;

  static bool full() { return true; }
  [[nodiscard]] double worstDist() const { return 4 * radius * radius; }
  bool addPoint(double squared_distance, std::uint32_t index) {
    const auto other = static_cast<std::int32_t>(index);
    const double reach = radius + cloud.radii[other];
    if (std::pair(cloud.radii[other], other) < std::pair(radius, grain) &&
        squared_distance < reach * reach) {
      pairs.push_back({std::min(grain, other), std::max(grain, other)});
    }
    return true;
  }
};

template <class Tree> const auto& tree_order(const Tree& tree) {
  if constexpr (requires { tree.vAcc_; }) {
    return tree.vAcc_;
  } else {
    return tree.vAcc;
  }
}

} // namespace

void nanoflann_search(const Cloud& cloud, std::vector<Pair>& pairs) {
  using Tree =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Points>, Points, 3>;
  const Points points{cloud};
  const Tree tree(3, points, {24});
  pairs.clear();
  for (const auto grain : tree_order(tree)) {
    SmallerPartners partners{cloud, static_cast<std::int32_t>(grain), cloud.radii[grain], pairs};
    tree.findNeighbors(partners, cloud.centers[grain].data(), {});
  }
}
