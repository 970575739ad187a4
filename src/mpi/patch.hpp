#pragma once

#include <algorithm>

#include "agglomerate/network.hpp"
#include "mpi/balance.hpp"

namespace graintouch::mpi {

/// One rank's part of a frame as a network, with every grain of another rank that is within reach
/// of it. The network's grains are in the order of the whole frame.
class Patch {
public:
  Patch(Team& team, Array<Grain> own, const Box& box, double gap, double reach, int threads);

  [[nodiscard]] agglomerate::Network& network() { return *network_; }
  [[nodiscard]] const agglomerate::Network& network() const { return *network_; }
  [[nodiscard]] bool owns(std::size_t node) const { return network_->owns(node); }
  [[nodiscard]] std::int64_t id(std::size_t node) const { return ids_[network_->grain[node]]; }
  [[nodiscard]] std::int64_t position(std::size_t node) const {
    return positions_[network_->grain[node]];
  }

  /// Calls `visit(node, edge)` for the pairs whose first grain is this rank's.
  template <class Visit> void each_own_pair(const Visit& visit) const {
    network_->each_pair([&](std::size_t node, std::size_t edge) {
      if (owns(node)) {
        visit(node, edge);
      }
    });
  }

  /// Gives each ghost the value that its owner has. There is a value for each node.
  template <class Value> void update_ghosts(Array<Value>& values) const {
    Array<Value> outgoing(lent_.items.size());
    std::ranges::transform(lent_.items, outgoing.begin(),
                           [&](std::int32_t grain) { return values[network_->node_of[grain]]; });
    const Array<Value> arrived = team_.reply(outgoing, lent_.starts);
    for (std::size_t at = 0; at < arrived.size(); ++at) {
      values[network_->node_of[ghosts_[at]]] = arrived[at];
    }
  }

private:
  Mail<std::int32_t> grains_to_lend(const Array<Grain>& own, const Box& box, double reach,
                                    int threads);

  Team& team_;
  Array<std::int64_t> ids_, positions_;
  /// The grains that are ghosts on each other rank, and this rank's ghosts as they arrive.
  Mail<std::int32_t> lent_;
  Array<std::int32_t> ghosts_;
  std::optional<agglomerate::Network> network_;
};

} // namespace graintouch::mpi
