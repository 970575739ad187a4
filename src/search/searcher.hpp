#pragma once

#include "search/block_search.hpp"
#include "search/ordered_output.hpp"
#include "search/tree_builder.hpp"

namespace graintouch::search {

/// The whole search, from grains to unsorted pairs. It keeps its memory between calls.
class Searcher {
public:
  /// Fills `result.pairs`, and `result.shifts` if the query asks. The caller needs `bytes_per_row`
  /// for each contact in all, and `ResultTooLarge` is thrown if memory does not hold that.
  void find(const Query& query, std::size_t bytes_per_row, Contacts& result);

  std::uint64_t count(const Query& query);

  /// Only builds the tree.
  void index(const Query& query);

  /// The tree of the last search.
  [[nodiscard]] const Tree& tree() const { return tree_; }

  /// The `grains` grains of the last search in the order of its tree, which keeps neighbours
  /// together.
  [[nodiscard]] Array<std::int32_t> order(std::size_t grains) const;

private:
  template <class Search> auto with_tree(const Query& query, const Search& search);
  void collect(const Query& query, std::size_t bytes_per_row, Contacts& result);
  bool collect_in_one_pass(const Query& query, Contacts& result);
  std::vector<std::uint64_t> count_blocks(const Query& query, std::uint64_t max_rows,
                                          std::size_t bytes_per_row);

  Tree tree_;
  TreeBuilder<float> float_builder_;
  TreeBuilder<double> double_builder_;
  std::vector<BlockSearch> workers_;
  OrderedOutput output_;
};

} // namespace graintouch::search
