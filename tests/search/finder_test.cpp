// A reused finder, with and without a skin.
#include <cmath>

#include "scene.hpp"

namespace graintouch::tests {
namespace {

std::vector<Row> find(ContactFinder& finder, const Scene& scene) {
  return rows_of(finder.find(scene.centers, scene.radii, scene.box, scene.gap,
                             {.shifts = true, .sorted = true}));
}

void jiggle(Random& random, double distance, Scene& scene) {
  for (Vec3& center : scene.centers) {
    center = moved(center, random.direction(), distance);
  }
}

void change_somehow(Random& random, Scene& scene) {
  const std::size_t grain = random.below(scene.size());
  switch (random.below(12)) {
  case 0: scene.radii[grain] += 0.3; break;
  case 1: scene.radii[grain] = 0; break;
  case 2: scene.add(random.point(0, 7), 0.5); break;
  case 3:
    scene.centers.pop_back();
    scene.radii.pop_back();
    break;
  case 4: scene.box.cell[1][0] += 0.3; break;
  case 5: scene.box.periodic[grain % 3] = !scene.box.periodic[grain % 3]; break;
  case 6: scene.gap = random.uniform(0, 0.3); break;
  case 7: scene.centers[grain] = moved(scene.centers[grain], scene.box.cell[grain % 3], -1); break;
  default: jiggle(random, 0.03, scene);
  }
}

TEST(Finder, FollowsEveryKindOfChange) {
  for (const double skin : {0.0, 0.2}) {
    for (const bool periodic : {false, true}) {
      Random random(1);
      Scene scene = scatter(random, 300, 0, 7, 0.7);
      scene.box = Box::orthogonal({}, {7, 7, 7}, {periodic, periodic, periodic});
      ContactFinder finder(2, skin);
      for (int step = 0; step < 120; ++step) {
        ASSERT_TRUE(same_rows(find(finder, scene), double_loop(scene))) << "step " << step;
        change_somehow(random, scene);
      }
      EXPECT_EQ(finder.searches() < 100, skin > 0);
    }
  }
}

TEST(Finder, RebuildsJustBeforeMotionOrGrowthCouldHideAPair) {
  for (const bool grow : {false, true}) {
    Scene scene{{{0, 0, 0}, {1.201, 0, 0}}, {0.5, 0.5}, {}, 0};
    ContactFinder finder(1, 0.2);
    const auto close_in = [&](double each) {
      if (grow) {
        scene.radii = {0.5 + each, 0.5 + each};
      } else {
        scene.centers = {{each, 0, 0}, {1.201 - each, 0, 0}};
      }
      return find(finder, scene).size();
    };
    EXPECT_EQ(close_in(0), 0U);
    EXPECT_EQ(close_in(0.099), 0U);
    EXPECT_EQ(finder.searches(), 1U);
    EXPECT_EQ(close_in(0.101), 1U);
    EXPECT_EQ(close_in(0.1), 0U);
    EXPECT_EQ(finder.searches(), 2U);
  }
}

TEST(Finder, KeepsItsCandidatesWhenTheCallerWrapsGrains) {
  Random random(2);
  Scene scene = scatter(random, 5000, 0, 17, 0.7);
  scene.box = periodic_cube(0, 17);
  ContactFinder one(1, 0.3);
  ContactFinder three(3, 0.3);
  for (int step = 0; step < 3; ++step) {
    EXPECT_TRUE(same_rows(find(one, scene), double_loop(scene)));
    EXPECT_TRUE(one.find(scene.centers, scene.radii, scene.box).pairs ==
                three.find(scene.centers, scene.radii, scene.box).pairs);
    jiggle(random, 0.06, scene);
    for (Vec3& center : scene.centers) {
      for (double& value : center) {
        value -= 17 * std::floor(value / 17);
      }
    }
  }
  EXPECT_EQ(one.searches(), 1U);
}

TEST(Finder, ServesCloudsOfAnySizeInTurn) {
  Random random(3);
  for (const double skin : {0.0, 0.1}) {
    ContactFinder finder(2, skin);
    for (const std::size_t count : {0, 0, 5000, 3, 0, 700}) {
      const Scene scene = scatter(random, count, 0, std::cbrt(double(count)), 0.7);
      EXPECT_TRUE(same_rows(find(finder, scene), double_loop(scene)));
    }
  }
}

TEST(Finder, RefusesBadGrainsBetweenRebuildsAndThenRecovers) {
  Random random(4);
  const Scene scene = scatter(random, 300, 0, 7, 0.7);
  ContactFinder finder(1, 0.2);
  for (const double bad : {double{NAN}, -1e-9}) {
    EXPECT_TRUE(same_rows(find(finder, scene), double_loop(scene)));
    Scene spoilt = scene;
    (bad < 0 ? spoilt.radii[9] : spoilt.centers[9][1]) = bad;
    EXPECT_THROW(find(finder, spoilt), Error);
  }
  EXPECT_TRUE(same_rows(find(finder, scene), double_loop(scene)));
}

} // namespace
} // namespace graintouch::tests
