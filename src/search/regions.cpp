#include "search/regions.hpp"

namespace graintouch::search {
namespace {

/// Trying more images than this costs more than it saves.
constexpr double most_images = 64;

/// A stored centre is off by less than its pad, and a wrapped one by less than `wrapping_error`.
Region region_of(const Query& query, const Precision& precision, const Bounds<double>& stored) {
  const double unit = 1 / precision.scale;
  Region region;
  region.high[3] = std::max(0.0, stored.radius() * unit - (precision.floats ? query.gap / 2 : 0));
  for (int axis = 0; axis < 3; ++axis) {
    const double farthest = std::max(-stored.low[axis], stored.high[axis]);
    const double error =
        precision.wrapping_pad +
        (precision.floats ? 2 * Precision::rounding * farthest + Precision::least_pad : 0);
    region.low[axis] = precision.origin[axis] + (stored.low[axis] - error) * unit;
    region.high[axis] = precision.origin[axis] + (stored.high[axis] + error) * unit;
  }
  return region;
}

template <class Real>
void descend(const Query& query, const Tree& tree, std::size_t lane, const RegionTest& wanted,
             const GrainVisit& visit) {
  const Node<Real>& node = as<Node<Real>>(tree.node_bytes)[lane / node_width];
  Bounds<double> stored;
  stored.high[3] = node.radius[lane % node_width];
  for (int axis = 0; axis < 3; ++axis) {
    stored.low[axis] = node.low[axis][lane % node_width];
    stored.high[axis] = node.high[axis][lane % node_width];
  }
  if (std::isnan(stored.radius()) || !wanted(region_of(query, tree.precision, stored))) {
    return;
  }
  const Child child = tree.links[lane].child;
  if ((child & node_flag) != 0) {
    for (std::size_t at = 0; at < node_width; ++at) {
      descend<Real>(query, tree, (child & ~node_flag) * node_width + at, wanted, visit);
    }
    return;
  }
  const auto& [center, radius] = as<Leaf<Real>>(tree.leaf_bytes)[child];
  for (std::size_t at = 0; at < leaf_width; ++at) {
    if (!std::isnan(radius[at])) {
      const Record<double> grain{center[0][at], center[1][at], center[2][at], radius[at]};
      visit(std::int32_t(tree.ids[child * leaf_width + at] & ~wrapped_flag),
            region_of(query, tree.precision, {grain, grain}));
    }
  }
}

/// A third of a region's longest half-edge. A shorter gap holds few grains.
double wide_gap(const Region& region) { return std::ranges::max(region.half_extents()) / 3; }

/// Joins pieces into one region, or into one on each side of a wide gap.
void join(std::span<Region> pieces, int splits_left, std::vector<Region>& joined) {
  Region whole;
  std::ranges::for_each(pieces, [&](const Region& piece) { whole.include(piece); });
  const Vec3 halves = whole.half_extents();
  const auto axis = std::ranges::max_element(halves) - halves.begin();
  std::ranges::sort(pieces, {}, [&](const Region& piece) { return piece.low[axis]; });
  double end = pieces[0].high[axis];
  for (std::size_t at = 1; at < pieces.size() && splits_left > 0; ++at) {
    if (pieces[at].low[axis] / 2 - end / 2 > wide_gap(whole)) {
      join(pieces.first(at), splits_left - 1, joined);
      return join(pieces.subspan(at), splits_left - 1, joined);
    }
    end = std::max(end, pieces[at].high[axis]);
  }
  joined.push_back(whole);
}

} // namespace

Region region_of_all(const Query& query, const Tree& tree) {
  return query.size() == 0 ? Region() : region_of(query, tree.precision, tree.block_heap[1]);
}

Region region_of_block(const Query& query, const Tree& tree, std::size_t block) {
  return region_of(query, tree.precision, tree.blocks[block].bounds);
}

void each_grain_in(const Query& query, const Tree& tree, std::size_t block,
                   const RegionTest& wanted, const GrainVisit& visit) {
  (tree.precision.floats ? descend<float> : descend<double>)(query, tree, block, wanted, visit);
}

std::vector<Region> outline_of_block(const Query& query, const Tree& tree, std::size_t block) {
  const double gap = wide_gap(region_of_block(query, tree, block));
  std::vector<Region> pieces, joined;
  const auto may_hide_a_gap = [&](const Region& region) {
    const bool is_long = std::ranges::max(region.half_extents()) > gap;
    if (!is_long) {
      pieces.push_back(region);
    }
    return is_long;
  };
  each_grain_in(query, tree, block, may_hide_a_gap,
                [&](std::int32_t /*grain*/, const Region& point) { pieces.push_back(point); });
  if (!pieces.empty()) {
    join(pieces, 4, joined);
  }
  return joined;
}

bool may_reach(const Region& a, const Region& b, double reach, const Lattice& lattice) {
  if (a.radius() < 0 || b.radius() < 0) {
    return false;
  }
  // The separations from `a` to `b` fill a box. It grows by the rounding of this test, of the
  // predicate, and of the regions' own conversion.
  Vec3 low, high;
  for (int axis = 0; axis < 3; ++axis) {
    const double error = 0x1p-46 * std::max(-a.low[axis], a.high[axis]) +
                         0x1p-46 * std::max(-b.low[axis], b.high[axis]);
    low[axis] = b.low[axis] - a.high[axis] - error;
    high[axis] = b.high[axis] - a.low[axis] + error;
  }
  const auto is_near = [&](const Vec3& offset, double radius) {
    const auto least = [&](int axis) {
      return std::max({0.0, low[axis] + offset[axis], -high[axis] - offset[axis]});
    };
    const Vec3 d{least(0), least(1), least(2)};
    return dot(d, d) <= radius * radius;
  };
  reach = reach * (1 + 0x1p-40) + 0x1p-500;
  if (!lattice.periodic()) {
    return is_near({}, reach);
  }
  const Vec3 middle = lattice.in_edges(-0.5 * low - 0.5 * high);
  const Vec3 span = lattice.span_in_edges(0.5 * high - 0.5 * low, reach);
  const double slack = 1e-4 + 1e-6 * sum_of_magnitudes(span);
  Vec3 first, last;
  double images = 1;
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = std::ceil(middle[axis] - span[axis] - slack);
    last[axis] = std::floor(middle[axis] + span[axis] + slack);
    images *= last[axis] - first[axis] + 1;
  }
  if (images == 0 || !(images <= most_images)) {
    return images != 0;
  }
  for (auto x = int(first[0]); x <= int(last[0]); ++x) {
    for (auto y = int(first[1]); y <= int(last[1]); ++y) {
      for (auto z = int(first[2]); z <= int(last[2]); ++z) {
        if (is_near(lattice.offset({x, y, z}),
                    reach + lattice.wrapping_error({}, {x, y, z}, reach))) {
          return true;
        }
      }
    }
  }
  return false;
}

} // namespace graintouch::search
