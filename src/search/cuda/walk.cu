// One warp finds the contacts that one leaf owns. A lane holds one of the leaf's grains, and tests
// one child of a node or one grain of another leaf.
#include "search/cuda/tree.cuh"

namespace graintouch::cuda {
namespace {

constexpr unsigned warps = 4;
/// A lane lists so many of its hits in one round.
constexpr unsigned hits_per_round = 8;
constexpr unsigned held_rows = 6 * lanes;
/// With more false hits in one leaf, the search starts again in doubles.
constexpr unsigned most_false_hits = 2048;
constexpr unsigned level_shift = 28;

/// One warp's shared memory.
template <class Real> struct Desk {
  /// The grains that reach the leaf's bound, and wait for their tests.
  Ball<Real> balls[2 * lanes];
  std::uint32_t ids[2 * lanes];
  uint2 rows[held_rows];
  /// The nodes to open, each with its children's level in its top bits.
  std::uint32_t stack[(max_levels - 2) * lanes];
  /// A lane in the high byte, and a place in `balls` in the low one.
  std::uint16_t hits[hits_per_round * lanes];
};

template <class Real> struct Search {
  Job job;
  Tree<Real> tree;
  Images images;
  Output output;
};

struct Row {
  std::int32_t i, j;
  Shift shift;
};

/// The caller's pair and shift, for two ids of the tree.
template <bool periodic> __device__ Row row_of(const Job& job, uint2 ids, const Shift& shift) {
  Row row{std::int32_t(ids.x & ~wrapped_flag), std::int32_t(ids.y & ~wrapped_flag), shift};
  if (periodic && ((ids.x | ids.y) & wrapped_flag) != 0) {
    const Lattice& lattice = job.storage.lattice;
    row.shift = shift + Lattice::cell_at(lattice.fractions(center_at(job.grains, row.i))) -
                Lattice::cell_at(lattice.fractions(center_at(job.grains, row.j)));
  }
  return row.i > row.j ? Row{row.j, row.i, Shift{} - row.shift} : row;
}

template <bool periodic>
__device__ __noinline__ bool is_contact(const Job& job, uint2 ids, Shift shift) {
  const Row row = row_of<periodic>(job, ids, shift);
  const Vec3 offset = periodic ? job.storage.lattice.offset(row.shift) : Vec3{};
  return touches(separation(center_at(job.grains, row.i), center_at(job.grains, row.j), offset),
                 number_at(job.grains.radii, row.i), number_at(job.grains.radii, row.j),
                 job.storage.gap);
}

/// The walk of one leaf against one periodic image of the tree.
template <class Real, bool periodic> class Walk {
public:
  __device__ Walk(const Search<Real>& search, Desk<Real>& desk, std::uint32_t leaf,
                  const Probe<Real>& probe, const Shift& shift)
      : search_(search), desk_(desk), probe_(probe), shift_(shift) {
    const auto last = std::uint32_t(search.job.grains.count - 1);
    own_ = probe.own(search.tree.balls[min(leaf * lanes + lane(), last)]);
    own_id_ = search.tree.ids[min(leaf * lanes + lane(), last)];
    own_grains_ = min(last + 1 - leaf * lanes, lanes);
  }

  /// Each lane takes the 16 that follow it in a ring.
  __device__ void test_own_pairs() {
    desk_.balls[lane()] = desk_.balls[lane() + lanes] = own_;
    desk_.ids[lane()] = desk_.ids[lane() + lanes] = own_id_;
    __syncwarp();
    const unsigned present = all_lanes >> (lanes - own_grains_);
    const unsigned wanted =
        __funnelshift_rc(present, present, lane() + 1) & (lane() < lanes / 2 ? 0xFFFF : 0x7FFF);
    settle(hits_among<lanes / 2>(lane() + 1, 0) & wanted, lane() + 1);
  }

  /// Takes the leaves of `least_rank` or more. Returns false if the search is to stop.
  __device__ bool test_others(std::uint32_t least_rank) {
    const Tree<Real>& tree = search_.tree;
    unsigned waiting = 0;
    unsigned depth = 0;
    for (std::uint32_t entry = std::uint32_t(tree.levels - 2) << level_shift;;) {
      const std::uint32_t level = entry >> level_shift;
      const std::uint32_t first = entry % (1U << level_shift) * lanes;
      const std::uint32_t at = tree.starts[level] + first + lane();
      const Bound<Real> child = tree.bound(min(at, tree.starts[level + 1] - 1));
      const bool opens =
          (at < tree.starts[level + 1]) & (child.low.rank >= least_rank) & probe_.meets(child);
      unsigned opened = __ballot_sync(all_lanes, opens);
      if (level > 0) {
        if (opens) {
          desk_.stack[depth + lanes_before(opened)] = (level - 1) << level_shift | first + lane();
        }
        depth += __popc(opened);
        __syncwarp();
      }
      while (level == 0 && opened != 0) {
        const unsigned leaf = lanes - 1 - __clz(opened);
        opened ^= 1U << leaf;
        waiting = gather((first + leaf) * lanes + lane(), waiting);
        if (waiting >= lanes) {
          waiting -= lanes;
          __syncwarp();
          settle(hits_among<lanes>(waiting, 0), waiting);
        }
      }
      if (depth == 0 || stopped_) {
        break;
      }
      entry = desk_.stack[--depth];
      __syncwarp();
    }
    __syncwarp();
    unsigned hits = 0;
    for (int start = int(waiting + 3) / 4 * 4 - 4; start >= 0; start -= 4) {
      hits = hits_among<4>(start, hits);
    }
    settle(hits & ((1U << waiting) - 1), 0);
    flush();
    return !stopped_;
  }

private:
  [[nodiscard]] __device__ static unsigned lane() { return threadIdx.x; }
  [[nodiscard]] __device__ static unsigned lanes_before(unsigned mask) {
    return __popc(mask & ((1U << lane()) - 1));
  }

  __device__ unsigned gather(std::uint32_t at, unsigned waiting) {
    const auto last = std::uint32_t(search_.job.grains.count - 1);
    const Ball<Real> ball = search_.tree.balls[min(at, last)];
    const std::uint32_t id = search_.tree.ids[min(at, last)];
    const bool near = (at <= last) & probe_.meets(ball);
    const unsigned taken = __ballot_sync(all_lanes, near);
    if (near) {
      desk_.balls[waiting + lanes_before(taken)] = ball;
      desk_.ids[waiting + lanes_before(taken)] = id;
    }
    return waiting + __popc(taken);
  }

  /// Shifts a bit for each of `count` waiting balls into `hits`, the first one last.
  template <int count> __device__ unsigned hits_among(unsigned start, unsigned hits) const {
#pragma unroll
    for (int at = count - 1; at >= 0; --at) {
      const Ball<Real> other = desk_.balls[start + at];
      hits = __funnelshift_l(__float_as_uint(probe_.clearance(own_, other)), hits, 1);
    }
    return hits;
  }

  /// Deals the hits out evenly among the lanes, which decide them.
  __device__ void settle(unsigned hits, unsigned start) {
    hits = lane() < own_grains_ ? hits : 0;
    while (__any_sync(all_lanes, hits != 0) && !stopped_) {
      const unsigned taken = min(unsigned(__popc(hits)), hits_per_round);
      unsigned end = taken;
      for (unsigned step = 1; step < lanes; step *= 2) {
        const unsigned below = __shfl_up_sync(all_lanes, end, step);
        end += lane() >= step ? below : 0;
      }
#pragma unroll 1
      for (unsigned at = end - taken; at < end; ++at) {
        const unsigned bit = lanes - 1 - __clz(hits);
        hits ^= 1U << bit;
        desk_.hits[at] = std::uint16_t((lane() << 8) + start + bit);
      }
      const unsigned total = __shfl_sync(all_lanes, end, lanes - 1);
      __syncwarp();
#pragma unroll 1
      for (unsigned first = 0; first < total; first += lanes) {
        decide(desk_.hits[min(first + lane(), total - 1)], first + lane() < total);
      }
      __syncwarp();
    }
    __syncwarp();
  }

  __device__ void decide(unsigned hit, bool present) {
    const auto of_owner = [&](auto value) { return __shfl_sync(all_lanes, value, hit >> 8); };
    const Ball<Real> own{{of_owner(own_.at[0]), of_owner(own_.at[1]), of_owner(own_.at[2])},
                         of_owner(own_.radius)};
    const Ball<Real> other = desk_.balls[hit & 0xFF];
    const uint2 ids{of_owner(own_id_), desk_.ids[hit & 0xFF]};
    const bool is_exact = !is_float<Real> && ((ids.x | ids.y) & wrapped_flag) == 0;
    const bool doubtful = present & !(is_exact | probe_.is_sure(own, other));
    if (__any_sync(all_lanes, doubtful)) {
      const bool is_false = doubtful && !is_contact<periodic>(search_.job, ids, shift_);
      present &= !is_false;
      false_hits_ += __popc(__ballot_sync(all_lanes, is_false));
      if (is_float<Real> && false_hits_ > most_false_hits) {
        search_.job.status->too_coarse = stopped_ = true;
      }
    }
    const unsigned kept = __ballot_sync(all_lanes, present);
    if (present) {
      desk_.rows[rows_ + lanes_before(kept)] = ids;
    }
    rows_ += __popc(kept);
    if (rows_ > held_rows - lanes) {
      flush();
    }
  }

  __device__ void flush() {
    const Output& output = search_.output;
    unsigned long long first = 0;
    if (lane() == 0 && rows_ > 0) {
      first = atomicAdd(&search_.job.status->rows, rows_);
    }
    __syncwarp();
    first = __shfl_sync(all_lanes, first, 0);
    stopped_ |= first > output.limit;
    const unsigned written = first + rows_ <= output.capacity ? rows_ : 0;
#pragma unroll 1
    for (unsigned at = lane(); at < written; at += lanes) {
      const Row row = row_of<periodic>(search_.job, desk_.rows[at], shift_);
      reinterpret_cast<int2*>(output.pairs)[first + at] = {row.i, row.j};
      if (periodic && output.shifts != nullptr) {
        output.shifts[first + at] = row.shift;
      }
    }
    rows_ = 0;
    __syncwarp();
  }

  const Search<Real>& search_;
  Desk<Real>& desk_;
  const Probe<Real> probe_;
  const Shift shift_;
  Ball<Real> own_;
  std::uint32_t own_id_;
  unsigned own_grains_;
  unsigned rows_ = 0;
  unsigned false_hits_ = 0;
  bool stopped_ = false;
};

template <class Real, bool periodic>
__global__ void __launch_bounds__(lanes* warps, is_float<Real> ? (periodic ? 8 : 10) : 4)
    walk_leaves(const __grid_constant__ Search<Real> search) {
  __shared__ Desk<Real> desks[warps];
  const Tree<Real>& tree = search.tree;
  const Storage& storage = search.job.storage;
  const std::uint32_t leaf = blockIdx.x * warps + threadIdx.y;
  // A stale copy of the flag only delays the stop.
  if (leaf >= tree.size(0) || __any_sync(all_lanes, search.job.status->too_coarse != 0)) {
    return;
  }
  const Bound<Real> bound = tree.bound(leaf);
  if constexpr (!periodic) {
    Walk<Real, false> walk(search, desks[threadIdx.y], leaf, {bound, storage}, {});
    walk.test_own_pairs();
    walk.test_others(bound.low.rank + 1);
  } else {
    const std::uint32_t images = search.images.count();
    for (std::uint32_t first = blockIdx.y * lanes; first < images; first += gridDim.y * lanes) {
      const std::uint32_t number = first + threadIdx.x;
      const Shift tried = search.images.at(number);
      const bool reaches =
          number < images &&
          Probe<Real>(bound, storage, tried).meets(tree.bound(tree.starts[tree.levels - 1]));
      for (unsigned left = __ballot_sync(all_lanes, reaches); left != 0; left &= left - 1) {
        const std::uint32_t image = first + __ffs(left) - 1;
        const Shift shift = search.images.at(image);
        Walk<Real, true> walk(search, desks[threadIdx.y], leaf, {bound, storage, shift}, shift);
        if (image == images / 2) {
          walk.test_own_pairs();
        }
        // Of two opposite shifts, the positive one has the leaf's pairs with its own image.
        if (!walk.test_others(bound.low.rank + (image > images / 2 ? 0 : 1))) {
          return;
        }
      }
    }
  }
}

} // namespace

template <class Real>
void walk(const Job& job, const Tree<Real>& tree, const Images& images, const Output& output) {
  // A few leaves with many images spread those over the device.
  const unsigned blocks = (tree.size(0) + warps - 1) / warps;
  const dim3 grid(blocks, std::clamp(8192 / blocks, 1U, (images.count() + lanes - 1) / lanes));
  const auto kernel =
      job.storage.lattice.periodic() ? walk_leaves<Real, true> : walk_leaves<Real, false>;
  kernel<<<grid, dim3(lanes, warps), 0, job.stream>>>({job, tree, images, output});
  check(cudaGetLastError());
}

template void walk(const Job&, const Tree<float>&, const Images&, const Output&);
template void walk(const Job&, const Tree<double>&, const Images&, const Output&);

} // namespace graintouch::cuda
