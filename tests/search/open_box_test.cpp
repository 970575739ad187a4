#include <cmath>
#include <limits>

#include "scene.hpp"

namespace graintouch::tests {
namespace {

TEST(OpenBox, EveryCountAroundTheLeafAndNodeSizes) {
  Random random(1);
  for (const std::size_t count :
       {0, 1, 2, 15, 16, 17, 32, 33, 127, 128, 129, 131, 132, 257, 3073}) {
    const double edge = std::cbrt(static_cast<double>(count));
    EXPECT_GE(expect_exact(scatter(random, count, 0, edge, 0.8)), count / 4);
  }
}

TEST(OpenBox, ManyBlocksAstrideTheOrigin) {
  Random random(2);
  EXPECT_GT(expect_exact(scatter(random, 20000, -14, 14, 0.7)), 20000U);
}

TEST(OpenBox, TangentGrainsDoNotTouchAndOneUlpMoreDoes) {
  EXPECT_EQ(expect_exact(lattice(18, 0.5)), 0U);
  EXPECT_EQ(expect_exact(lattice(18, std::nextafter(0.5, 1))), 3U * 18 * 18 * 17);
}

TEST(OpenBox, ALatticeThatTouchesAcrossCornersHasAll26Neighbours) {
  const std::size_t side = 17;
  const std::size_t ordered_pairs = (3 * side - 2) * (3 * side - 2) * (3 * side - 2);
  EXPECT_EQ(expect_exact(lattice(side, 0.8661)), (ordered_pairs - side * side * side) / 2);
}

TEST(OpenBox, PairsWithinRoundingOfTouching) {
  for (const double spread : {30.0, 3e3, 3e5}) {
    Random random(3);
    Scene scene = scatter(random, 2000, -spread, spread, 1);
    for (std::size_t grain = 0; grain < 2000; ++grain) {
      const double radius = random.uniform();
      const double miss = random.uniform(-1, 1) * std::pow(10, random.uniform(-17, -3));
      scene.add(moved(scene.centers[grain], random.direction(), scene.radii[grain] + radius + miss),
                radius);
    }
    EXPECT_GT(expect_exact(scene), 800U);
  }
}

TEST(OpenBox, TheGapWidensContactsOfPointsToo) {
  Scene scene = lattice(8, 0);
  scene.gap = 1;
  EXPECT_EQ(expect_exact(scene), 0U);
  scene.gap = std::nextafter(1, 2);
  EXPECT_EQ(expect_exact(scene), 3U * 8 * 8 * 7);
}

TEST(OpenBox, ASmallCloudFarFromTheOrigin) {
  Random random(4);
  for (const double offset : {-1e7, 1e12, 1e16}) {
    EXPECT_GT(expect_exact(scatter(random, 1000, offset, offset + 10, 0.7)), 500U);
  }
}

TEST(OpenBox, ADenseCloudWithFarOutliers) {
  for (const double far : {1e9, 1e30, std::numeric_limits<double>::max()}) {
    Random random(5);
    Scene scene = scatter(random, 4000, 0, 16, 0.7);
    scene.add({far, -far, far}, 0.5);
    scene.add({far, -far, far}, 0.5);
    scene.add({-far, far, 0}, 0.5);
    EXPECT_GT(expect_exact(scene), 4000U);
  }
}

TEST(OpenBox, DustThatFloatsCannotResolve) {
  Random random(6);
  Scene scene = scatter(random, 3000, 0, 20, 0.7);
  const Scene dust = scatter(random, 2000, 19, 19 + 1e-9, 5e-11);
  for (std::size_t grain = 0; grain < dust.size(); ++grain) {
    scene.add(dust.centers[grain], dust.radii[grain]);
  }
  EXPECT_GT(expect_exact(scene), 3000U);
}

TEST(OpenBox, UnitsWhoseSquaresOverflowOrUnderflow) {
  for (const double unit : {1e-320, 1e-161, 1e-99, 1e-9, 1e99, 1e154, 1e307}) {
    Random random(7);
    const std::size_t contacts =
        expect_exact(scatter(random, 500, -4 * unit, 4 * unit, 0.7 * unit));
    EXPECT_EQ(contacts > 0, unit > 1e-200 && unit < 1e200) << unit;
  }
}

TEST(OpenBox, AGiantHoldsEveryOtherGrain) {
  Random random(8);
  for (const double radius : {1e3, 1e15, 1e300}) {
    Scene scene = scatter(random, 5000, 0, 100, 1e-9);
    scene.radii[77] = radius;
    EXPECT_EQ(expect_exact(scene), 4999U);
  }
}

TEST(OpenBox, ThousandsOfGrainsAtOnePoint) {
  Scene scene{std::vector<Vec3>(4000, {1, 2, 3}), std::vector(4000, -0.0), {}, 0};
  EXPECT_EQ(expect_exact(scene), 0U);
  std::fill_n(scene.radii.begin(), 60, 1e-3);
  EXPECT_EQ(expect_exact(scene), 60U * 59 / 2 + 60 * 3940);
}

TEST(OpenBox, ACrowdedResultIsWholeAndInTheSameOrderForAnyThreads) {
  const std::size_t count = 3200;
  const std::vector<Vec3> centers(count, {1, 2, 3});
  const std::vector radii(count, 0.5);
  ContactFinder finder(3);
  const Contacts counted_first = finder.find(centers, radii);
  EXPECT_TRUE(counted_first.pairs == finder.find(centers, radii).pairs);
  EXPECT_TRUE(counted_first.pairs == find_contacts(centers, radii, {}, 0, 1).pairs);
  ASSERT_EQ(counted_first.pairs.size(), count * (count - 1) / 2);
  std::vector<bool> seen(count * count);
  for (const auto [i, j] : counted_first.pairs) {
    ASSERT_TRUE(i < j && !seen[i * count + j]);
    seen[i * count + j] = true;
  }
}

TEST(OpenBox, CountsPastTwoToThe32) {
  const std::uint64_t count = 100'000;
  Random random(9);
  Scene scene = scatter(random, count, 0, 0.1, 1);
  scene.add({9, 9, 9}, 1);
  EXPECT_EQ(count_contacts(scene.centers, scene.radii), count * (count - 1) / 2);
  if (has_gpu()) {
    EXPECT_EQ(count_contacts(scene.centers, scene.radii, {}, 0, 0, Device::cuda),
              count * (count - 1) / 2);
  }
}

TEST(OpenBox, OverlapsAndZeroShifts) {
  const std::vector<Vec3> centers{{0, 0, 0}, {3, 4, 0}, {3, 4, 4.25}};
  const std::vector radii{2.5, 3.0, 1.0};
  const Contacts found = find_contacts(centers, radii, {}, 0.5, 1, {true, true, true});
  EXPECT_THAT(found.pairs, testing::ElementsAre(Pair{0, 1}, Pair{1, 2}));
  EXPECT_THAT(found.shifts, testing::ElementsAre(Shift{}, Shift{}));
  EXPECT_THAT(found.overlaps, testing::ElementsAre(0.5, -0.25));
}

TEST(OpenBox, TakesInterleavedAndSeparateArrays) {
  Random random(10);
  const Scene scene = scatter(random, 500, 0, 8, 0.7);
  std::vector<double> rows;
  std::array<std::vector<double>, 3> columns;
  for (std::size_t grain = 0; grain < scene.size(); ++grain) {
    for (int axis = 0; axis < 3; ++axis) {
      rows.push_back(scene.centers[grain][axis]);
      columns[axis].push_back(scene.centers[grain][axis]);
    }
    rows.push_back(scene.radii[grain]);
  }
  const auto expected = find_contacts(scene.centers, scene.radii).pairs;
  EXPECT_EQ(find_contacts(Centers::interleaved(rows.data(), 500, 4), {&rows[3], 500, 4}).pairs,
            expected);
  const auto separate =
      Centers::separate(columns[0].data(), columns[1].data(), columns[2].data(), 500);
  EXPECT_EQ(find_contacts(separate, scene.radii).pairs, expected);
}

} // namespace
} // namespace graintouch::tests
