#include "search/cuda/ferry.hpp"

#include <cstring>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/bounds.hpp"
#include "search/cuda/runtime.cuh"

namespace graintouch::cuda {
namespace {

/// The threads fill or empty one pinned buffer while the other is on its way.
constexpr std::size_t buffer_bytes = 1U << 23;
constexpr std::size_t task_bytes = 1U << 18;

using Record = search::Record<double>;

} // namespace

struct Ferry::State {
  ContactFinder finder;
  Memory records;
  Pinned pinned = make_pinned(2 * buffer_bytes);

  template <class Item> [[nodiscard]] Item* buffer(std::size_t turn) const {
    return reinterpret_cast<Item*>(static_cast<char*>(pinned.get()) + turn % 2 * buffer_bytes);
  }

  Grains upload(const search::Query& query) {
    constexpr std::size_t most = buffer_bytes / sizeof(Record);
    Record* const target = reserve<Record>(records, query.size() + 1);
    for (std::size_t first = 0; first < query.size(); first += most) {
      const std::size_t count = std::min(most, query.size() - first);
      Record* const staged = buffer<Record>(first / most);
      parallel_ranges(query.threads, count, task_bytes / sizeof(Record), [&](auto begin, auto end) {
        for (std::size_t row = begin; row < end; ++row) {
          staged[row] = search::record_of(query.centers[first + row], query.radii[first + row]);
        }
      });
      check(cudaStreamSynchronize(nullptr));
      check(cudaMemcpyAsync(target + first, staged, count * sizeof(Record), cudaMemcpyDefault));
    }
    const auto* const numbers = reinterpret_cast<const double*>(target);
    return {{numbers, 4}, {numbers + 1, 4}, {numbers + 2, 4}, {numbers + 3, 4}, query.size()};
  }

  template <class Row> void download(const Rows<Row>& rows, int threads, Array<Row>& target) const {
    constexpr std::size_t most = buffer_bytes / sizeof(Row);
    if (rows.size() > target.capacity()) {
      require_room(rows.size(), sizeof(Row), "contacts");
    }
    resize_discarding(target, rows.size());
    const auto request = [&](std::size_t first) {
      check(cudaStreamSynchronize(nullptr));
      if (first < rows.size()) {
        check(cudaMemcpyAsync(buffer<Row>(first / most), rows.data() + first,
                              std::min(most, rows.size() - first) * sizeof(Row),
                              cudaMemcpyDefault));
      }
    };
    request(0);
    for (std::size_t first = 0; first < rows.size(); first += most) {
      request(first + most);
      parallel_ranges(threads, std::min(most, rows.size() - first), task_bytes / sizeof(Row),
                      [&](std::size_t begin, std::size_t end) {
                        std::memcpy(&target[first + begin], buffer<Row>(first / most) + begin,
                                    (end - begin) * sizeof(Row));
                      });
    }
  }
};

Ferry::Ferry() : state_(std::make_unique<State>()) {}
Ferry::~Ferry() = default;

void Ferry::find(const search::Query& query, Outputs outputs, graintouch::Contacts& result) {
  const Contacts& found =
      state_->finder.find(state_->upload(query), query.lattice.box(), query.gap, outputs);
  state_->download(found.pairs, query.threads, result.pairs);
  state_->download(found.shifts, query.threads, result.shifts);
  state_->download(found.overlaps, query.threads, result.overlaps);
}

std::uint64_t Ferry::count(const search::Query& query) {
  return state_->finder.count(state_->upload(query), query.lattice.box(), query.gap);
}

} // namespace graintouch::cuda
