#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include <hwy/targets.h>

namespace graintouch::tests {

std::vector<Row> rows_of(const Contacts& contacts) {
  std::vector<Row> rows;
  for (std::size_t row = 0; row < contacts.pairs.size(); ++row) {
    const Shift shift = contacts.shifts.empty() ? Shift{} : contacts.shifts.at(row);
    rows.push_back({contacts.pairs[row][0], contacts.pairs[row][1], shift[0], shift[1], shift[2]});
  }
  return rows;
}

testing::AssertionResult same_rows(const std::vector<Row>& found,
                                   const std::vector<Row>& expected) {
  const auto [ours, theirs] = std::ranges::mismatch(found, expected);
  if (ours == found.end() && theirs == expected.end()) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << found.size() << " rows, expected " << expected.size() << "; the first difference is "
         << (ours == found.end() ? "nothing" : testing::PrintToString(*ours)) << " for "
         << (theirs == expected.end() ? "nothing" : testing::PrintToString(*theirs));
}

void on_each_instruction_set(const std::function<void()>& check) {
  std::set<std::string> done;
  for (auto targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    if (done.insert(instruction_set()).second) {
      SCOPED_TRACE(instruction_set());
      check();
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

bool has_gpu() { return std::getenv("GRAINTOUCH_TEST_GPU") != nullptr; }

namespace {

void expect_exact_on_gpu(const Scene& scene, const Contacts& expected) {
  static ContactFinder finder(2, 0, Device::cuda);
  const auto& [centers, radii, box, gap] = scene;
  const Contacts& found = finder.find(centers, radii, box, gap, {true, true, true});
  EXPECT_TRUE(same_rows(rows_of(found), rows_of(expected))) << "on the GPU";
  EXPECT_TRUE(found.overlaps == overlaps(expected, centers, radii, box));
  Array<Pair> pairs = finder.find(centers, radii, box, gap).pairs;
  std::ranges::sort(pairs);
  EXPECT_TRUE(pairs == expected.pairs);
}

} // namespace

std::size_t expect_exact(const Scene& scene) {
  const auto& [centers, radii, box, gap] = scene;
  std::vector<Row> expected = double_loop(scene);
  const Contacts sorted =
      find_contacts(centers, radii, box, gap, 2, {.shifts = true, .sorted = true});
  EXPECT_TRUE(same_rows(rows_of(sorted), expected));
  EXPECT_EQ(count_contacts(centers, radii, box, gap, 2), expected.size());
  if (has_gpu()) {
    expect_exact_on_gpu(scene, sorted);
  }

  const std::vector<Row> unsorted = rows_of(find_contacts(centers, radii, box, gap, 1));
  int threads = 1;
  on_each_instruction_set([&] {
    const Contacts found =
        find_contacts(scene.centers, scene.radii, scene.box, scene.gap, ++threads);
    EXPECT_TRUE(same_rows(rows_of(found), unsorted)) << "with " << threads << " threads";
  });
  std::vector<Row> pairs = unsorted;
  std::ranges::sort(pairs);
  for (Row& row : expected) {
    row = {row[0], row[1], 0, 0, 0};
  }
  EXPECT_TRUE(same_rows(pairs, expected)) << "without shifts";
  return expected.size();
}

Vec3 Random::direction() {
  const double z = uniform(-1, 1);
  const double angle = uniform(0, 6.283185307179586);
  return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
}

Scene scatter(Random& random, std::size_t count, double low, double high, double radius) {
  Scene scene;
  while (scene.size() < count) {
    const Vec3 center = random.point(low, high);
    scene.add(center, random.uniform(radius / 2, radius));
  }
  return scene;
}

Scene lattice(int side, double radius) {
  Scene scene;
  for (int site = 0; site < side * side * side; ++site) {
    const std::array whole{site % side, site / side % side, site / side / side};
    scene.add({double(whole[0]), double(whole[1]), double(whole[2])}, radius);
  }
  return scene;
}

} // namespace graintouch::tests
