#pragma once

#include <cmath>
#include <numbers>

#include "graintouch/box.hpp"

namespace graintouch {

using std::numbers::pi;

struct Sphere {
  Vec3 center;
  double radius;
};

constexpr double sphere_area(double radius) { return 4 * pi * radius * radius; }
constexpr double sphere_volume(double radius) { return 4 * pi / 3 * radius * radius * radius; }
inline double diameter_of_volume(double volume) { return std::cbrt(6 / pi * volume); }

} // namespace graintouch
