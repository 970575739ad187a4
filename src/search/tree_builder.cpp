#include "search/tree_builder.hpp"

#include <atomic>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace graintouch::search {

const Tree& TreeBuilder::build(const Query& query) {
  distributor_.distribute(query, tree_);

  // A block has fewer nodes than leaves. About a sixth of this is used, and only that is touched.
  const std::size_t root_nodes = divide_up(tree_.blocks.size(), fanout);
  resize_discarding(tree_.nodes, root_nodes + query.size() / fanout);
  std::atomic<std::uint32_t> next_node = static_cast<std::uint32_t>(root_nodes);
  const std::size_t heap_leaves = std::bit_ceil(tree_.blocks.size());
  tree_.block_heap.assign(2 * heap_leaves, {});
  workers_.resize(static_cast<std::size_t>(query.threads));
  parallel_for(query.threads, tree_.blocks.size(), [&](std::size_t index, int thread) {
    Worker& worker = workers_[thread];
    Block& block = tree_.blocks[index];
    worker.tiler.tile(&tree_.leaves[block.first_leaf * leaf_doubles], block.grains);
    block.nodes = static_cast<std::uint32_t>(worker.tiler.nodes().size());
    block.first_node = next_node.fetch_add(block.nodes);
    pack_block(worker.tiler, index, tree_, worker.scratch);
    tree_.block_heap[heap_leaves + index] = block.bounds;
  });
  for (std::size_t entry = 2 * heap_leaves - 1; entry > 1; --entry) {
    tree_.block_heap[entry / 2].include(tree_.block_heap[entry]);
  }
  return tree_;
}

} // namespace graintouch::search
