#include <gtest/gtest.h>

#include "dem/laws.hpp"
#include "graintouch/pack.hpp"
#include "graintouch/simulation.hpp"
#include "search/scene.hpp"

namespace graintouch::tests {
namespace {

TEST(Laws, TheCubeRootIsTheLibrarys) {
  EXPECT_EQ(dem::cube_root(0), 0);
  Random random(1);
  for (int trial = 0; trial < 100'000; ++trial) {
    const double x = std::pow(10, random.uniform(-100, 100));
    ASSERT_NEAR(dem::cube_root(x) / std::cbrt(x), 1, 2e-15) << x;
  }
}

TEST(Laws, ThePowerIsTheLibrarys) {
  Random random(5);
  for (int trial = 0; trial < 100'000; ++trial) {
    const double x = std::pow(10, random.uniform(-100, 100));
    const double exponent = random.uniform(-2, 2);
    ASSERT_NEAR(dem::power(x, exponent) / std::pow(x, exponent), 1, 2e-13) << x << " " << exponent;
  }
}

TEST(Laws, TheJkrRootGivesBackItsOverlap) {
  Random random(2);
  for (int trial = 0; trial < 100'000; ++trial) {
    const double fold = trial % 10 == 0 ? 0 : std::pow(10, random.uniform(-3, 0));
    const double root = fold + std::pow(10, random.uniform(-4, 0));
    const double overlap = std::pow(root, 4) - 4 * std::pow(fold, 3) * root;
    const dem::JkrRoot solver(overlap, 1, fold);
    ASSERT_NEAR((fold + solver.refine(solver.refine(solver.guess()))) / root, 1, 1e-11)
        << fold << " " << root;
  }
}

Model rough_and_sticky() {
  Model model;
  model.materials = {{"soft", 2500, 1e7, 0.3, {"1"}}, {"hard", 4000, 3e7, 0.2, {"2"}}};
  model.contact = {NormalLaw::jkr,
                   {.restitution = 0.8,
                    .friction = 0.5,
                    .rolling_friction = 0.1,
                    .twisting_friction = 0.4,
                    .surface_energy = 0.1}};
  model.gas = Gas{1.2, 1e-3};
  model.gravity = {0, 0, -100};
  model.walls = {{.direction = {0, 0, 1}}};
  return model;
}

void expect_the_same_bits_everywhere(Frame bed, const Model& model) {
  Random random(3);
  bed.types.clear();
  for (std::size_t grain = 0; grain < bed.size(); ++grain) {
    bed.types.push_back(1 + static_cast<std::int32_t>(grain % 2));
    bed.velocities.push_back(random.direction());
    bed.angular_velocities.push_back(1e3 * random.direction());
  }
  const auto advanced = [&](int threads) {
    Simulation simulation(bed, model, threads);
    simulation.advance(150);
    simulation.verify();
    EXPECT_GT(simulation.contacts().pairs.size(), bed.size() / 50);
    return simulation.frame();
  };
  const Frame expected = advanced(1);
  int threads = 1;
  on_each_instruction_set([&] {
    const Frame found = advanced(++threads);
    EXPECT_TRUE(found.centers == expected.centers &&
                found.angular_velocities == expected.angular_velocities)
        << "with " << threads << " threads";
  });
}

TEST(Solver, EveryInstructionSetAndThreadCountGivesTheSameBits) {
  Random random(4);
  const Scene scene = scatter(random, 2100, 0, 0.0105, 5e-4);
  Frame bed;
  bed.centers.assign(scene.centers.begin(), scene.centers.end());
  bed.radii.assign(scene.radii.begin(), scene.radii.end());
  bed.box = Box::orthogonal({}, {0.0105, 0.0105, 1}, {true, true, false});
  bed.types.assign(bed.size(), 1);
  ASSERT_EQ(relax(bed, rough_and_sticky()), 0);
  expect_the_same_bits_everywhere(bed, rough_and_sticky());
}

TEST(Solver, SoDoGrainsThatTouchTheirOwnImages) {
  Frame column;
  for (int grain = 0; grain < 20; ++grain) {
    column.centers.push_back({0, 0, 1e-3 * (grain + 0.5)});
    column.radii.push_back(5e-4);
  }
  column.box = Box::orthogonal({}, {0.99e-3, 0.98e-3, 1}, {true, true, false});
  expect_the_same_bits_everywhere(column, rough_and_sticky());
}

TEST(Solver, SoDoMergingBreakupAndBurning) {
  const Frame cloud = pack_text(
      "pack = {shape = 'cloud', count = 1200, spread = 4.5e-3, species.a.diameter = 1e-3}");
  Model model = rough_and_sticky();
  model.walls.clear();
  model.attraction = Attraction{.strength = 1e3};
  model.merging = Merging{.materials = {"soft"}};
  model.breakup = Breakup{.surface_tension = 1.1e-4, .min_diameter = 7e-4};
  model.burning = Burning{.flux = 300, .oxide_share = 0.1, .area_steps = 50};
  Frame grains = cloud;
  grains.type_names.clear();
  expect_the_same_bits_everywhere(grains, model);
}

TEST(Solver, AModelIsCheckedAsACaseFileIs) {
  Model model = rough_and_sticky();
  model.contact.surface.friction = -1;
  try {
    const Simulation simulation(Frame(), model);
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "contact.friction must be a number that is 0 or more");
  }
}

} // namespace
} // namespace graintouch::tests
