#pragma once

#include <algorithm>

#include "graintouch/frame.hpp"
#include "mpi/team.hpp"

namespace graintouch::mpi {

struct Grain {
  Vec3 center;
  double radius, slack, mass;
  std::int64_t id;
  /// In the whole frame.
  std::int64_t position;
};

inline Centers centers_of(const Array<Grain>& grains) {
  return Centers::interleaved(reinterpret_cast<const double*>(grains.data()), grains.size(),
                              sizeof(Grain) / sizeof(double));
}

template <class Value> Array<Value> values_of(const Array<Grain>& grains, Value Grain::* member) {
  Array<Value> values(grains.size());
  std::ranges::transform(grains, values.begin(), member);
  return values;
}

/// Gives each rank the grains of one part of space, about as many for each, by rising position.
/// `starts` tells where each rank's rows of the frame start.
Array<Grain> balance(Team& team, const Frame& frame, const std::vector<std::size_t>& starts);

} // namespace graintouch::mpi
