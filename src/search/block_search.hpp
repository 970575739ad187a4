#pragma once

#include "search/scan.hpp"

namespace graintouch::search {

/// Receives some contacts. The shifts are empty if they are all zero.
using ContactSink = std::function<void(std::span<const Hit> pairs, std::span<const Shift> shifts)>;

/// Finds one block's share of the contacts. Of two blocks, the one with the larger grain finds the
/// contacts between them, so only that one has to try the images that its large grain reaches.
class alignas(64) BlockSearch {
public:
  void find(const Query& query, const Tree& tree, std::size_t block, const ContactSink& sink);

  struct Count {
    std::uint64_t contacts = 0;
    /// Those that were found one by one. The rest join blocks whose grains all touch.
    std::uint64_t tested = 0;
  };
  Count count(const Query& query, const Tree& tree, std::size_t block);

private:
  void search(const Query& query, const Tree& tree, std::size_t block, const ContactSink& sink,
              std::uint64_t* untested);
  void find_partners(const Query& query, const Tree& tree, std::size_t block, const Shift& shift);
  void resolve(const Query& query, std::span<const Hit> hits, const Shift& shift,
               const ContactSink& sink);

  ScanQueues queues_;
  std::vector<std::uint32_t> partners_;
  Array<Hit> pairs_;
  Array<Shift> shifts_;
};

} // namespace graintouch::search
