#include <cmath>

#include "scene.hpp"

namespace graintouch::tests {
namespace {

/// Adds a clump of some shape and size law, within about `edge` of `corner`.
void add_clump(Random& random, std::size_t count, const Vec3& corner, double edge, Scene& scene) {
  const std::size_t shape = random.below(6);
  const std::size_t sizes = random.below(4);
  const double spacing =
      edge / std::pow(static_cast<double>(count + 1), shape == 1 ? 0.5 : 1 / 3.0);
  const Vec3 along = random.direction();
  for (std::size_t grain = 0; grain < count; ++grain) {
    Vec3 place = random.point(0, edge);
    double radius =
        spacing * std::array{0.5, random.uniform(0, 0.8), std::pow(10, random.uniform(-9, 0.3)),
                             random.chance(0.9) ? 0.0 : 1.5}[sizes];
    if (shape == 1) {
      place[2] = 0;
    } else if (shape == 2) {
      place = moved({}, along, place[0]);
      radius *= spacing * spacing / (edge * edge);
    } else if (shape == 3) {
      for (double& value : place) {
        value = std::round(value / spacing) * spacing;
      }
    } else if (shape == 4) {
      const double shrink = std::pow(10, random.uniform(-6, 0));
      place = moved({}, random.direction(), edge * shrink);
      radius *= 3 * shrink;
    }
    scene.add(moved(corner, place, 1), radius);
  }
}

Box random_box(Random& random, double origin, double edge) {
  Box box{{origin, origin, origin}, {}, {}};
  const double shear = random.chance(0.5) ? 0 : 0.3;
  for (int axis = 0; axis < 3; ++axis) {
    box.periodic[axis] = random.chance(0.7);
    box.cell[axis] = random.point(-shear, shear);
    box.cell[axis][axis] = random.chance(0.1) ? -1 : 1;
    box.cell[axis] = moved({}, box.cell[axis], edge * (random.chance(0.15) ? 0.1 : 1));
  }
  return box;
}

} // namespace

Scene random_scene(std::uint64_t seed) {
  Random random(seed);
  Scene scene;
  const double edge = std::pow(10, random.chance(0.5) ? 0 : random.uniform(-40, 40));
  const double origin = edge * std::array{0.0, -0.5, 1e3, -1e9}[random.below(4)];
  const bool periodic = random.chance(0.5);
  const double most = seed % 20 == 0 && !periodic ? 3500 : 400;
  for (std::size_t clump = random.below(3); clump < 3; ++clump) {
    const double away = edge * (random.chance(0.7) ? 0.3 : std::pow(10, random.uniform(0, 7)));
    const double size = edge * (random.chance(0.7) ? 1 : std::pow(10, random.uniform(-9, 0)));
    const auto count = static_cast<std::size_t>(random.uniform(0, most));
    add_clump(random, count, random.point(origin - away, origin + away), size, scene);
  }
  if (random.chance(0.2)) {
    scene.add({origin, origin, origin}, edge * 0.7);
  }
  scene.gap = random.chance(0.3) ? edge * std::pow(10, random.uniform(-12, -1.5)) : 0;
  scene.box = periodic ? random_box(random, origin, edge) : Box{};
  return scene;
}

} // namespace graintouch::tests
