// Seeded mixtures of the hard inputs, against the double loop.
#include "scene.hpp"

namespace graintouch::tests {
namespace {

class Property : public testing::TestWithParam<int> {};

TEST_P(Property, MatchesTheDoubleLoop) {
  constexpr int scenes = 40;
  std::size_t contacts = 0;
  for (int seed = GetParam() * scenes; seed < (GetParam() + 1) * scenes && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    contacts += expect_exact(random_scene(seed));
  }
  EXPECT_GT(contacts, 10000U);
}

INSTANTIATE_TEST_SUITE_P(Seeded, Property, testing::Range(0, 8));

} // namespace
} // namespace graintouch::tests
