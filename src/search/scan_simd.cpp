// Walks pairs of trees in batches. A batch is one kind of test, so its loop has nothing to mispredict.
#include "search/scan.hpp"

#include <utility>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/scan_simd.cpp"
#include <hwy/foreach_target.h>

#include "search/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace {

using Queue = ScanQueues::Queue;

constexpr std::size_t batch = 128;

/// The end of a queue, with room for `count` more items and for a whole vector's overhang.
HWY_INLINE Item* open(Queue& queue, std::size_t count) {
  if (HWY_UNLIKELY(queue.items.size() < queue.size + count + fanout)) {
    queue.items.resize(2 * (queue.size + count + fanout));
  }
  return queue.items.data() + queue.size;
}

HWY_INLINE void close(Queue& queue, const Item* end) {
  queue.size = static_cast<std::size_t>(end - queue.items.data());
}

/// Takes the newest items, which keeps the queues short and their data in the cache.
HWY_INLINE std::span<const Item> pop_batch(Queue& queue) {
  const std::size_t count = std::min(queue.size, batch);
  queue.size -= count;
  return {queue.items.data() + queue.size, count};
}

/// Appends an item to the queue for its kind of child, without a branch.
HWY_INLINE void route(Item item, Item*& to_nodes, Item*& to_leaves) {
  *to_nodes = item;
  *to_leaves = item;
  to_nodes += item >> 63;
  to_leaves += ~item >> 63;
}

