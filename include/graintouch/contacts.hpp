#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "graintouch/array.hpp"
#include "graintouch/box.hpp"
#include "graintouch/error.hpp"
#include "graintouch/grains.hpp"

namespace graintouch {

/// The positions `i <= j` of two grains in the input.
using Pair = std::array<std::int32_t, 2>;

/// Grain `i` touches grain `j` moved by this many cell edges a, b and c.
using Shift = std::array<std::int32_t, 3>;

/// Where a search of grains in host memory runs. With `cuda` the rows are the same, but unless they
/// are sorted their order varies. `graintouch/cuda.hpp` takes grains that are on the GPU already.
enum class Device : std::uint8_t { cpu, cuda };

/// What a search returns beside the pairs.
struct Outputs {
  /// Fill `Contacts::shifts`.
  bool shifts = false;
  /// Fill `Contacts::overlaps`.
  bool overlaps = false;
  /// Sort by `i`, then `j`, then shift.
  bool sorted = false;
};

/// One row a contact, in an order that does not depend on threads or instruction set.
struct Contacts {
  Array<Pair> pairs;
  /// Empty unless asked for. All zero in an open box.
  Array<Shift> shifts;
  /// `ri + rj - distance`, negative where only the gap makes the contact. Empty unless asked for.
  Array<double> overlaps;
};

/// Finds every pair with `dx*dx + dy*dy + dz*dz < (ri + rj + gap)^2`, where
/// `d = xj - xi + shift * cell`. Each touching periodic image is a contact, a grain's own too.
/// `threads = 0` takes OpenMP's default, which is every core.
/// Throws `Error` for bad input, and `ResultTooLarge` if the pairs do not fit in memory.
Contacts find_contacts(Centers centers, Radii radii, const Box& box = {}, double gap = 0,
                       int threads = 0, Outputs outputs = {}, Device device = Device::cpu);

/// The number of pairs that `find_contacts` gives, without storing them.
std::uint64_t count_contacts(Centers centers, Radii radii, const Box& box = {}, double gap = 0,
                             int threads = 0, Device device = Device::cpu);

/// `find_contacts` for repeated calls: it keeps its buffers. Use a finder from one thread at a
/// time.
class ContactFinder {
public:
  /// With a `skin`, the finder also keeps the pairs that lie within that distance of touching, and
  /// checks only those until a change could hide a pair. The skin affects speed and row order only,
  /// and the GPU has no use for it.
  explicit ContactFinder(int threads = 0, double skin = 0, Device device = Device::cpu);
  ContactFinder(ContactFinder&&) noexcept;
  ContactFinder& operator=(ContactFinder&&) noexcept;
  ~ContactFinder();

  /// The result belongs to the finder, and the next call overwrites it.
  const Contacts& find(Centers centers, Radii radii, const Box& box = {}, double gap = 0,
                       Outputs outputs = {});

  /// Writes to the caller's `result`, and reuses its memory. An error leaves it empty.
  void find_into(Contacts& result, Centers centers, Radii radii, const Box& box = {},
                 double gap = 0, Outputs outputs = {});

  /// How many calls ran a whole search. Without a skin, all do.
  [[nodiscard]] std::uint64_t searches() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The overlaps of contacts that were found among these grains. A periodic box needs their shifts.
Array<double> overlaps(const Contacts& contacts, Centers centers, Radii radii, const Box& box = {},
                       int threads = 0);

/// How many contacts each of `grains` grains has. Its own image touches a grain on both sides.
Array<std::int32_t> coordination(std::span<const Pair> pairs, std::size_t grains);
inline Array<std::int32_t> coordination(const Contacts& contacts, std::size_t grains) {
  return coordination(contacts.pairs, grains);
}

/// The vector instruction set that the search uses on this machine, such as "AVX2".
std::string instruction_set();

} // namespace graintouch
