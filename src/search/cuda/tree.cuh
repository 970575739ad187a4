// Grains in the order of a curve, 32 to a leaf, under nodes of 32 children.
#pragma once

#include "search/cuda/curve.hpp"
#include "search/cuda/filters.hpp"
#include "search/cuda/runtime.cuh"

namespace graintouch::cuda {

/// Set in the id of a grain that was brought into the box.
constexpr std::uint32_t wrapped_flag = 1U << 31;
constexpr int max_levels = 7;

/// What the kernels tell the host.
struct Status {
  unsigned long long rows = 0;
  /// The bits of a double. It is measured only in a periodic box.
  unsigned long long largest_radius = 0;
  std::uint32_t first_invalid = ~0U;
  /// How many leaves the curve cannot tell from their neighbours.
  std::uint32_t crowded = 0;
  std::uint32_t too_coarse = 0;
};

struct Job {
  Grains grains;
  Storage storage;
  Stream stream;
  /// In device memory, and its pinned copy.
  Status* status;
  Status* status_copy;

  void set_status(const Status& values) const;
  /// Waits for the stream.
  [[nodiscard]] Status read_status() const;
};

/// Level 0 has a bound for each leaf, and the last level one for the root.
template <class Real> struct Tree {
  Ball<Real>* balls;
  const std::uint32_t* ids;
  Corner<Real>* lows;
  Ball<Real>* highs;
  std::uint32_t starts[max_levels + 1];
  int levels;

  [[nodiscard]] __host__ __device__ std::uint32_t size(int level) const {
    return starts[level + 1] - starts[level];
  }
  [[nodiscard]] __device__ Bound<Real> bound(std::uint32_t at) const {
    return {lows[at], highs[at]};
  }
};

class TreeBuilder {
public:
  /// The tree is of no use if `status` names an invalid grain, or says that floats are too coarse.
  template <class Real> Tree<Real> build(const Job& job, const Curve& curve, Status& status);

  /// These are steps of `build`. CUDA wants a function with a kernel's lambda to be public.
  template <class Real, class Key> void make_keys(const Job& job, const Curve& curve);
  template <class Real, class Key> Tree<Real> link(const Job& job, const Curve& curve);
  template <class Key> bool refine(const Job& job);

private:
  template <class Key> void sort(const Job& job, int bits);
  template <class Real, class Key> Tree<Real> build_by(const Job&, const Curve&, Status&);

  /// The first of each holds the present order.
  std::array<Memory, 2> keys_, ids_;
  Memory unsorted_, balls_, lows_, highs_, scratch_;
};

/// The shifts from `-reach` to `reach` on each axis.
struct Images {
  Shift reach{};

  [[nodiscard]] __host__ __device__ std::uint32_t count() const {
    return (2 * reach[0] + 1) * (2 * reach[1] + 1) * (2 * reach[2] + 1);
  }
  /// They rise in the order of `Shift`, so the middle one is zero.
  [[nodiscard]] __device__ Shift at(std::uint32_t number) const {
    Shift shift;
    for (int axis = 2; axis >= 0; --axis) {
      shift[axis] = std::int32_t(number % (2 * reach[axis] + 1)) - reach[axis];
      number /= 2 * reach[axis] + 1;
    }
    return shift;
  }
};

/// Rows past `capacity` are counted and not written. Past `limit` the search gives up.
struct Output {
  Pair* pairs = nullptr;
  Shift* shifts = nullptr;
  std::uint64_t capacity = 0;
  std::uint64_t limit = ~std::uint64_t{0};
};

/// Queues the search. It adds to `Status::rows`, and may find that floats are too coarse.
template <class Real>
void walk(const Job& job, const Tree<Real>& tree, const Images& images, const Output& output);

/// The rows have shifts if `Rows::count` says so.
void sort_rows(const Job& job, Contacts& contacts, std::array<Memory, 2>& scratch);
void measure_overlaps(const Job& job, Contacts& contacts);

} // namespace graintouch::cuda
