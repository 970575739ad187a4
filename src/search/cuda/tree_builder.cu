#include <bit>

#include <cub/device/device_radix_sort.cuh>

#include "search/cuda/tree.cuh"

namespace graintouch::cuda {
namespace {

/// More grains than this with one key get a curve of their own.
constexpr std::uint32_t long_run = 256;
constexpr int refining_depth = 10;

using Bits = unsigned long long;

/// Whole numbers in the order of the doubles, for atomic minima and maxima.
__device__ Bits ordered(double value) {
  const auto bits = Bits(__double_as_longlong(value));
  return bits >> 63 != 0 ? ~bits : bits | Bits{1} << 63;
}

__device__ double unordered(Bits bits) {
  return __longlong_as_double(bits >> 63 != 0 ? bits << 1 >> 1 : ~bits);
}

__device__ void raise_to(Bits* most, Bits value) {
  if (value > *static_cast<volatile Bits*>(most)) {
    atomicMax(most, value);
  }
}

template <class Real> __device__ Bound<Real> across_warp(Bound<Real> bound) {
  for (unsigned step = 1; step < lanes; step *= 2) {
    Bound<Real> other;
    for (int axis = 0; axis < 3; ++axis) {
      other.low.at[axis] = __shfl_xor_sync(all_lanes, bound.low.at[axis], step);
      other.high.at[axis] = __shfl_xor_sync(all_lanes, bound.high.at[axis], step);
    }
    other.low.rank = __shfl_xor_sync(all_lanes, bound.low.rank, step);
    other.high.radius = is_float<Real> ? 0 : __shfl_xor_sync(all_lanes, bound.high.radius, step);
    include(bound, other);
  }
  return bound;
}

__device__ Vec3 inside_at(const Job& job, std::uint32_t id) {
  Vec3 center = center_at(job.grains, id & ~wrapped_flag);
  job.storage.lattice.wrap(center);
  return center;
}

/// Where the long run of equal keys that holds `at` starts, or else -1.
template <class Key>
__device__ std::int64_t run_at(const Key* keys, std::size_t count, std::size_t at) {
  std::size_t start = 0;
  for (std::size_t end = at; start < end;) {
    const std::size_t middle = (start + end) / 2;
    keys[middle] < keys[at] ? start = middle + 1 : end = middle;
  }
  return start + long_run < count && keys[start + long_run] == keys[at] ? std::int64_t(start) : -1;
}

/// Crowded leaves are all tested against each other, which few of them can afford.
bool is_crowded(const Status& status, std::size_t grains) {
  return std::uint64_t{status.crowded} * status.crowded > grains;
}

} // namespace

template <class Real, class Key> void TreeBuilder::make_keys(const Job& job, const Curve& curve) {
  const std::size_t count = job.grains.count;
  Key* const keys = reserve<Key>(keys_[0], count);
  auto* const ids = reserve<std::uint32_t>(ids_[0], count);
  auto* const balls = reserve<Ball<float>>(unsorted_, is_float<Real> ? count : 0);
  launch(job.stream, count, [=] __device__(std::size_t grain) {
    const Vec3 center = center_at(job.grains, grain);
    const double radius = number_at(job.grains.radii, grain);
    const Lattice& lattice = job.storage.lattice;
    Vec3 inside{};
    Shift cell{};
    Ball<float> ball{};
    if (search::is_valid(center, radius, lattice)) {
      inside = center;
      cell = lattice.wrap(inside);
      if (is_float<Real> && !job.storage.store(center, inside, cell, radius, ball)) {
        job.status->too_coarse = 1;
      }
      if (lattice.periodic() && radius > __longlong_as_double(job.status->largest_radius)) {
        raise_to(&job.status->largest_radius, __double_as_longlong(radius));
      }
    } else {
      atomicMin(&job.status->first_invalid, std::uint32_t(grain));
    }
    keys[grain] = Key(curve.key_of(inside));
    ids[grain] = std::uint32_t(grain) | (is_zero(cell) ? 0 : wrapped_flag);
    if (is_float<Real>) {
      balls[grain] = ball;
    }
  });
}

template <class Key> void TreeBuilder::sort(const Job& job, int bits) {
  const auto count = std::uint32_t(job.grains.count);
  cub::DoubleBuffer keys(static_cast<Key*>(keys_[0].data()), reserve<Key>(keys_[1], count));
  cub::DoubleBuffer ids(static_cast<std::uint32_t*>(ids_[0].data()),
                        reserve<std::uint32_t>(ids_[1], count));
  with_scratch(scratch_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, ids, count, 0, bits, job.stream);
  });
  if (keys.selector != 0) {
    std::swap(keys_[0], keys_[1]);
  }
  if (ids.selector != 0) {
    std::swap(ids_[0], ids_[1]);
  }
}

