#include "search/tree_builder.hpp"

#include <atomic>
#include <bit>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/packer.hpp"

namespace graintouch::search {

template <class Real> void TreeBuilder<Real>::build(const Query& query, Tree& tree) {
  distributor_.distribute(query, tree);

  // A block has fewer nodes than leaves. About a fifth of this is used, and only that is touched.
  const std::size_t root_nodes = divide_up(tree.blocks.size(), node_width);
  const std::size_t most_nodes = root_nodes + query.size() / leaf_width;
  resize_discarding(tree.node_bytes, most_nodes * sizeof(Node<Real>));
  resize_discarding(tree.links, most_nodes * node_width);
  std::atomic<std::uint32_t> next_node = static_cast<std::uint32_t>(root_nodes);
  const std::size_t heap_leaves = std::bit_ceil(tree.blocks.size());
  tree.block_heap.assign(2 * heap_leaves, {});
  workers_.resize(static_cast<std::size_t>(query.threads));
  parallel_for(query.threads, tree.blocks.size(), [&](std::size_t index, int thread) {
    Worker& worker = workers_[thread];
    Block& block = tree.blocks[index];
    const std::size_t first = block.first_leaf * leaf_width;
    worker.tiler.tile({as<Record<Real>>(tree.leaf_bytes) + first, &tree.ids[first]}, block.grains);
    block.nodes = static_cast<std::uint32_t>(worker.tiler.outline().nodes().size());
    block.first_node = next_node.fetch_add(block.nodes);
    pack_block(worker.tiler, index, query.gap, tree, worker.bounds);
    tree.block_heap[heap_leaves + index] = block.bounds;
  });
  for (std::size_t entry = 2 * heap_leaves - 1; entry > 1; --entry) {
    tree.block_heap[entry / 2].include(tree.block_heap[entry]);
  }
}

template class TreeBuilder<float>;
template class TreeBuilder<double>;

} // namespace graintouch::search
