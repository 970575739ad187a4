// What is done to the rows after the search.
#include <cub/device/device_merge_sort.cuh>

#include "search/cuda/tree.cuh"

namespace graintouch::cuda {
namespace {

struct Row {
  Pair pair;
  Shift shift;
};

struct Precedes {
  __device__ bool operator()(const Pair& a, const Pair& b) const {
    return a[0] != b[0] ? a[0] < b[0] : a[1] < b[1];
  }
  __device__ bool operator()(const Row& a, const Row& b) const {
    const Shift &s = a.shift, &t = b.shift;
    return a.pair[0] != b.pair[0] || a.pair[1] != b.pair[1] ? (*this)(a.pair, b.pair)
           : s[0] != t[0]                                   ? s[0] < t[0]
           : s[1] != t[1]                                   ? s[1] < t[1]
                                                            : s[2] < t[2];
  }
};

template <class Item> void sort(Item* items, std::size_t count, Stream stream, Memory& memory) {
  with_scratch(memory, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(scratch, bytes, items, count, Precedes(), stream);
  });
}

} // namespace

void sort_rows(const Job& job, Contacts& contacts, std::array<Memory, 2>& scratch) {
  const std::size_t count = contacts.pairs.size();
  Pair* const pairs = contacts.pairs.data();
  Shift* const shifts = contacts.shifts.data();
  if (contacts.shifts.size() == 0) {
    return sort(pairs, count, job.stream, scratch[0]);
  }
  Row* const rows = reserve<Row>(scratch[1], count);
  launch(job.stream, count, [=] __device__(std::size_t at) { rows[at] = {pairs[at], shifts[at]}; });
  sort(rows, count, job.stream, scratch[0]);
  launch(job.stream, count, [=] __device__(std::size_t at) {
    pairs[at] = rows[at].pair;
    shifts[at] = rows[at].shift;
  });
}

void measure_overlaps(const Job& job, Contacts& contacts) {
  const Pair* const pairs = contacts.pairs.data();
  const Shift* const shifts = contacts.shifts.size() == 0 ? nullptr : contacts.shifts.data();
  auto* const overlaps = reserve<double>(contacts.overlaps.memory, contacts.pairs.size());
  contacts.overlaps.count = contacts.pairs.size();
  launch(job.stream, contacts.pairs.size(), [=] __device__(std::size_t at) {
    const auto [i, j] = pairs[at];
    const Vec3 offset = shifts == nullptr ? Vec3{} : job.storage.lattice.offset(shifts[at]);
    overlaps[at] = overlap(separation(center_at(job.grains, i), center_at(job.grains, j), offset),
                           number_at(job.grains.radii, i), number_at(job.grains.radii, j));
  });
}

} // namespace graintouch::cuda
