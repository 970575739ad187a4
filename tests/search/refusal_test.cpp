#include <cmath>

#include "scene.hpp"

namespace graintouch::tests {
namespace {

using testing::HasSubstr;

template <class Kind> std::string refusal_on(Device device, const Scene& scene, int threads) {
  try {
    find_contacts(scene.centers, scene.radii, scene.box, scene.gap, threads, {}, device);
  } catch (const Kind& error) {
    return error.what();
  }
  return "no error";
}

template <class Kind = Error> std::string refusal(const Scene& scene, int threads = 2) {
  std::string message = refusal_on<Kind>(Device::cpu, scene, threads);
  if (has_gpu()) {
    EXPECT_EQ(refusal_on<Kind>(Device::cuda, scene, threads), message);
  }
  return message;
}

TEST(Refusal, NamesTheFirstBadGrain) {
  for (const std::size_t count : {20, 20000}) {
    for (const double bad : {double{NAN}, double{INFINITY}, -double{INFINITY}, -1e-300}) {
      for (const Box& box : {Box{}, periodic_cube(0, 30)}) {
        Random random(1);
        Scene scene = scatter(random, count, 0, 30, 0.5);
        scene.box = box;
        scene.radii.back() = bad;
        EXPECT_THAT(refusal(scene),
                    HasSubstr("grain " + std::to_string(count - 1) + " has a radius"));
        std::fill(scene.radii.begin() + 12, scene.radii.end(), bad);
        EXPECT_THAT(refusal(scene), HasSubstr("grain 12 has a radius"));
        scene.centers[7][2] = bad;
        EXPECT_THAT(refusal(scene),
                    HasSubstr(std::isfinite(bad) ? "grain 12" : "grain 7 has a centre"));
      }
    }
  }
}

TEST(Refusal, BadSettings) {
  const std::vector<Vec3> one{{0, 0, 0}};
  EXPECT_THAT(refusal({one, {1, 1}, {}, 0}), HasSubstr("1 centres but 2 radii"));
  EXPECT_THAT(refusal({one, {1}, {}, -1}), HasSubstr("gap must be finite and not negative"));
  EXPECT_THAT(refusal({one, {1}, {}, NAN}), HasSubstr("gap must be finite"));
  EXPECT_THAT(refusal({one, {1}, {}, 0}, -1), HasSubstr("threads must be"));
  EXPECT_THROW(ContactFinder(1, -0.1), Error);
}

TEST(Refusal, BadBoxes) {
  const std::vector<Vec3> one{{0, 0, 0}};
  EXPECT_THAT(refusal({one, {1}, periodic_cube(2, 2), 0}), HasSubstr("periodic in x, so its edge"));
  EXPECT_THAT(refusal({one, {1}, periodic_cube(NAN, 2), 0}), HasSubstr("origin"));
  const Box flat{{}, {{{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}}, {true, true, true}};
  EXPECT_THAT(refusal({one, {1}, flat, 0}), HasSubstr("lie in one plane"));
  EXPECT_THAT(refusal({{{1e12, 0, 0}}, {0.1}, periodic_cube(0, 1), 0}),
              HasSubstr("box lengths from"));
}

TEST(Refusal, TooManyGrains) {
  const Vec3 center{};
  const double radius = 1;
  const std::size_t count = 3'000'000'000;
  EXPECT_THROW(find_contacts(Centers::interleaved(center.data(), count, 0), {&radius, count, 0}),
               Error);
}

TEST(Refusal, AGrainThatReachesTooManyImages) {
  EXPECT_THAT(refusal<ResultTooLarge>({{{0, 0, 0}, {0, 0, 0}}, {0, 1e3}, periodic_cube(0, 1), 0}),
              HasSubstr("grain 1, of radius 1000 with a gap of 0, reaches about 6.4e+10 periodic"));
}

TEST(Refusal, AResultLargerThanMemoryComesWithItsSize) {
  const std::size_t count = 2'000'000;
  const Scene scene{std::vector<Vec3>(count, {1, 2, 3}), std::vector(count, 0.5), {}, 0};
  EXPECT_THAT(refusal_on<ResultTooLarge>(Device::cpu, scene, 2),
              HasSubstr("1999999000000 contacts need 16 TB of memory"));
  if (has_gpu()) {
    EXPECT_THAT(refusal_on<ResultTooLarge>(Device::cuda, scene, 2), HasSubstr("free on the GPU"));
  }
}

} // namespace
} // namespace graintouch::tests
