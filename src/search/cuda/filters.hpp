// What the GPU's tree stores, and the tests on it. They are plain functions, which the host's tests
// run too. docs/exactness.md argues that they drop no contact.
#pragma once

#include "search/precision.hpp"

namespace graintouch::cuda {

using search::Precision;

template <class Real> constexpr bool is_float = std::is_same_v<Real, float>;

template <class Real> struct alignas(16) Ball {
  Real at[3];
  Real radius;
};

/// Of two leaves, the one of lower rank finds their pairs. A node has its highest leaf's rank.
template <class Real> struct alignas(16) Corner {
  Real at[3];
  std::uint32_t rank;
};

/// In floats it holds whole balls. In doubles it holds their centres, and has their largest radius.
template <class Real> struct Bound {
  Corner<Real> low;
  Ball<Real> high;
};

/// Each float radius in a periodic box grows by this much, for the rounding of wrapped centres.
constexpr double wrapping_pad = 0x1p-30;

/// Turns the caller's grains into balls.
struct Storage {
  Lattice lattice;
  Precision precision;
  double gap;

  /// `inside` is `center` brought into the box from `cell`. Returns whether floats can hold it.
  GRAINTOUCH_SHARED bool store(const Vec3& center, const Vec3& inside, const Shift& cell,
                               double radius, Ball<float>& ball) const {
    const Vec3 place = precision.scale * (inside - precision.origin);
    const double padded = precision.scale * (radius + gap / 2) * (1 + Precision::pad_per_radius) +
                          precision.pad_per_coordinate * sum_of_magnitudes(place) +
                          (Precision::least_pad + precision.wrapping_pad);
    if (!(sum_of_magnitudes(place) + padded < Precision::largest)) {
      return false;
    }
    ball = {{float(place[0]), float(place[1]), float(place[2])}, float(padded)};
    return !lattice.periodic() ||
           precision.scale * lattice.wrapping_error(center, cell, 0) <= precision.wrapping_pad;
  }

  [[nodiscard]] GRAINTOUCH_SHARED Ball<double> exact(const Vec3& center, double radius,
                                                     double largest_radius) const {
    Vec3 inside = center;
    const Shift cell = lattice.wrap(inside);
    return {{inside[0], inside[1], inside[2]},
            is_zero(cell)
                ? radius
                : radius + lattice.wrapping_error(center, cell, 2 * largest_radius + gap)};
  }
};

/// Past the exact result of the float operation that gave `rounded`, in the direction of `sign`.
GRAINTOUCH_SHARED inline float outward(float rounded, float sign) {
  return std::fma(std::abs(rounded), sign * 0x1p-23F, rounded);
}

template <class Real> GRAINTOUCH_SHARED Bound<Real> bound_of(const Ball<Real>& ball) {
  Bound<Real> bound{{{ball.at[0], ball.at[1], ball.at[2]}, 0}, ball};
  if constexpr (is_float<Real>) {
    for (int axis = 0; axis < 3; ++axis) {
      bound.low.at[axis] = outward(ball.at[axis] - ball.radius, -1);
      bound.high.at[axis] = outward(ball.at[axis] + ball.radius, 1);
    }
    bound.high.radius = 0;
  }
  return bound;
}

template <class Real> GRAINTOUCH_SHARED void include(Bound<Real>& bound, const Bound<Real>& other) {
  for (int axis = 0; axis < 3; ++axis) {
    bound.low.at[axis] = std::fmin(bound.low.at[axis], other.low.at[axis]);
    bound.high.at[axis] = std::fmax(bound.high.at[axis], other.high.at[axis]);
  }
  bound.low.rank = std::max(bound.low.rank, other.low.rank);
  bound.high.radius = std::fmax(bound.high.radius, other.high.radius);
}

/// Small leaves rank first, so a giant's contacts are found by the many leaves that it reaches.
/// `exponent` is that of a usual length.
template <class Real>
GRAINTOUCH_SHARED std::uint32_t rank_of(const Bound<Real>& bound, std::uint32_t leaf,
                                        int exponent) {
  Real size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    size = std::fmax(size, bound.high.at[axis] - bound.low.at[axis] + 2 * bound.high.radius);
  }
  const int level = std::min(std::max(std::ilogb(size), exponent - 48), exponent + 15);
  return std::uint32_t(level - exponent + 48) << 26 | leaf;
}

/// Tests a leaf, and the `own` balls in it, against what is moved by an offset.
template <class Real> class Probe;

