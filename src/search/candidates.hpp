#pragma once

#include "search/searcher.hpp"

namespace graintouch::search {

/// The pairs that were within a skin of touching at the last search.
class Candidates {
public:
  /// Like `Searcher::find`, but it searches only if a change could hide a pair. Returns whether it
  /// did.
  bool find(Searcher& searcher, const Query& query, double skin, std::size_t bytes_per_row,
            Contacts& result);

private:
  void rebuild(Searcher& searcher, const Query& query, double skin, std::size_t bytes_per_row);
  bool follow(const Query& query);
  template <bool Periodic>
  std::size_t filter(const Query& query, std::size_t begin, std::size_t end, Pair* pairs,
                     Shift* shifts) const;

  bool valid_ = false;
  Box box_;
  /// The gap of the search, skin included.
  double reach_ = 0;
  /// Grains are numbered here by their place in the tree, so that partners are near in memory.
  Contacts candidates_;
  Array<std::uint32_t> place_of_;
  Array<std::int32_t> grain_at_;
  /// In input order, at the last search.
  Array<Record<double>> searched_;
  /// By place, now.
  Array<Record<double>> current_;
  /// By place: the cells that the caller has wrapped a grain by since the search.
  Array<Shift> jumps_;
  OrderedOutput output_;
};

} // namespace graintouch::search
