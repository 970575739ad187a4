#include <cmath>
#include <numbers>

#include "agglomerate/slicing.hpp"
#include "graintouch/analysis.hpp"

namespace graintouch::tests {
namespace {

using std::numbers::pi;

constexpr double tolerance = 1e-10;

Analysis analysis_of(const Scene& scene, const AnalysisOptions& options = {}) {
  return analyze({scene.centers, scene.radii, scene.box}, options);
}

double volume_of(const Scene& scene) { return analysis_of(scene).statistics.volume; }

void expect_as_sliced(const Scene& scene, std::size_t grains) {
  const Analysis analysis = analysis_of(scene);
  for (std::size_t grain = 0; grain < grains; ++grain) {
    ASSERT_NEAR(analysis.grains.exposed_area[grain] / (4 * pi * std::pow(scene.radii[grain], 2)),
                exposed_share_by_slicing(scene, grain), tolerance)
        << "grain " << grain;
  }
}

Vec3 turned(const Vec3& point, const Vec3& mirror) {
  return moved(point, mirror,
               -2 * (point[0] * mirror[0] + point[1] * mirror[1] + point[2] * mirror[2]));
}

/// The same grains in a general position, where rounding parts what coincided.
Scene turned(Scene scene, Random& random) {
  const Vec3 mirror = random.direction();
  for (Vec3& center : scene.centers) {
    center = turned(center, mirror);
  }
  return scene;
}

/// Adds the grain that covers a given cap of the unit sphere at the origin.
void add_cap(Scene& scene, const Vec3& axis, double height, double distance = 1.5) {
  scene.add(moved({}, axis, distance), std::sqrt(1 + distance * distance - 2 * distance * height));
}

Scene unit_sphere() { return {{Vec3{}}, {1}, {}, 0}; }

TEST(Area, TwoGrainsFollowTheClosedForm) {
  for (const double d : {0.4 + 1e-9, 0.5, 1.0, 1.59, 1.6 - 1e-9}) {
    const double r = 0.6;
    const Analysis found = analysis_of({{Vec3{}, {0, d, 0}}, {1, r}, {}, 0});
    const double plane = (d * d + 1 - r * r) / (2 * d);
    EXPECT_NEAR(found.grains.exposed_area[0], 2 * pi * (1 + plane), 1e-13);
    EXPECT_NEAR(found.grains.exposed_area[1], 2 * pi * r * (r + d - plane), 1e-13);
    const double lens =
        pi * std::pow(1 + r - d, 2) * (d * d + 2 * d * (1 + r) - 3 * (1 - r) * (1 - r)) / (12 * d);
    EXPECT_NEAR(found.statistics.volume, 4 * pi / 3 * (1 + r * r * r) - lens, 1e-13);
  }
}

TEST(Area, EngulfedAndIdenticalGrainsAddNothing) {
  const Analysis found =
      analysis_of({{{0.2, 0, 0}, {}, {}, {0.5, 0, 0}, {}, {}}, {0.3, 1, 1, 0.5, 0.5, 0}, {}, 0});
  EXPECT_THAT(found.grains.exposed_area, testing::ElementsAre(0, 4 * pi, 0, 0, 0, 0));
  EXPECT_NEAR(found.statistics.volume, 4 * pi / 3, 1e-14);
}

TEST(Area, RandomClustersAgreeWithSlicing) {
  Random random(1);
  for (int trial = 0; trial < 24; ++trial) {
    expect_as_sliced(scatter(random, 3 + random.below(10), 0, random.uniform(0.3, 3), 1), 3);
  }
}

TEST(Area, ManyCirclesThroughOnePoint) {
  Random random(2);
  for (int trial = 0; trial < 24; ++trial) {
    Scene scene = unit_sphere();
    const Vec3 point = random.direction();
    for (std::size_t count = 3 + random.below(6); count > 0; --count) {
      const Vec3 axis = random.direction();
      add_cap(scene, axis, axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2]);
    }
    expect_as_sliced(scene, 2);
  }
}

TEST(Area, GreatCirclesThroughTwoPolesLeaveALune) {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    Scene scene = unit_sphere();
    const int steps = 1 + trial % 9;
    const double spread = random.uniform(0, 3.5);
    for (int step = 0; step <= steps; ++step) {
      add_cap(scene, {std::cos(spread * step / steps), std::sin(spread * step / steps), 0}, 0);
    }
    const double lune = 2 * std::max(0.0, steps == 1 ? std::abs(pi - spread) : pi - spread);
    ASSERT_NEAR(analysis_of(trial % 2 == 0 ? scene : turned(scene, random)).grains.exposed_area[0],
                lune, tolerance);
  }
}

