#pragma once

#include <algorithm>

#include "mpi/team.hpp"
#include "search/shape.hpp"

namespace graintouch::mpi {

/// Some of all ranks' items, the same on each rank and from each in proportion to its count.
template <class Items> auto sample_of(Team& team, const Items& items) {
  constexpr std::size_t samples_per_rank = 512;
  const std::size_t stride =
      team.starts(items.size()).back() / (samples_per_rank * team.size()) + 1;
  std::vector<typename Items::value_type> own;
  for (std::size_t first = 0; first < items.size(); first += stride) {
    if (const std::size_t at = first + search::scramble(first) % stride; at < items.size()) {
      own.push_back(items[at]);
    }
  }
  return team.to_all(own);
}

/// Leaves each rank with about as many items, sorted through all ranks. Equal items share a rank.
template <class Item, class Less>
void sort_across(Team& team, Array<Item>& items, const Less& less) {
  Array<Item> sample = sample_of(team, items);
  std::ranges::sort(sample, less);
  std::ranges::sort(items, less);
  const auto start_of = [&](std::size_t rank) {
    const std::size_t at = rank * sample.size() / team.size();
    return rank == 0             ? items.begin()
           : at == sample.size() ? items.end()
                                 : std::ranges::lower_bound(items, sample[at], less);
  };
  Mail<Item> mail =
      team.send<Item>([&](int rank) { return std::span(start_of(rank), start_of(rank + 1)); });
  items = std::move(mail.items);
  Array<Item> merged(items.size());
  const auto run = [&](int rank) {
    return items.begin() + mail.starts[std::min(rank, team.size())];
  };
  for (int width = 1; width < team.size(); width *= 2) {
    for (int rank = 0; rank < team.size(); rank += 2 * width) {
      std::merge(run(rank), run(rank + width), run(rank + width), run(rank + 2 * width),
                 merged.begin() + mail.starts[rank], less);
    }
    items.swap(merged);
  }
}

/// The rank whose share holds a position.
inline int rank_at(const std::vector<std::size_t>& starts, std::size_t position) {
  return static_cast<int>(std::ranges::upper_bound(starts, position) - starts.begin() - 1);
}

} // namespace graintouch::mpi
