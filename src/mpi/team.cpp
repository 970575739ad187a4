#include "mpi/team.hpp"

#include <algorithm>
#include <thread>

#include <mpi.h>

#include "core/parallel.hpp"

namespace graintouch::mpi {
namespace {

/// MPI counts with 32 bits.
constexpr std::size_t longest_message = 1U << 30;

} // namespace

Team::Team(int communicator) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) {
    throw Error("MPI_Init must come before a search across ranks");
  }
  // A copy keeps these messages apart from the host's.
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_Comm_f2c(communicator), &copy);
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  communicator_ = MPI_Comm_c2f(copy);
  MPI_Comm_rank(copy, &rank_);
  MPI_Comm_size(copy, &size_);
  MPI_Comm node = MPI_COMM_NULL;
  int neighbours = 1;
  MPI_Comm_split_type(copy, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &neighbours);
  MPI_Comm_free(&node);
  usual_threads_ =
      std::clamp(int(std::thread::hardware_concurrency()) / neighbours, 1, resolve_threads(0));
}

Team::~Team() {
  int ended = 0;
  MPI_Finalized(&ended);
  if (ended == 0) {
    MPI_Comm copy = MPI_Comm_f2c(communicator_);
    MPI_Comm_free(&copy);
  }
}

void Team::check(bool failed) {
  int lowest = failed ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, MPI_Comm_f2c(communicator_));
  ++traffic.collectives;
  traffic.collective_bytes += sizeof lowest;
  if (lowest < size_) {
    throw Failure{lowest}; // NOLINT(bugprone-std-exception-baseclass)
  }
}

void Team::together(const std::function<void()>& work) {
  std::string message;
  try {
    try {
      work();
    } catch (const std::bad_alloc&) {
      message = "out of memory";
    } catch (const std::exception& error) {
      message = error.what();
    }
    check(!message.empty());
  } catch (const Failure& failure) {
    int length = static_cast<int>(message.size());
    MPI_Bcast(&length, 1, MPI_INT, failure.rank, MPI_Comm_f2c(communicator_));
    message.resize(length);
    MPI_Bcast(message.data(), length, MPI_CHAR, failure.rank, MPI_Comm_f2c(communicator_));
    throw Error(message);
  }
}

void Team::sum(std::span<double> values) {
  check();
  // Ranks decide on these sums, and a reduction to all need not give each the same last bit.
  MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : values.data(), values.data(), int(values.size()),
             MPI_DOUBLE, MPI_SUM, 0, MPI_Comm_f2c(communicator_));
  MPI_Bcast(values.data(), int(values.size()), MPI_DOUBLE, 0, MPI_Comm_f2c(communicator_));
  traffic.collectives += 2;
  traffic.collective_bytes += values.size_bytes();
}

void Team::largest(std::span<double> values) {
  check();
  MPI_Allreduce(MPI_IN_PLACE, values.data(), int(values.size()), MPI_DOUBLE, MPI_MAX,
                MPI_Comm_f2c(communicator_));
  ++traffic.collectives;
  traffic.collective_bytes += values.size_bytes();
}

void Team::gather_all(const void* own, void* all, std::size_t bytes) {
  check();
  MPI_Allgather(own, int(bytes), MPI_BYTE, all, int(bytes), MPI_BYTE, MPI_Comm_f2c(communicator_));
  ++traffic.collectives;
  traffic.collective_bytes += bytes * size_;
}

std::vector<std::size_t> Team::exchange(const std::vector<std::span<const std::byte>>& parcels,
                                        const std::function<std::byte*(std::size_t)>& make_room) {
  MPI_Comm comm = MPI_Comm_f2c(communicator_);
  std::vector<std::size_t> sizes(size_), starts(size_ + 1);
  std::ranges::transform(parcels, sizes.begin(), [](auto parcel) { return parcel.size(); });
  check();
  MPI_Alltoall(sizes.data(), 1, MPI_UINT64_T, &starts[1], 1, MPI_UINT64_T, comm);
  ++traffic.collectives;
  traffic.collective_bytes += sizeof(std::size_t) * size_;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::byte* const room = make_room(starts.back());
  std::vector<MPI_Request> requests;
  requests.reserve(2 * size_ +
                   std::accumulate(sizes.begin(), sizes.end(), starts.back()) / longest_message);
  check();
  std::ranges::copy(parcels[rank_], room + starts[rank_]);
  for (int step = 1; step < size_; ++step) {
    const int from = (rank_ + size_ - step) % size_;
    for (std::size_t at = starts[from]; at < starts[from + 1]; at += longest_message) {
      MPI_Irecv(room + at, int(std::min(longest_message, starts[from + 1] - at)), MPI_BYTE, from, 0,
                comm, &requests.emplace_back());
    }
    const int to = (rank_ + step) % size_;
    for (std::size_t at = 0; at < sizes[to]; at += longest_message) {
      MPI_Isend(&parcels[to][at], int(std::min(longest_message, sizes[to] - at)), MPI_BYTE, to, 0,
                comm, &requests.emplace_back());
      ++traffic.messages;
    }
    traffic.bytes += sizes[to];
  }
  MPI_Waitall(int(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return starts;
}

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

World::~World() { MPI_Finalize(); }

int World::communicator() { return MPI_Comm_c2f(MPI_COMM_WORLD); }

} // namespace graintouch::mpi
