// Walks pairs of trees in batches. A batch is one kind of test, so its loop has nothing to
// mispredict.
#include "search/scan.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/scan_simd.cpp"
#include <hwy/foreach_target.h>

#include "search/kernel-inl.hpp"
#include "search/verdicts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace {

/// Pops the newest tests, which keeps the stacks short and their data in the cache.
struct Batch {
  std::array<Test, batch> tests;
  std::size_t size = 0;

  HWY_INLINE void pop(TestStack& stack) {
    size = std::min(stack.size, batch);
    stack.size -= size;
    std::copy_n(stack.tests.data() + stack.size, size, tests.begin());
  }
};

/// Pushes tests to the stack for their kind of child.
class Pusher {
public:
  HWY_INLINE Pusher(TestStack& nodes, TestStack& leaves, std::size_t most)
      : nodes_(nodes), leaves_(leaves), next_node_(open(nodes, most)),
        next_leaf_(open(leaves, most)) {}
  Pusher(const Pusher&) = delete;
  Pusher& operator=(const Pusher&) = delete;
  HWY_INLINE ~Pusher() {
    nodes_.size = static_cast<std::size_t>(next_node_ - nodes_.tests.data());
    leaves_.size = static_cast<std::size_t>(next_leaf_ - leaves_.tests.data());
  }

  HWY_INLINE void push(Test test) {
    *next_node_ = test;
    *next_leaf_ = test;
    next_node_ += test.child >> 31;
    next_leaf_ += ~test.child >> 31;
  }

  HWY_INLINE void push_likely_leaf(Test test) {
    if (HWY_UNLIKELY((test.child & node_flag) != 0)) {
      *next_node_++ = test;
    } else {
      *next_leaf_++ = test;
    }
  }

private:
  static HWY_INLINE Test* open(TestStack& stack, std::size_t most) {
    if (HWY_UNLIKELY(stack.tests.size() <= stack.size + most)) {
      stack.tests.resize(2 * (stack.size + most + 1));
    }
    return stack.tests.data() + stack.size;
  }

  TestStack& nodes_;
  TestStack& leaves_;
  Test* next_node_;
  Test* next_leaf_;
};