/// Gives each long run keys within its own extent. Returns false if little can be parted.
template <class Key> bool TreeBuilder::refine(const Job& job) {
  const std::size_t count = job.grains.count;
  const auto* const keys = static_cast<const Key*>(keys_[0].data());
  const auto* const ids = static_cast<const std::uint32_t*>(ids_[0].data());
  auto* const finer = reserve<std::uint64_t>(keys_[1], count);
  // The greatest x, y and z of each run, and the greatest of their negatives.
  using Extent = std::array<Bits, 6>;
  const std::size_t slots = count / long_run + 1;
  auto* const extents = reserve<Extent>(scratch_, slots);
  check(cudaMemsetAsync(extents, 0, slots * sizeof(Extent), job.stream));
  check(cudaMemsetAsync(&job.status->crowded, 0, sizeof(Status::crowded), job.stream));
  launch(job.stream, count, [=] __device__(std::size_t at) {
    if (const std::int64_t run = run_at(keys, count, at); run >= 0) {
      const Vec3 place = inside_at(job, ids[at]);
      for (int axis = 0; axis < 3; ++axis) {
        raise_to(&extents[run / long_run][axis], ordered(place[axis]));
        raise_to(&extents[run / long_run][3 + axis], ordered(-place[axis]));
      }
    }
  });
  launch(job.stream, count, [=] __device__(std::size_t at) {
    const std::int64_t run = run_at(keys, count, at);
    finer[at] = (run < 0 ? at : run) << 3 * refining_depth;
    if (run >= 0) {
      const Extent& most = extents[run / long_run];
      const Curve curve({-unordered(most[3]), -unordered(most[4]), -unordered(most[5])},
                        {unordered(most[0]), unordered(most[1]), unordered(most[2])},
                        refining_depth);
      finer[at] |= curve.key_of(inside_at(job, ids[at]));
      if (at % lanes == 0 && !curve.is_point()) {
        atomicAdd(&job.status->crowded, 1);
      }
    }
  });
  std::swap(keys_[0], keys_[1]);
  if (!is_crowded(job.read_status(), count)) {
    return false;
  }
  sort<std::uint64_t>(job, std::bit_width(count) + 3 * refining_depth);
  return true;
}

template <class Real, class Key> Tree<Real> TreeBuilder::link(const Job& job, const Curve& curve) {
  const std::size_t count = job.grains.count;
  Tree<Real> tree{};
  for (std::size_t size = count; size > 1 || tree.levels < 2; ++tree.levels) {
    size = (size + lanes - 1) / lanes;
    tree.starts[tree.levels + 1] = tree.starts[tree.levels] + std::uint32_t(size);
  }
  tree.balls = reserve<Ball<Real>>(balls_, count);
  tree.ids = static_cast<const std::uint32_t*>(ids_[0].data());
  tree.lows = reserve<Corner<Real>>(lows_, tree.starts[tree.levels]);
  tree.highs = reserve<Ball<Real>>(highs_, tree.starts[tree.levels]);
  const auto* const keys = static_cast<const Key*>(keys_[0].data());
  const auto* const unsorted = static_cast<const Ball<Real>*>(unsorted_.data());
  const int exponent = is_float<Real> || curve.is_point() ? 0 : std::ilogb(curve.half_edge());

  launch(job.stream, std::size_t{tree.size(0)} * lanes, [=] __device__(std::size_t at) {
    const std::uint32_t grain = tree.ids[std::min(at, count - 1)] & ~wrapped_flag;
    const bool crowded =
        at % lanes == 0 && at + long_run < count && keys[at] == keys[at + long_run];
    Ball<Real> ball;
    if (is_float<Real>) {
      ball = unsorted[grain];
    } else {
      const Ball<double> exact =
          job.storage.exact(center_at(job.grains, grain), number_at(job.grains.radii, grain),
                            __longlong_as_double(job.status->largest_radius));
      ball = {{Real(exact.at[0]), Real(exact.at[1]), Real(exact.at[2])}, Real(exact.radius)};
    }
    if (at < count) {
      tree.balls[at] = ball;
    }
    Bound<Real> bound = across_warp(bound_of(ball));
    if (at % lanes == 0) {
      bound.low.rank = rank_of(bound, std::uint32_t(at / lanes), exponent);
      tree.lows[at / lanes] = bound.low;
      tree.highs[at / lanes] = bound.high;
    }
    if (crowded) {
      atomicAdd(&job.status->crowded, 1);
    }
  });
  for (int level = 1; level < tree.levels; ++level) {
    const std::uint32_t children = tree.starts[level - 1];
    const std::uint32_t parents = tree.starts[level];
    launch(job.stream, std::size_t{tree.size(level)} * lanes, [=] __device__(std::size_t at) {
      const Bound<Real> bound =
          across_warp(tree.bound(std::min(children + std::uint32_t(at), parents - 1)));
      if (at % lanes == 0) {
        tree.lows[parents + at / lanes] = bound.low;
        tree.highs[parents + at / lanes] = bound.high;
      }
    });
  }
  return tree;
}

template <class Real, class Key>
Tree<Real> TreeBuilder::build_by(const Job& job, const Curve& curve, Status& status) {
  job.set_status(status);
  make_keys<Real, Key>(job, curve);
  sort<Key>(job, curve.bits());
  const Tree<Real> tree = link<Real, Key>(job, curve);
  status = job.read_status();
  if (status.first_invalid != Status().first_invalid || status.too_coarse != 0 ||
      !is_crowded(status, job.grains.count) || !refine<Key>(job)) {
    return tree;
  }
  while (refine<std::uint64_t>(job)) {
  }
  return link<Real, std::uint64_t>(job, curve);
}

template <class Real>
Tree<Real> TreeBuilder::build(const Job& job, const Curve& curve, Status& status) {
  return curve.bits() <= 32 ? build_by<Real, std::uint32_t>(job, curve, status)
                            : build_by<Real, std::uint64_t>(job, curve, status);
}

template Tree<float> TreeBuilder::build(const Job&, const Curve&, Status&);
template Tree<double> TreeBuilder::build(const Job&, const Curve&, Status&);

} // namespace graintouch::cuda
