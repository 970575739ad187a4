#pragma once

#include "search/distributor.hpp"
#include "search/tiler.hpp"

namespace graintouch::search {

/// Builds trees in one precision, and keeps its memory for the next one.
template <class Real> class TreeBuilder {
public:
  /// `tree.precision` is set already.
  void build(const Query& query, Tree& tree);

private:
  struct alignas(64) Worker {
    Tiler<Real> tiler;
    std::vector<Bounds<Real>> bounds;
  };

  Distributor<Real> distributor_;
  std::vector<Worker> workers_;
};

} // namespace graintouch::search
