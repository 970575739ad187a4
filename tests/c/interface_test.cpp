#include "graintouch/graintouch.h"
#include "search/scene.hpp"

namespace graintouch::tests {
namespace {

using testing::HasSubstr;

class CInterface : public testing::Test {
protected:
  CInterface() { EXPECT_EQ(graintouch_finder_create(2, 0.1, &finder), GRAINTOUCH_OK); }
  ~CInterface() override { graintouch_finder_destroy(finder); }

  graintouch_finder* finder = nullptr;
  graintouch_contacts found{};
};

TEST_F(CInterface, AgreesWithTheDoubleLoopInAShearedBox) {
  Random random(1);
  Scene scene = scatter(random, 300, 0, 5, 0.5);
  scene.box = {{1, 2, 3}, {{{5, 0, 0}, {2, 5, 0}, {0, 0, 5}}}, {true, true, false}};
  scene.gap = 0.05;
  const graintouch_box box{{1, 2, 3}, {{5, 0, 0}, {2, 5, 0}, {0, 0, 5}}, {1, 1, 0}};
  ASSERT_EQ(graintouch_find(finder, scene.size(), scene.centers[0].data(), scene.radii.data(), &box,
                            scene.gap, GRAINTOUCH_SHIFTS | GRAINTOUCH_SORTED, &found),
            GRAINTOUCH_OK);
  std::vector<Row> rows(found.count);
  for (std::size_t k = 0; k < found.count; ++k) {
    rows[k] = {found.pairs[k][0], found.pairs[k][1], found.shifts[k][0], found.shifts[k][1],
               found.shifts[k][2]};
  }
  EXPECT_TRUE(same_rows(rows, double_loop(scene)));
  EXPECT_EQ(found.overlaps, nullptr);
}

TEST_F(CInterface, TakesSeparateArraysAndOneRadius) {
  const double x[] = {0, 1.5, 9};
  const double zeros[3] = {};
  const double radius = 1;
  ASSERT_EQ(graintouch_find_strided(finder, 3, x, zeros, zeros, 1, &radius, 0, nullptr, 0,
                                    GRAINTOUCH_OVERLAPS, &found),
            GRAINTOUCH_OK);
  ASSERT_EQ(found.count, 1);
  EXPECT_EQ(found.overlaps[0], 0.5);
}

TEST_F(CInterface, ReturnsErrorsAndStaysUsable) {
  const double centers[6] = {};
  const double radii[] = {1, 1, -1};
  const auto find = [&](std::size_t count, const double* given) {
    return graintouch_find(finder, count, centers, given, nullptr, 0, 0, &found);
  };
  EXPECT_EQ(find(2, radii), GRAINTOUCH_OK);
  EXPECT_EQ(find(2, radii + 1), GRAINTOUCH_BAD_INPUT);
  EXPECT_THAT(graintouch_last_error(), HasSubstr("grain 1"));
  EXPECT_EQ(found.count, 0);
  EXPECT_EQ(find(2, nullptr), GRAINTOUCH_BAD_INPUT);
  EXPECT_EQ(find(0, nullptr), GRAINTOUCH_OK);
  EXPECT_EQ(find(2, radii), GRAINTOUCH_OK);
  EXPECT_EQ(found.count, 1);

  graintouch_finder* other = finder;
  EXPECT_EQ(graintouch_finder_create(-1, 0, &other), GRAINTOUCH_BAD_INPUT);
  EXPECT_EQ(other, nullptr);
}

TEST_F(CInterface, ReportsAResultThatCannotFit) {
  const double zero = 0;
  const double one = 1;
  EXPECT_EQ(graintouch_find_strided(finder, 1'000'000, &zero, &zero, &zero, 0, &one, 0, nullptr, 0,
                                    0, &found),
            GRAINTOUCH_OUT_OF_MEMORY);
}

} // namespace
} // namespace graintouch::tests
