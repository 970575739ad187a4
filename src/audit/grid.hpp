// A sector grid on one cloud: its verdict, and advice on a better one.
#pragma once

#include "agglomerate/network.hpp"
#include "audit/sectors.hpp"

namespace graintouch::audits {

using agglomerate::Bond;
using agglomerate::Network;

/// Throws `Error` for a setting that no code could have.
void check_grid(const SectorGrid& grid);

/// Of equal grains, the input's first counts as the larger.
inline bool is_larger(const Network& network, std::size_t a, std::size_t b) {
  const double one = network.spheres[a].radius, other = network.spheres[b].radius;
  return one != other ? one > other : network.grain[a] < network.grain[b];
}

/// The `count` largest nodes, largest first.
Array<std::int32_t> largest_nodes(const Network& network, std::size_t count);

/// Some of a network's nodes, and where they lie in any grid.
struct Sample {
  /// Many settings are compared on this many grains, or on all if there are up to twice as many.
  static constexpr std::size_t usual = 20'000;
  static constexpr std::size_t all = ~std::size_t{0};

  Sample(const Network& network, std::size_t wanted);

  /// One grain in so many is taken.
  std::size_t stride;
  Array<std::int32_t> nodes;
  Array<Vec3> locations;
};

/// A network's nodes in a grid.
class Binning {
public:
  /// `by_size` holds at least the nodes that are split off and one more, if there is one.
  Binning(const Network& network, const SectorGrid& grid, std::span<const std::int32_t> by_size);

  [[nodiscard]] Place place(std::size_t a, std::size_t b) const;
  /// Each node's sector.
  [[nodiscard]] Array<Sector> homes(const Sample& all) const;
  [[nodiscard]] bool finds(std::span<const Sector> homes, std::size_t a, std::size_t b) const {
    return searches(grid_, sectors_.apart(homes[a], homes[b]).place(grid_.shell)) || !binned(a) ||
           !binned(b);
  }

  /// The checks are an estimate unless the sample has every grain.
  [[nodiscard]] GridWork work(const Sample& sample) const;
  [[nodiscard]] GridVerdict verdict(const Sample& all) const;
  /// The verdict without its counts.
  [[nodiscard]] GridVerdict guarantee() const;
  [[nodiscard]] bool binned(std::size_t node) const {
    return split_ == 0 || (largest_ >= 0 && !is_larger(network_, node, largest_));
  }

private:
  const Network& network_;
  SectorGrid grid_;
  Sectors sectors_;
  std::size_t split_;
  /// The largest node in the grid, or -1 if all are split off.
  std::int32_t largest_;
};

/// The part of a grid's work that follows from the grain count alone.
GridWork fixed_work(const SectorGrid& grid, std::size_t grains);

std::optional<Advice> advise(const Network& network, const Sample& all);

} // namespace graintouch::audits
