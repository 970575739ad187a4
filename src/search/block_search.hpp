#pragma once

#include "search/scan.hpp"

namespace graintouch::search {

/// Receives some contacts. The shifts are empty if they are all zero or are not wanted.
using ContactSink = std::function<void(std::span<const Pair> pairs, std::span<const Shift> shifts)>;

/// Finds one block's share of the contacts. Of two blocks, the one with the larger grain finds the
/// contacts between them, so only that one has to try the images that its large grain reaches.
class alignas(64) BlockSearch {
public:
  /// Throws `TooCoarse` if a float tree gives many hits that are no contacts.
  void find(const Query& query, const Tree& tree, std::uint32_t block, const ContactSink& sink);

  struct Count {
    std::uint64_t contacts = 0;
    /// Those that were found one by one. The rest join blocks whose grains all touch.
    std::uint64_t tested = 0;
  };
  Count count(const Query& query, const Tree& tree, std::uint32_t block);

private:
  void search(const Query& query, const Tree& tree, std::uint32_t block, const ContactSink& sink,
              std::uint64_t* untested);
  void find_partners(const Tree& tree, std::uint32_t block, const Shift& shift, const Vec3& offset,
                     double gap);
  std::size_t resolve(const Query& query, std::span<const Hit> hits, bool sure, const Shift& shift);

  ScanStacks stacks_;
  std::vector<std::uint32_t> partners_;
  Array<Pair> pairs_;
  Array<Shift> shifts_;
};

} // namespace graintouch::search
