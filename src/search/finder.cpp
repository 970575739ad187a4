// The public calls.
#include <optional>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/candidates.hpp"
#include "search/cuda/ferry.hpp"
#include "search/rows.hpp"

namespace graintouch {

using search::Query;

struct ContactFinder::State {
  int threads = 0;
  double skin = 0;
  std::uint64_t searches = 0;
  search::Searcher searcher;
  search::Candidates candidates;
  std::optional<cuda::Ferry> ferry;
  Contacts result;

  void find(Query query, Outputs outputs, Contacts& found) {
    if (ferry) {
      ++searches;
      return ferry->find(query, outputs, found);
    }
    query.with_shifts = query.lattice.periodic() && (outputs.shifts || outputs.overlaps);
    const std::size_t bytes_per_row = search::bytes_per_row(query, outputs);
    if (skin > 0) {
      searches += candidates.find(searcher, query, skin, bytes_per_row, found) ? 1 : 0;
    } else {
      searcher.find(query, bytes_per_row, found);
      ++searches;
    }
    search::finish_rows(query, query.size(), outputs, found);
  }
};

ContactFinder::ContactFinder(int threads, double skin, Device device)
    : state_(std::make_unique<State>()) {
  resolve_threads(threads);
  search::check_distance("skin", skin);
  state_->threads = threads;
  state_->skin = skin;
  if (device == Device::cuda) {
    state_->ferry.emplace();
  }
}

ContactFinder::ContactFinder(ContactFinder&&) noexcept = default;
ContactFinder& ContactFinder::operator=(ContactFinder&&) noexcept = default;
ContactFinder::~ContactFinder() = default;

const Contacts& ContactFinder::find(Centers centers, Radii radii, const Box& box, double gap,
                                    Outputs outputs) {
  find_into(state_->result, centers, radii, box, gap, outputs);
  return state_->result;
}

void ContactFinder::find_into(Contacts& result, Centers centers, Radii radii, const Box& box,
                              double gap, Outputs outputs) {
  try {
    state_->find(Query(centers, radii, box, gap, state_->threads), outputs, result);
  } catch (...) {
    result = {};
    throw;
  }
}

std::uint64_t ContactFinder::searches() const { return state_->searches; }

Contacts find_contacts(Centers centers, Radii radii, const Box& box, double gap, int threads,
                       Outputs outputs, Device device) {
  Contacts result;
  ContactFinder(threads, 0, device).find_into(result, centers, radii, box, gap, outputs);
  return result;
}

Array<double> overlaps(const Contacts& contacts, Centers centers, Radii radii, const Box& box,
                       int threads) {
  const Query query(centers, radii, box, 0, threads);
  std::uint32_t highest = 0;
  for (const auto [i, j] : contacts.pairs) {
    highest = std::max({highest, std::uint32_t(i), std::uint32_t(j)});
  }
  const bool needs_shifts = box.any_periodic() || !contacts.shifts.empty();
  if ((highest >= query.size() && !contacts.pairs.empty()) ||
      (needs_shifts && contacts.shifts.size() != contacts.pairs.size())) {
    throw Error("the contacts are not of these grains, or lack their shifts");
  }
  require_room(contacts.pairs.size(), sizeof(double), "overlaps");
  Array<double> result;
  search::measure_overlaps(query, contacts, result);
  return result;
}

Array<std::int32_t> coordination(std::span<const Pair> pairs, std::size_t grains) {
  Array<std::int32_t> counts(grains, 0);
  for (const auto [i, j] : pairs) {
    ++counts.at(i);
    ++counts.at(j);
  }
  return counts;
}

std::uint64_t count_contacts(Centers centers, Radii radii, const Box& box, double gap, int threads,
                             Device device) {
  const Query query(centers, radii, box, gap, threads);
  return device == Device::cuda ? cuda::Ferry().count(query) : search::Searcher().count(query);
}

} // namespace graintouch
