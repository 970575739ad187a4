#pragma once

#include <cmath>

#include "core/shared.hpp"
#include "graintouch/box.hpp"

namespace graintouch {

GRAINTOUCH_SHARED inline Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

GRAINTOUCH_SHARED inline Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

GRAINTOUCH_SHARED inline Vec3 operator*(double factor, const Vec3& v) {
  return {factor * v[0], factor * v[1], factor * v[2]};
}

GRAINTOUCH_SHARED inline double dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

GRAINTOUCH_SHARED inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

GRAINTOUCH_SHARED inline double length(const Vec3& v) { return std::sqrt(dot(v, v)); }

GRAINTOUCH_SHARED inline bool is_finite(const Vec3& v) {
  return std::isfinite(v[0]) && std::isfinite(v[1]) && std::isfinite(v[2]);
}

GRAINTOUCH_SHARED inline bool is_distance(double value) {
  return value >= 0 && std::isfinite(value);
}

GRAINTOUCH_SHARED inline Vec3 magnitudes(const Vec3& v) {
  return {std::abs(v[0]), std::abs(v[1]), std::abs(v[2])};
}

/// An upper bound on the length that cannot underflow.
GRAINTOUCH_SHARED inline double sum_of_magnitudes(const Vec3& v) {
  return std::abs(v[0]) + std::abs(v[1]) + std::abs(v[2]);
}

} // namespace graintouch