TEST(Area, CapsThatCoincideOrOnlyTouch) {
  Random random(4);
  for (int trial = 0; trial < 300; ++trial) {
    const double angle = random.uniform(0.05, 1.5);
    const double other = random.uniform(0.05, 1.5);
    const auto cap_area = [](double half_angle) { return 2 * pi * (1 - std::cos(half_angle)); };
    Scene scene = unit_sphere();
    add_cap(scene, {0, 0, 1}, std::cos(angle));
    add_cap(scene, {0, 0, 1}, std::cos(angle), 2.5);
    const double tilt = trial % 3 == 0 ? angle + other : trial % 3 == 1 ? angle - other : pi;
    add_cap(scene, {std::sin(tilt), 0, std::cos(tilt)},
            trial % 3 == 2 ? -std::cos(angle) : std::cos(other));
    const double covered = trial % 3 == 0   ? cap_area(angle) + cap_area(other)
                           : trial % 3 == 1 ? cap_area(std::max(angle, other))
                                            : 4 * pi;
    ASSERT_NEAR(analysis_of(turned(scene, random)).grains.exposed_area[0], 4 * pi - covered,
                tolerance)
        << trial;
  }
}

/// These radii make circles tangent, put many through one point, and leave caps of rounding size.
TEST(Area, LatticesDoNotDependOnTheirBearing) {
  Random random(5);
  for (const double square : {0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0}) {
    const Scene cubic = lattice(4, std::sqrt(square));
    Scene close_packed;
    Scene mixed;
    for (const Vec3& site : cubic.centers) {
      mixed.add(site, std::sqrt(random.chance(0.5) ? square : 2 * square));
      if (std::fmod(site[0] + site[1] + site[2], 2) == 0) {
        close_packed.add(site, cubic.radii[0]);
      }
    }
    for (const Scene& scene : {cubic, close_packed, mixed}) {
      const Statistics upright = analysis_of(scene).statistics;
      for (int trial = 0; trial < 20; ++trial) {
        const Statistics tilted = analysis_of(turned(scene, random)).statistics;
        ASSERT_NEAR(tilted.exposed_area / upright.exposed_area, 1, 1e-12);
        ASSERT_NEAR(tilted.volume / upright.volume, 1, 1e-12);
      }
    }
    expect_as_sliced(close_packed, 1);
  }
}

TEST(Area, ACoreUnderSeparateFinesLosesTheirCaps) {
  constexpr int fines = 5000;
  constexpr double height = 0.9998;
  Scene scene = unit_sphere();
  for (int fine = 0; fine < fines; ++fine) { // A Fibonacci spiral keeps them apart.
    const double z = (2 * fine + 1.0) / fines - 1;
    const double turn = 2 * pi * std::numbers::phi * fine;
    add_cap(scene,
            {std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn), z},
            height, 1);
  }
  EXPECT_NEAR(analysis_of(scene).grains.exposed_area[0], 4 * pi - fines * 2 * pi * (1 - height),
              tolerance);
}

TEST(Area, ACoreUnderOverlappingFinesAgreesWithSlicing) {
  Random random(6);
  Scene scene = unit_sphere();
  for (int fine = 0; fine < 90; ++fine) {
    add_cap(scene, random.direction(), fine < 2 ? 0.8 : random.uniform(0.98, 0.999), 1);
  }
  expect_as_sliced(scene, 1);
}

TEST(Area, RandomFinesLeaveTheExpectedShareOfACore) {
  Random random(7);
  Scene scene = unit_sphere();
  constexpr int fines = 8000;
  for (int fine = 0; fine < fines; ++fine) {
    add_cap(scene, random.direction(), 1 - 2.0 / fines, 1);
  }
  EXPECT_NEAR(analysis_of(scene).grains.exposed_area[0] / (4 * pi), std::exp(-1), 0.01);
}

TEST(Area, AnOxideShellWidensEachCapAndBridgesSmallGaps) {
  constexpr double shell = 0.1;
  for (const double d : {1.5, 2.0, 2.1, 2.3}) {
    const Scene pair{{Vec3{}, {d, 0, 0}}, {1, 1}, {}, 0};
    const Analysis found = analysis_of(pair, {.oxide_shell = shell});
    EXPECT_NEAR(found.grains.exposed_area[0], 2 * pi * (1 + std::min(1.0, d / 2 / (1 + shell))),
                1e-13);
    EXPECT_EQ(found.statistics.volume, volume_of(pair));
    EXPECT_EQ(found.statistics.links, d <= 2 ? 1 : 0);
  }
}

