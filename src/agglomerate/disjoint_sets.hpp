#pragma once

#include <algorithm>

#include "graintouch/analysis.hpp"

namespace graintouch::agglomerate {

/// Groups of nodes that only ever join, with their census.
class DisjointSets {
public:
  explicit DisjointSets(std::size_t nodes) : parents_(nodes, -1) {
    census_.lone_grains = static_cast<std::int64_t>(nodes);
  }

  /// Each node stands for so many grains.
  explicit DisjointSets(const Array<std::int32_t>& sizes) {
    parents_.reserve(sizes.size());
    for (const std::int32_t size : sizes) {
      parents_.push_back(-size);
      census_.include(size);
    }
  }

  std::int32_t root(std::int32_t node) {
    while (parents_[node] >= 0) {
      const std::int32_t parent = parents_[node];
      node = parents_[parent] < 0 ? parent : parents_[node] = parents_[parent];
    }
    return node;
  }

  [[nodiscard]] std::int32_t size(std::int32_t root) const { return -parents_[root]; }

  /// Returns whether the nodes were apart.
  bool join(std::int32_t a, std::int32_t b) {
    a = root(a);
    b = root(b);
    if (a == b) {
      return false;
    }
    if (size(a) < size(b)) {
      std::swap(a, b);
    }
    const int lone = (size(a) == 1 ? 1 : 0) + (size(b) == 1 ? 1 : 0);
    parents_[a] += parents_[b];
    parents_[b] = a;
    census_.lone_grains -= lone;
    census_.agglomerates += lone - 1;
    census_.largest_agglomerate = std::max<std::int64_t>(census_.largest_agglomerate, size(a));
    return true;
  }

  [[nodiscard]] const Census& census() const { return census_; }

private:
  /// A root holds its group's size, negated.
  Array<std::int32_t> parents_;
  Census census_;
};

} // namespace graintouch::agglomerate
