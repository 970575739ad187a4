#pragma once

#include "search/block_search.hpp"
#include "search/ordered_output.hpp"
#include "search/tree_builder.hpp"

namespace graintouch::search {

/// The whole search, from grains to unsorted pairs. It keeps its memory between calls.
class Searcher {
public:
  /// Fills `result.pairs`, and `result.shifts` if `with_shifts`. The caller needs `bytes_per_row`
  /// for each contact in all, and `ResultTooLarge` is thrown if memory does not hold that.
  /// Returns the tree that it used.
  const Tree& find(const Query& query, bool with_shifts, std::size_t bytes_per_row, Contacts& result);

  std::uint64_t count(const Query& query);

private:
  const Tree& prepare(const Query& query);
  bool find_in_one_pass(const Query& query, const Tree& tree, Contacts& result);
  std::vector<std::uint64_t> count_blocks(const Query& query, const Tree& tree,
                                          std::uint64_t max_rows, std::size_t bytes_per_row);

  TreeBuilder builder_;
  std::vector<BlockSearch> workers_;
  OrderedOutput output_;
};

} // namespace graintouch::search
