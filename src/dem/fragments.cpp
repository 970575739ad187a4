#include "dem/fragments.hpp"

namespace graintouch::dem {
namespace {

/// From one fragment's centre to the next, in diameters.
constexpr double spacing = 1.05;

/// The sites of a face-centred lattice that lie nearest to a point, one unit apart.
std::vector<Vec3> sites(std::size_t count) {
  const int reach = 2 + static_cast<int>(cube_root(double(count)));
  std::vector<std::pair<double, Vec3>> all;
  for (int x = -reach; x <= reach; ++x) {
    for (int y = -reach; y <= reach; ++y) {
      for (int z = -reach + ((x + y + reach) & 1); z <= reach; z += 2) {
        const Vec3 site = std::sqrt(0.5) * Vec3{x - 0.45, y - 0.4, z - 0.3};
        all.emplace_back(dot(site, site), site);
      }
    }
  }
  std::ranges::sort(all);
  std::vector<Vec3> nearest(count);
  std::transform(all.begin(), all.begin() + std::ssize(nearest), nearest.begin(),
                 [](const auto& one) { return one.second; });
  return nearest;
}

/// A direction that differs from seed to seed, with the same bits on every system.
Vec3 direction_for(std::int64_t seed) {
  Vec3 direction;
  auto bits = static_cast<std::uint64_t>(seed);
  for (double& component : direction) {
    bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15 + 1;
    component = double(bits >> 40) - 0x1p23 + 0.5;
  }
  return 1 / length(direction) * direction;
}

Vec3 solve(const std::array<Vec3, 3>& symmetric, const Vec3& right) {
  const auto& [a, b, c] = symmetric;
  return 1 / dot(a, cross(b, c)) *
         Vec3{dot(right, cross(b, c)), dot(right, cross(c, a)), dot(right, cross(a, b))};
}

} // namespace

std::vector<Body> fragments_of(const Body& whole, std::size_t count, std::int64_t seed) {
  const double share = 1 / double(count);
  const double size = cube_root(share);
  std::vector<Vec3> places = sites(count);
  Vec3 mean{};
  for (const Vec3& place : places) {
    mean = mean + share * place;
  }
  // Lengths are in the whole's radii, and masses in its mass.
  const Vec3 mirror = direction_for(seed);
  std::array<Vec3, 3> inertia{};
  for (Vec3& place : places) {
    place = 2 * spacing * size * (place - mean);
    place = place - 2 * dot(place, mirror) * mirror;
    for (int axis = 0; axis < 3; ++axis) {
      inertia[axis] = inertia[axis] - share * place[axis] * place;
      inertia[axis][axis] += share * (dot(place, place) + inertia_ratio * size * size);
    }
  }
  const Vec3 spin = solve(inertia, inertia_ratio * whole.spin);
  std::vector<Body> fragments;
  fragments.reserve(count);
  for (const Vec3& place : places) {
    const Vec3 arm = whole.radius * place;
    fragments.push_back(
        {whole.center + arm, 0, whole.velocity + cross(spin, arm), 0, spin, size * whole.radius});
  }
  return fragments;
}

} // namespace graintouch::dem