template <bool Shifted> class Walk {
public:
  Walk(const ScanJob& job, ScanQueues& queues, const HitSink& sink)
      : job_(job), queues_(queues), sink_(sink) {}

  void run() {
    queues_.clear(); // An exception may have cut the last walk short.
    for (const std::uint32_t partner : job_.partners) {
      if (!Shifted && partner == job_.block) {
        start_within(job_.tree->blocks[partner]);
      } else {
        *open(queues_.bounds_and_bounds, 1) = Item{job_.block} << 32 | partner;
        ++queues_.bounds_and_bounds.size;
      }
    }
    open_larger_bounds();
    while (queues_.bounds_to_node.size > 0) {
      test_batch<false, false>(queues_.bounds_to_node, queues_.bounds_and_bounds);
      open_larger_bounds();
      work_off(batch);
    }
    work_off(1);
  }

private:
  /// Only a shifted walk tracks direction. A pair of lanes keeps the flag one bit higher.
  static constexpr Item turn = Shifted ? reversed : 0;

  static std::uint64_t link(const Node* nodes, std::size_t lane) {
    return nodes[lane / fanout].link[lane % fanout];
  }

  /// Two grains of a block share a leaf, or part ways at exactly one node.
  void start_within(const Block& block) {
    const std::size_t leaves = divide_up(block.grains, fanout);
    for (std::size_t done = 0; done < leaves; done += batch / 4) {
      test_within<true>(block.first_leaf + done, std::min(leaves - done, batch / 4),
                        queues_.grain_and_grain);
      work_off(batch);
    }
    test_within<false>(block.first_node, block.nodes, queues_.bounds_and_bounds);
  }

  template <bool Leaves> HWY_NOINLINE void test_within(Item first, std::size_t count, Queue& found) {
    const Kernel<Shifted> kernel(job_);
    Item* out = open(found, count * fanout * fanout / 2);
    for (Item child = first; child < first + count; ++child) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane + 1 < fanout; ++lane) {
        const Item probe = child * fanout + lane;
        kernel.template test<Leaves, Leaves>(child << 32 | probe, probe << 32, out, lane + 1);
      }
    }
    close(found, out);
  }

  /// Runs the later stages until each has fewer than `floor` items waiting.
  void work_off(std::size_t floor) {
    while (true) {
      if (queues_.grain_and_grain.size >= 4 * batch) {
        deliver();
      }
      if (queues_.grain_to_leaf.size >= floor) {
        test_batch<true, true>(queues_.grain_to_leaf, queues_.grain_and_grain);
      } else if (queues_.grain_to_node.size >= floor) {
        test_batch<true, false>(queues_.grain_to_node, queues_.grain_and_bounds);
        open_bounds_for_grains();
      } else if (queues_.bounds_to_leaf.size >= floor) {
        test_bounds_to_leaves();
      } else {
        break;
      }
    }
    if (floor == 1 && queues_.grain_and_grain.size > 0) {
      deliver();
    }
  }

  template <bool ProbeIsGrain, bool TargetIsLeaf>
  HWY_NOINLINE void test_batch(Queue& source, Queue& found) {
    const std::span<const Item> items = pop_batch(source);
    const Kernel<Shifted> kernel(job_);
    Item* out = open(found, items.size() * fanout);
    for (const Item item : items) {
      kernel.template test<ProbeIsGrain, TargetIsLeaf>(item, item << 32 | (item & turn) << 1, out);
    }
    close(found, out);
  }

  /// The grains that touch the bounds go on to the child behind those bounds.
  HWY_NOINLINE void test_bounds_to_leaves() {
    const std::span<const Item> items = pop_batch(queues_.bounds_to_leaf);
    const Kernel<Shifted> kernel(job_);
    const Node* const nodes = job_.tree->nodes.data();
    Item* to_nodes = open(queues_.grain_to_node, items.size() * fanout);
    Item* to_leaves = open(queues_.grain_to_leaf, items.size() * fanout);
    for (const Item item : items) {
      const Item next = link(nodes, lane_of(item)) << 32 | (~item & turn);
      if (HWY_UNLIKELY((next & to_node) != 0)) {
        kernel.template test<false, true>(item, next, to_nodes);
      } else {
        kernel.template test<false, true>(item, next, to_leaves);
      }
    }
    close(queues_.grain_to_node, to_nodes);
    close(queues_.grain_to_leaf, to_leaves);
  }

  /// Turns each pair of lanes into the test that `next_test(probe, target, direction)` gives.
  template <class NextTest>
  HWY_INLINE void follow_up(Queue& found, Queue& nodes, Queue& leaves, const NextTest& next_test) {
    const std::span pairs(found.items.data(), std::exchange(found.size, 0));
    Item* to_nodes = open(nodes, pairs.size());
    Item* to_leaves = open(leaves, pairs.size());
    for (const Item pair : pairs) {
      route(next_test((pair & ~(turn << 1)) >> 32, lane_of(pair), pair >> 1 & turn), to_nodes,
            to_leaves);
    }
    close(nodes, to_nodes);
    close(leaves, to_leaves);
  }

  /// Opening the larger of two bounds lets a large grain among small ones soon go on alone.
  HWY_NOINLINE void open_larger_bounds() {
    follow_up(queues_.bounds_and_bounds, queues_.bounds_to_node, queues_.bounds_to_leaf,
              [nodes = job_.tree->nodes.data()](Item probe, Item target, Item direction) {
                const std::uint64_t probe_link = link(nodes, probe);
                const std::uint64_t target_link = link(nodes, target);
                const Item onward = target_link << 32 | direction | probe;
                const Item back = probe_link << 32 | (direction ^ turn) | target;
                const Item target_is_larger = (probe_link >> 32) - (target_link >> 32);
                return back ^ ((back ^ onward) & -(target_is_larger >> 63));
              });
  }

  HWY_NOINLINE void open_bounds_for_grains() {
    follow_up(queues_.grain_and_bounds, queues_.grain_to_node, queues_.grain_to_leaf,
              [nodes = job_.tree->nodes.data()](Item grain, Item target, Item direction) {
                return link(nodes, target) << 32 | direction | grain;
              });
  }

  HWY_NOINLINE void deliver() {
    Queue& found = queues_.grain_and_grain;
    const std::span hits(found.items.data(), std::exchange(found.size, 0));
    const std::uint32_t* const ids = job_.tree->ids.data();
    for (Hit& hit : hits) {
      const Hit both = Hit{ids[lane_of(hit)]} << 32 | ids[(hit & ~(turn << 1)) >> 32];
      hit = Shifted ? std::rotl(both, static_cast<int>(hit >> 63) * 32)
                    : std::max(both, std::rotl(both, 32));
    }
    sink_(hits);
  }

  const ScanJob& job_;
  ScanQueues& queues_;
  const HitSink& sink_;
};

} // namespace

void scan(const ScanJob& job, ScanQueues& queues, const HitSink& sink) {
  if (job.offset == nullptr) {
    Walk<false>(job, queues, sink).run();
  } else {
    Walk<true>(job, queues, sink).run();
  }
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::search {

HWY_EXPORT(scan);
HWY_EXPORT(target_name);

void scan(const ScanJob& job, ScanQueues& queues, const HitSink& sink) {
  HWY_DYNAMIC_DISPATCH(scan)(job, queues, sink);
}

} // namespace graintouch::search

std::string graintouch::instruction_set() {
  using namespace search;
  return HWY_DYNAMIC_DISPATCH(target_name)();
}
#endif