/// Enlarging all radii adds volume at the rate of the exposed area.
TEST(Volume, GrowsByTheExposedArea) {
  Random random(8);
  for (int trial = 0; trial < 20; ++trial) {
    const Scene scene = scatter(random, 30, 0, random.uniform(1, 5), 1);
    constexpr double step = 1e-5;
    const auto grown = [&](double by) {
      Scene larger = scene;
      std::ranges::for_each(larger.radii, [&](double& radius) { radius += by; });
      return volume_of(larger);
    };
    ASSERT_NEAR((grown(step) - grown(-step)) / (2 * step) /
                    analysis_of(scene).statistics.exposed_area,
                1, 1e-7);
  }
}

TEST(Volume, KeepsItsDigitsFarFromTheOrigin) {
  Scene scene = lattice(4, 0.6);
  const double near = volume_of(scene);
  for (Vec3& center : scene.centers) {
    center[1] += 0x1p40;
  }
  EXPECT_NEAR(volume_of(scene) / near, 1, 1e-13);
}

TEST(Periodic, AGrainThatTouchesItsOwnImages) {
  const auto one = [](double radius) {
    return analysis_of({{{0.3, 0.9, 5.2}}, {radius}, periodic_cube(0, 1), 0}).statistics;
  };
  EXPECT_NEAR(one(0.6).exposed_area, 4 * pi * 0.36 - 6 * 2 * pi * 0.6 * 0.1, 1e-13);
  EXPECT_NEAR(one(0.6).volume, 4 * pi / 3 * 0.216 - 6 * pi * 0.01 * (0.6 - 0.1 / 3), 1e-13);
  for (const double radius : {std::sqrt(0.75), 0.9, 1.0, 1.7}) {
    EXPECT_NEAR(one(radius).exposed_area, 0, tolerance);
    EXPECT_NEAR(one(radius).volume, 1, tolerance);
  }
}

/// What one more cell along each periodic axis adds to a block of cells in an open box.
template <class Measure> double per_cell(const Scene& scene, const Measure& measure) {
  double total = 0;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<int, 3> cells{};
    int sign = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int fewer = corner >> axis & 1;
      cells[axis] = (scene.box.periodic[axis] ? 3 : 1) - fewer;
      sign *= 1 - 2 * fewer;
    }
    Scene block;
    for (int cell = 0; cell < cells[0] * cells[1] * cells[2]; ++cell) {
      for (std::size_t grain = 0; grain < scene.size(); ++grain) {
        const auto& [a, b, c] = scene.box.cell;
        const int layer = cell / cells[0] / cells[1];
        block.add(moved(moved(moved(scene.centers[grain], a, cell % cells[0]), b,
                              cell / cells[0] % cells[1]),
                        c, layer),
                  scene.radii[grain]);
      }
    }
    total += sign * measure(analysis_of(block).statistics);
  }
  return total;
}

TEST(Periodic, AgreesWithBlocksOfCells) {
  Random random(9);
  for (int trial = 0; trial < 21; ++trial) {
    Scene scene = scatter(random, 2 + random.below(25), 0, 1, 0.32);
    scene.box = periodic_cube(0, 1);
    scene.box.cell[1][0] = trial % 2 == 0 ? 0 : 0.2;
    const int axes = 1 + trial % 7;
    scene.box.periodic = {(axes & 1) != 0, (axes & 2) != 0, (axes & 4) != 0};
    const Statistics found = analysis_of(scene).statistics;
    ASSERT_NEAR(found.volume, per_cell(scene, std::mem_fn(&Statistics::volume)), tolerance);
    ASSERT_NEAR(found.exposed_area, per_cell(scene, std::mem_fn(&Statistics::exposed_area)),
                tolerance);
  }
}

TEST(Analysis, DoesNotDependOnThreads) {
  Random random(10);
  Scene scene = scatter(random, 20'000, 0, 30, 0.7);
  scene.box = periodic_cube(0, 30);
  const Analysis one = analysis_of(scene, {.threads = 1});
  const Analysis three = analysis_of(scene, {.threads = 3});
  EXPECT_EQ(one.grains.exposed_area, three.grains.exposed_area);
  EXPECT_EQ(one.grains.agglomerate, three.grains.agglomerate);
  EXPECT_EQ(one.statistics.volume, three.statistics.volume);
}

} // namespace
} // namespace graintouch::tests
