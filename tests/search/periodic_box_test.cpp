#include <cmath>

#include "scene.hpp"

namespace graintouch::tests {
namespace {

TEST(PeriodicBox, CentresOnTheFacesAndInTheMiddleGiveEachPairOnce) {
  for (const int side : {1, 2, 3, 6, 16}) {
    for (const double corner : {0.0, -1.0, -side / 2.0}) {
      Scene scene = lattice(side, 0.51);
      scene.box = periodic_cube(corner, corner + side);
      EXPECT_EQ(expect_exact(scene), 3 * scene.size()) << side << " from " << corner;
    }
  }
}

TEST(PeriodicBox, APairThatMeetsOnlyAcrossTheCorner) {
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 one{corner % 2 == 0 ? 0.1 : 9.9, corner / 2 % 2 == 0 ? 0.1 : 9.9,
                   corner < 4 ? 0.1 : 9.9};
    const Scene scene{{one, moved({10, 10, 10}, one, -1)}, {0.2, 0.2}, periodic_cube(0, 10), 0};
    EXPECT_EQ(expect_exact(scene), 1U);
  }
}

TEST(PeriodicBox, AGrainLargerThanTheBoxTouchesItsOwnImages) {
  const Scene scene{{{0.3, 0.3, 0.3}}, {1.01}, periodic_cube(0, 1), 0};
  EXPECT_EQ(expect_exact(scene), (6U + 12 + 8 + 6) / 2);
}

TEST(PeriodicBox, AnAxisShorterThanADiameter) {
  Random random(1);
  Scene scene = scatter(random, 400, 0, 20, 0.6);
  scene.box = Box::orthogonal({}, {20, 20, 0.3}, {true, true, true});
  EXPECT_GT(expect_exact(scene), 800U);
}

TEST(PeriodicBox, ATiltOfHalfTheLengthKeepsTheLatticesCount) {
  for (const double tilt : {3.0, 3 + 1e-15, 3 - 1e-15, -3.0, 60.0}) {
    Scene scene = lattice(6, 0.51);
    scene.box = {{}, {{{6, 0, 0}, {tilt, 6, 0}, {-tilt, 3, 6}}}, {true, true, true}};
    EXPECT_EQ(expect_exact(scene), 3 * scene.size()) << tilt;
  }
}

TEST(PeriodicBox, OnlyThePeriodicAxesWrap) {
  Scene scene{{{0.1, 5, 5}, {-20.1, 35, 5}, {0.1, 5, 15}, {5, 5, 0.1}, {5, 5, 9.9}},
              std::vector(5, 0.2),
              Box::orthogonal({}, {10, 10, 10}, {true, true, false}),
              0};
  EXPECT_EQ(expect_exact(scene), 1U);
  const Contacts found =
      find_contacts(scene.centers, scene.radii, scene.box, 0, 1, {true, true, true});
  EXPECT_THAT(rows_of(found), testing::ElementsAre(Row{0, 1, 2, -3, 0}));
  EXPECT_NEAR(found.overlaps.at(0), 0.2, 1e-14);

  scene.box.cell[2] = {NAN, 0, 0}; // An open axis needs no edge.
  EXPECT_EQ(count_contacts(scene.centers, scene.radii, scene.box), 1U);
}

TEST(PeriodicBox, AGrainFarAlongTheOpenAxis) {
  for (const double far : {1e9, 1e200}) {
    Random random(2);
    Scene scene = scatter(random, 500, -4, 12, 0.7);
    scene.box = Box::orthogonal({}, {8, 8, 8}, {true, true, false});
    scene.add({-7.9, 0, far}, 0.5);
    scene.add({7.9, 0, far}, 0.5);
    EXPECT_GT(expect_exact(scene), 300U);
  }
}

TEST(PeriodicBox, ImagesWithinRoundingOfTouching) {
  for (const std::size_t count : {50, 1500}) { // Doubles, then floats.
    for (const double cells_away : {1.0, 1e3, 1e8}) {
      Random random(3);
      Scene scene = scatter(random, count, 0, 70, 1);
      scene.box = {{0.1, 0.2, 0.3},
                   {{{70.1, 0, 0}, {20.3, 69.7, 0}, {-9.1, 5.3, 71.3}}},
                   {true, true, true}};
      for (std::size_t grain = 0; grain < count; ++grain) {
        const double miss = random.uniform(-1, 1) * std::pow(10, random.uniform(-16, -5));
        Vec3 partner =
            moved(scene.centers[grain], random.direction(), scene.radii[grain] + 1 + miss);
        for (const Vec3& edge : scene.box.cell) {
          partner = moved(partner, edge, std::round(random.uniform(-cells_away, cells_away)));
        }
        scene.add(partner, 1);
      }
      EXPECT_GT(expect_exact(scene), count / 4);
    }
  }
}

TEST(PeriodicBox, ManyBlocksAndOneGiantThatReachesPastTheBox) {
  Random random(4);
  Scene scene = scatter(random, 7000, -3, 23, 0.6);
  scene.radii[5] = 23;
  scene.box = {{}, {{{20, 0, 0}, {7, 20, 0}, {3, -9, 20}}}, {true, true, true}};
  EXPECT_GT(expect_exact(scene), 7000U * 6);
}

} // namespace
} // namespace graintouch::tests