template <> class Probe<float> {
public:
  GRAINTOUCH_SHARED Probe(const Bound<float>& leaf, const Storage& storage)
      : leaf_(leaf), margin_per_length_(float(2.01 * storage.precision.pad_per_coordinate)),
        margin_(float(4.01 * (Precision::least_pad + storage.precision.wrapping_pad))) {}

  GRAINTOUCH_SHARED Probe(const Bound<float>& leaf, const Storage& storage, const Shift& shift)
      : Probe(leaf, storage) {
    const Vec3 offset = storage.precision.scale * storage.lattice.offset(shift);
    for (int axis = 0; axis < 3; ++axis) {
      offset_[axis] = float(offset[axis]);
      leaf_.low.at[axis] = outward(leaf.low.at[axis] - offset_[axis], -1);
      leaf_.high.at[axis] = outward(leaf.high.at[axis] - offset_[axis], 1);
      margin_ += margin_per_length_ * std::abs(offset_[axis]);
    }
  }

  /// A ball of the leaf, as `hits` and `is_sure` take it.
  [[nodiscard]] GRAINTOUCH_SHARED Ball<float> own(const Ball<float>& ball) const {
    return {{ball.at[0] - offset_[0], ball.at[1] - offset_[1], ball.at[2] - offset_[2]},
            ball.radius};
  }

  [[nodiscard]] GRAINTOUCH_SHARED bool meets(const Bound<float>& other) const {
    bool meets = true;
    for (int axis = 0; axis < 3; ++axis) {
      meets &=
          (other.low.at[axis] <= leaf_.high.at[axis]) & (leaf_.low.at[axis] <= other.high.at[axis]);
    }
    return meets;
  }

  [[nodiscard]] GRAINTOUCH_SHARED bool meets(const Ball<float>& other) const {
    float excess = -other.radius * other.radius;
    for (int axis = 0; axis < 3; ++axis) {
      const float at = other.at[axis];
      const float d = at - std::fmin(std::fmax(at, leaf_.low.at[axis]), leaf_.high.at[axis]);
      excess = std::fma(d, d, excess);
    }
    return excess < 0;
  }

  /// Negative for a hit.
  [[nodiscard]] GRAINTOUCH_SHARED static float clearance(const Ball<float>& own,
                                                         const Ball<float>& other) {
    return excess(own, other, own.radius + other.radius);
  }

  /// Whether a hit is too deep for the pads and the rounding to have made it.
  [[nodiscard]] GRAINTOUCH_SHARED bool is_sure(const Ball<float>& own,
                                               const Ball<float>& other) const {
    const float away = std::abs(own.at[0]) + std::abs(own.at[1]) + std::abs(own.at[2]);
    const float reach = (own.radius + other.radius) * float(1 - 128 * Precision::rounding) -
                        (2 * margin_per_length_ * away + margin_);
    return (reach > 0) & (excess(own, other, reach) < 0);
  }

private:
  GRAINTOUCH_SHARED static float excess(const Ball<float>& a, const Ball<float>& b, float reach) {
    float excess = -reach * reach;
    for (int axis = 0; axis < 3; ++axis) {
      excess = std::fma(b.at[axis] - a.at[axis], b.at[axis] - a.at[axis], excess);
    }
    return excess;
  }

  Bound<float> leaf_;
  float offset_[3] = {};
  float margin_per_length_;
  float margin_;
};

/// Each test is the predicate, on the least separation that a bound allows.
template <> class Probe<double> {
public:
  GRAINTOUCH_SHARED Probe(const Bound<double>& leaf, const Storage& storage,
                          const Shift& shift = {})
      : leaf_(leaf), offset_(storage.lattice.offset(shift)), gap_(storage.gap) {}

  [[nodiscard]] GRAINTOUCH_SHARED static Ball<double> own(const Ball<double>& ball) { return ball; }

  [[nodiscard]] GRAINTOUCH_SHARED bool meets(const Bound<double>& other) const {
    const auto least = [&](int axis) {
      return std::fmax(std::fmax(other.low.at[axis] - leaf_.high.at[axis] + offset_[axis], 0.0),
                       -(other.high.at[axis] - leaf_.low.at[axis] + offset_[axis]));
    };
    return touches({least(0), least(1), least(2)}, leaf_.high.radius, other.high.radius, gap_);
  }

  [[nodiscard]] GRAINTOUCH_SHARED bool meets(const Ball<double>& other) const {
    return meets(bound_of(other));
  }

  [[nodiscard]] GRAINTOUCH_SHARED float clearance(const Ball<double>& own,
                                                  const Ball<double>& other) const {
    const Vec3 d = separation({own.at[0], own.at[1], own.at[2]},
                              {other.at[0], other.at[1], other.at[2]}, offset_);
    return touches(d, own.radius, other.radius, gap_) ? -1 : 1;
  }

  [[nodiscard]] GRAINTOUCH_SHARED static bool is_sure(const Ball<double>& /*own*/,
                                                      const Ball<double>& /*other*/) {
    return false;
  }

private:
  Bound<double> leaf_;
  Vec3 offset_;
  double gap_;
};

} // namespace graintouch::cuda
