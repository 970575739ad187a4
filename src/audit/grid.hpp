// A sector grid on one cloud: its verdict, and advice on a better one.
#pragma once

#include "agglomerate/network.hpp"
#include "audit/sectors.hpp"

namespace graintouch::audits {

using agglomerate::Bond;
using agglomerate::Network;

/// Throws `Error` for a setting that no code could have.
void check_grid(const SectorGrid& grid);

/// The `count` largest nodes, largest first. Of equal grains, the input's first comes first.
Array<std::int32_t> largest_nodes(const Network& network, std::size_t count);

/// A network's nodes in a grid.
class Binning {
public:
  /// `by_size` holds at least the nodes that are split off and one more, if there is one.
  Binning(const Network& network, const SectorGrid& grid, std::span<const std::int32_t> by_size);

  [[nodiscard]] Place place(std::size_t a, std::size_t b) const;
  [[nodiscard]] bool finds(std::size_t a, std::size_t b) const {
    return searches(grid_, place(a, b));
  }

  /// With a `stride` above 1, the checks are estimated from one grain in so many.
  [[nodiscard]] GridWork work(std::size_t stride = 1) const;
  [[nodiscard]] GridVerdict verdict() const;
  /// The verdict without its counts.
  [[nodiscard]] GridVerdict guarantee() const;
  [[nodiscard]] bool binned(std::size_t node) const;

private:
  const Network& network_;
  SectorGrid grid_;
  Sectors sectors_;
  std::size_t split_;
  /// The largest node in the grid, or -1 if all are split off.
  std::int32_t largest_;
};

/// Many settings are compared on a sample of about 20,000 grains.
constexpr std::size_t sample_stride(std::size_t grains) {
  return std::max<std::size_t>(1, grains / 20'000);
}

/// The part of a grid's work that follows from the grain count alone.
GridWork fixed_work(const SectorGrid& grid, std::size_t grains);

std::optional<Advice> advise(const Network& network);

} // namespace graintouch::audits