template <class Real, bool Shifted> class Walk {
public:
  Walk(const ScanJob& job, ScanStacks& stacks, const HitSink& sink)
      : job_(job), kernel_(job), stacks_(stacks), sink_(sink) {}

  void run() {
    // An exception may have cut the last walk short.
    stacks_.bounds_to_node.size = stacks_.bounds_to_leaf.size = 0;
    stacks_.grain_to_node.size = stacks_.grain_to_leaf.size = 0;
    for (const std::uint32_t partner : job_.partners) {
      if (!Shifted && partner == job_.block) {
        start_within(job_.tree->blocks[partner]);
      } else {
        Pusher(stacks_.bounds_to_node, stacks_.bounds_to_leaf, 1)
            .push({job_.block, job_.tree->links[partner].child});
      }
    }
    while (stacks_.bounds_to_node.size > 0) {
      test_bounds_against_nodes();
      work_off(batch);
    }
    work_off(1);
  }

private:
  /// A shifted walk sets this bit on the lanes that are the partner's.
  static constexpr std::uint32_t turn = Shifted ? 1U << 31 : 0;

  /// Two grains of a block share a leaf, or part ways at exactly one node.
  void start_within(const Block& block) {
    const auto leaves = static_cast<std::uint32_t>(divide_up(block.grains, leaf_width));
    for (std::uint32_t done = 0; done < leaves; done += batch / leaf_width) {
      test_within_leaves(block.first_leaf + done,
                         std::min<std::size_t>(leaves - done, batch / leaf_width));
    }
    for (std::uint32_t done = 0; done < block.nodes; done += batch / node_width) {
      test_within_nodes(block.first_node + done,
                        std::min<std::size_t>(block.nodes - done, batch / node_width));
    }
  }

  /// Runs the later stages until each has fewer than `floor` tests waiting.
  void work_off(std::size_t floor) {
    while (true) {
      if (stacks_.grain_to_leaf.size >= floor) {
        test_grains_against_leaves();
      } else if (stacks_.grain_to_node.size >= floor) {
        test_grains_against_nodes();
      } else if (stacks_.bounds_to_leaf.size >= floor) {
        test_bounds_against_leaves();
      } else {
        return;
      }
    }
  }

  template <bool ProbeInLeaf, bool TargetIsLeaf, std::size_t Width>
  HWY_INLINE void run_tests(const Batch& popped, Verdicts<Width>& touching, Verdicts<Width>& sure) {
    const auto kernel = kernel_;
    for (std::size_t row = 0, rows = popped.size; row < rows; ++row) {
      const auto [lane, child] = popped.tests[row];
      kernel.template test<ProbeInLeaf, TargetIsLeaf>(
          lane & ~turn, TargetIsLeaf ? child : child ^ node_flag, (lane & turn) >> 31,
          touching.row(row), sure.row(row));
    }
  }

  /// Tests each lane of some leaves or nodes against the later lanes of its own.
  template <bool Leaves, std::size_t Width>
  HWY_INLINE void run_own_tests(std::uint32_t first, std::size_t count, Batch& made,
                                Verdicts<Width>& touching, Verdicts<Width>& sure) {
    const auto kernel = kernel_;
    made.size = count * Width;
    std::fill_n(touching.row(0), made.size * Width / 8, 0);
    std::fill_n(sure.row(0), made.size * Width / 8, 0);
    for (std::uint32_t row = 0; row < made.size; ++row) {
      made.tests[row] = {std::uint32_t(first * Width + row), std::uint32_t(first + row / Width)};
    }
    for (std::size_t child = 0; child < count; ++child) {
#pragma GCC unroll 16
      for (std::size_t lane = 0; lane + 1 < Width; ++lane) {
        const std::size_t row = child * Width + lane;
        kernel.template test<Leaves, Leaves>((first + child) * Width + lane, first + child, 0,
                                             touching.row(row), sure.row(row), lane + 1);
      }
    }
  }

  HWY_NOINLINE void test_within_nodes(std::uint32_t first, std::size_t count) {
    Batch made;
    Verdicts<node_width> touching;
    run_own_tests<false>(first, count, made, touching, touching);
    open_looser_bounds(made, touching);
  }

  HWY_NOINLINE void test_bounds_against_nodes() {
    Batch popped;
    popped.pop(stacks_.bounds_to_node);
    Verdicts<node_width> touching;
    run_tests<false, false>(popped, touching, touching);
    open_looser_bounds(popped, touching);
  }

  /// Opening the looser of two bounds lets a large grain among small ones soon go on alone, and
  /// keeps a heap of like grains together.
  HWY_NOINLINE void open_looser_bounds(const Batch& popped, Verdicts<node_width>& touching) {
    const Link* const links = job_.tree->links.data();
    const auto found = touching.list(popped.size);
    Pusher next(stacks_.bounds_to_node, stacks_.bounds_to_leaf, found.size());
    for (const std::uint32_t at : found) {
      const auto [probe, node] = popped.tests[at / node_width];
      const std::uint32_t target = node * node_width + at % node_width + (~probe & turn);
      const std::uint32_t target_is_looser =
          0U - ((links[probe & ~turn].slack - links[target & ~turn].slack) >> 31);
      const std::uint32_t swap = (probe ^ target) & target_is_looser;
      next.push({target ^ swap, links[(probe ^ swap) & ~turn].child});
    }
  }

  /// The grains that touch the bounds go on to the child behind those bounds.
  HWY_NOINLINE void test_bounds_against_leaves() {
    Batch popped;
    popped.pop(stacks_.bounds_to_leaf);
    Verdicts<leaf_width> touching;
    run_tests<false, true>(popped, touching, touching);
    const Link* const links = job_.tree->links.data();
    for (Test& test : std::span(popped.tests.data(), popped.size)) {
      test = {std::uint32_t(test.child * leaf_width) | (~test.lane & turn),
              links[test.lane & ~turn].child};
    }
    const auto found = touching.list(popped.size);
    Pusher next(stacks_.grain_to_node, stacks_.grain_to_leaf, found.size());
    for (const std::uint32_t at : found) {
      Test test = popped.tests[at / leaf_width];
      test.lane += at % leaf_width;
      next.push_likely_leaf(test);
    }
  }

  HWY_NOINLINE void test_grains_against_nodes() {
    Batch popped;
    popped.pop(stacks_.grain_to_node);
    Verdicts<node_width> touching;
    run_tests<true, false>(popped, touching, touching);
    const Link* const links = job_.tree->links.data();
    const auto found = touching.list(popped.size);
    Pusher next(stacks_.grain_to_node, stacks_.grain_to_leaf, found.size());
    for (const std::uint32_t at : found) {
      const auto [grain, node] = popped.tests[at / node_width];
      next.push({grain, links[(node ^ node_flag) * node_width + at % node_width].child});
    }
  }

  HWY_NOINLINE void test_within_leaves(std::uint32_t first, std::size_t count) {
    Batch made;
    Verdicts<leaf_width> touching;
    Verdicts<leaf_width> sure;
    run_own_tests<true>(first, count, made, touching, sure);
    deliver_both(made, touching, sure);
  }

  HWY_NOINLINE void test_grains_against_leaves() {
    Batch popped;
    popped.pop(stacks_.grain_to_leaf);
    Verdicts<leaf_width> touching;
    Verdicts<leaf_width> sure;
    run_tests<true, true>(popped, touching, sure);
    deliver_both(popped, touching, sure);
  }

  HWY_INLINE void deliver_both(const Batch& popped, Verdicts<leaf_width>& touching,
                               Verdicts<leaf_width>& sure) {
    deliver(popped, sure, true);
    if (!touching.same_as(sure, popped.size)) {
      touching.remove(sure, popped.size);
      deliver(popped, touching, false);
    }
  }

  HWY_NOINLINE void deliver(const Batch& popped, Verdicts<leaf_width>& verdicts, bool sure) {
    const auto found = verdicts.list_sparse(popped.size);
    std::array<Hit, batch * leaf_width> hits;
    const std::uint32_t* const ids = job_.tree->ids.data();
    for (std::size_t row = 0; row < found.size(); ++row) {
      const auto [probe, leaf] = popped.tests[found[row] / leaf_width];
      const std::uint64_t both = std::uint64_t{ids[leaf * leaf_width + found[row] % leaf_width]}
                                     << 32 |
                                 ids[probe & ~turn];
      hits[row] = std::bit_cast<Hit>(Shifted ? std::rotl(both, int(probe >> 31) * 32)
                                             : std::max(both, std::rotl(both, 32)));
    }
    if (!found.empty()) {
      sink_({hits.data(), found.size()}, sure);
    }
  }

  const ScanJob& job_;
  const Kernel<Real, Shifted> kernel_;
  ScanStacks& stacks_;
  const HitSink& sink_;
};

template <class Real> void walk(const ScanJob& job, ScanStacks& stacks, const HitSink& sink) {
  if (job.offset == nullptr) {
    Walk<Real, false>(job, stacks, sink).run();
  } else {
    Walk<Real, true>(job, stacks, sink).run();
  }
}

} // namespace

void scan(const ScanJob& job, ScanStacks& stacks, const HitSink& sink) {
  (job.tree->precision.floats ? walk<float> : walk<double>)(job, stacks, sink);
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::search {

HWY_EXPORT(scan);
HWY_EXPORT(target_name);

void scan(const ScanJob& job, ScanStacks& stacks, const HitSink& sink) {
  HWY_DYNAMIC_DISPATCH(scan)(job, stacks, sink);
}

} // namespace graintouch::search

std::string graintouch::instruction_set() {
  using namespace search;
  return HWY_DYNAMIC_DISPATCH(target_name)();
}
#endif
