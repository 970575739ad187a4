#pragma once

#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "core/pool.hpp"
#include "graintouch/array.hpp"
#include "graintouch/mpi.hpp"

namespace graintouch::mpi {

/// Items that arrived, in the order of their senders.
template <class Item> struct Mail {
  Array<Item> items;
  /// Where each rank's items start, and where the last end.
  std::vector<std::size_t> starts;

  [[nodiscard]] std::span<const Item> from(int rank) const {
    return std::span(items).subspan(starts[rank], starts[rank + 1] - starts[rank]);
  }
};

/// Items for each rank.
template <class Item> using Parcels = std::vector<std::vector<Item>>;

/// The ranks of a communicator. Each call is collective. Each also asks whether a rank has failed,
/// so that none waits for one that has left its work.
class Team final : public Pool {
public:
  explicit Team(int communicator);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() override;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// This rank's share of its node's cores.
  [[nodiscard]] int usual_threads() const { return usual_threads_; }

  /// If `work` throws on some ranks, all throw `Error` with the message of the lowest. The other
  /// calls belong inside it.
  void together(const std::function<void()>& work);

  void sum(std::span<double> values) override;
  void largest(std::span<double> values) override;

  /// Every rank's item.
  template <class Item> std::vector<Item> all(const Item& own) {
    std::vector<Item> items(size_);
    gather_all(&own, items.data(), sizeof own);
    return items;
  }

  /// Where each rank's share of some things starts, and their total.
  std::vector<std::size_t> starts(std::size_t own) {
    std::vector<std::size_t> starts = all(own);
    starts.insert(starts.begin(), 0);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    return starts;
  }

  /// Sends `parcel(rank)`, a contiguous range, to each rank.
  template <class Item, class Parcel> Mail<Item> send(const Parcel& parcel) {
    static_assert(std::is_trivially_copyable_v<Item>);
    std::vector<std::span<const std::byte>> parcels(size_);
    for (int rank = 0; rank < size_; ++rank) {
      parcels[rank] = std::as_bytes(std::span<const Item>(parcel(rank)));
    }
    Mail<Item> mail;
    mail.starts = exchange(parcels, [&](std::size_t bytes) {
      mail.items.resize(bytes / sizeof(Item));
      return reinterpret_cast<std::byte*>(mail.items.data());
    });
    for (std::size_t& start : mail.starts) {
      start /= sizeof(Item);
    }
    return mail;
  }

  template <class Item> Mail<Item> send(const Parcels<Item>& parcels) {
    return send<Item>([&](int rank) { return std::span(parcels[rank]); });
  }

  /// Sends each item to the rank that `destination` gives for it.
  template <class Items, class Destination>
  auto route(const Items& items, const Destination& destination) {
    Parcels<typename Items::value_type> parcels(size_);
    for (const auto& item : items) {
      parcels[destination(item)].push_back(item);
    }
    return send(parcels);
  }

  template <class Items> auto to_first(const Items& items) {
    return send<typename Items::value_type>(
        [&](int rank) { return std::span(items).first(rank == 0 ? items.size() : 0); });
  }

  template <class Items> auto to_all(const Items& items) {
    return send<std::ranges::range_value_t<Items>>([&](int /*rank*/) { return std::span(items); })
        .items;
  }

  /// Sends an answer for each item of some mail back to where that came from.
  template <class Answers>
  auto reply(const Answers& answers, const std::vector<std::size_t>& starts) {
    return send<typename Answers::value_type>([&](int rank) {
             return std::span(answers).subspan(starts[rank], starts[rank + 1] - starts[rank]);
           })
        .items;
  }

  Traffic traffic;

private:
  /// It is no `std::exception`, so that it passes the handlers of the work.
  struct Failure {
    int rank;
  };

  /// Throws `Failure` if any rank says that it has failed.
  void check(bool failed = false);
  void gather_all(const void* own, void* all, std::size_t bytes);
  /// Returns where each rank's bytes start in the room that `make_room` gives.
  std::vector<std::size_t> exchange(const std::vector<std::span<const std::byte>>& parcels,
                                    const std::function<std::byte*(std::size_t)>& make_room);

  int communicator_;
  int rank_ = 0;
  int size_ = 1;
  int usual_threads_ = 1;
};

/// Starts MPI for a program, and ends it.
class World {
public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  [[nodiscard]] static int communicator();
};

} // namespace graintouch::mpi
