#include "agglomerate/slicing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace graintouch::tests {
namespace {

using std::numbers::pi;

/// The unit sphere is covered where `x*X + y*Y + z*Z > offset`.
struct Plane {
  double x, y, z, offset;
};

double exposed_angle(const std::vector<Plane>& planes, double z) {
  std::vector<std::pair<double, double>> covered;
  for (const Plane& plane : planes) {
    const double reach = std::sqrt((1 - z) * (1 + z)) * std::hypot(plane.x, plane.y);
    const double needed = plane.offset - plane.z * z;
    if (needed < reach) {
      const double half = needed <= -reach ? pi : std::acos(needed / reach);
      const double middle = std::atan2(plane.y, plane.x);
      for (const double turn : {-2 * pi, 0.0, 2 * pi}) {
        covered.emplace_back(middle + turn - half, middle + turn + half);
      }
    }
  }
  std::ranges::sort(covered);
  double reached = -pi;
  double exposed = 0;
  for (const auto& [begin, end] : covered) {
    exposed += std::max(0.0, std::min(begin, pi) - reached);
    reached = std::max(reached, end);
  }
  return exposed + std::max(0.0, pi - reached);
}

/// The heights at which a circle begins or ends, or two cross.
std::vector<double> kinks_of(const std::vector<Plane>& planes) {
  std::vector<double> kinks{-1, 1};
  const auto add = [&](double middle, double square) {
    if (square >= 0) {
      kinks.insert(kinks.end(), {std::clamp(middle - std::sqrt(square), -1.0, 1.0),
                                 std::clamp(middle + std::sqrt(square), -1.0, 1.0)});
    }
  };
  for (const Plane& a : planes) {
    add(a.z * a.offset, (a.x * a.x + a.y * a.y) * (1 - a.offset * a.offset));
    for (const Plane* b = planes.data(); b != &a; ++b) {
      const double cosine = a.x * b->x + a.y * b->y + a.z * b->z;
      const double sine2 = 1 - cosine * cosine;
      if (sine2 > 1e-12) {
        const double of_a = (a.offset - cosine * b->offset) / sine2;
        const double of_b = (b->offset - cosine * a.offset) / sine2;
        const double rise = a.x * b->y - a.y * b->x;
        add(of_a * a.z + of_b * b->z,
            (1 - of_a * a.offset - of_b * b->offset) * rise * rise / sine2);
      }
    }
  }
  std::ranges::sort(kinks);
  return kinks;
}

} // namespace

double exposed_share_by_slicing(const Scene& scene, std::size_t grain) {
  const Vec3& center = scene.centers[grain];
  const double radius = scene.radii[grain];
  std::vector<Plane> planes;
  for (std::size_t other = 0; other < scene.size(); ++other) {
    const Vec3 d = moved(scene.centers[other], center, -1);
    const double distance = std::hypot(d[0], d[1], d[2]);
    const double reach = scene.radii[other];
    if (distance == 0 && (reach > radius || (reach == radius && other < grain))) {
      return 0;
    }
    if (distance > 0 && distance < radius + reach) {
      planes.push_back(
          {d[0] / distance, d[1] / distance, d[2] / distance,
           (distance * distance + (radius - reach) * (radius + reach)) / (2 * distance * radius)});
    }
  }
  // The tanh-sinh rule copes with the square roots at each piece's ends.
  const std::vector<double> kinks = kinks_of(planes);
  constexpr int nodes = 32;
  constexpr double step = 0.1;
  double area = 0;
  for (std::size_t piece = 1; piece < kinks.size(); ++piece) {
    const double half = (kinks[piece] - kinks[piece - 1]) / 2;
    for (int node = -nodes; node <= nodes && half > 1e-14; ++node) {
      const double inner = pi / 2 * std::sinh(node * step);
      const double weight = pi / 2 * std::cosh(node * step) / std::pow(std::cosh(inner), 2);
      const double z = std::min(1.0, kinks[piece - 1] + half * (1 + std::tanh(inner)));
      area += step * weight * half * exposed_angle(planes, z);
    }
  }
  return area / (4 * pi);
}

} // namespace graintouch::tests
