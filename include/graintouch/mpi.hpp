// The contact search across MPI ranks (docs/mpi.md). Link graintouch::mpi.
#pragma once

#include <span>

#include "graintouch/contacts.hpp"

namespace graintouch::mpi {

/// Grains of other ranks.
struct Ghosts {
  Array<Vec3> centers;
  Array<double> radii;
  Array<std::int64_t> ids;
  /// The rank that each came from, and its position in that rank's input.
  Array<std::int32_t> ranks;
  Array<std::int32_t> positions;
};

/// What one rank sent and took in during one call.
struct Traffic {
  /// To single ranks.
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  /// Calls that all ranks made together, and what they brought to this one.
  std::uint64_t collectives = 0;
  std::uint64_t collective_bytes = 0;
  /// Including those that turned out to touch nothing.
  std::uint64_t ghosts_received = 0;
};

/// A contact is on the rank of its smaller grain, or of two equal grains on the lower rank. `i` is
/// a position among the rank's `n` own grains. A `j` of `n` or more is the ghost `j - n`.
struct Contacts : graintouch::Contacts {
  /// Only those that a pair refers to, with their centres as their owners gave them.
  Ghosts ghosts;
  Traffic traffic;
};

/// Every call, the constructor too, is made by all ranks of the communicator, from the thread that
/// may call MPI. An error on one rank throws `Error` with its message on all.
class ContactFinder {
public:
  /// `communicator` is `MPI_Comm_c2f(comm)`, which is also Fortran's handle. `threads = 0` shares a
  /// node's cores among its ranks.
  explicit ContactFinder(int communicator, int threads = 0);
  ContactFinder(ContactFinder&&) noexcept;
  ContactFinder& operator=(ContactFinder&&) noexcept;
  ~ContactFinder();

  /// Each rank gives its own grains, which may lie anywhere, and the same box and gap. The result
  /// belongs to the finder, and the next call overwrites it.
  const Contacts& find(Centers centers, Radii radii, std::span<const std::int64_t> ids,
                       const Box& box = {}, double gap = 0, Outputs outputs = {});

  /// The contacts of all ranks.
  std::uint64_t count(Centers centers, Radii radii, const Box& box = {}, double gap = 0);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace graintouch::mpi
