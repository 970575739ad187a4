#pragma once

#include "search/distributor.hpp"
#include "search/packer.hpp"

namespace graintouch::search {

/// Builds the tree for a query, and keeps its memory for the next one.
class TreeBuilder {
public:
  const Tree& build(const Query& query);

private:
  struct alignas(64) Worker {
    Tiler tiler;
    PackScratch scratch;
  };

  Tree tree_;
  Distributor distributor_;
  std::vector<Worker> workers_;
};

} // namespace graintouch::search
