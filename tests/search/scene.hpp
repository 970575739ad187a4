#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include "graintouch/contacts.hpp"

namespace graintouch::tests {

struct Scene {
  std::vector<Vec3> centers;
  std::vector<double> radii;
  Box box;
  double gap = 0;

  void add(const Vec3& center, double radius) {
    centers.push_back(center);
    radii.push_back(radius);
  }
  [[nodiscard]] std::size_t size() const { return radii.size(); }
};

/// i, j and the shift.
using Row = std::array<std::int32_t, 5>;

/// The sorted contacts by the plain double loop. It shares no code with the library.
std::vector<Row> double_loop(const Scene& scene);

std::vector<Row> rows_of(const Contacts& contacts);

/// Reports the first rows that differ, not two long lists.
testing::AssertionResult same_rows(const std::vector<Row>& found, const std::vector<Row>& expected);

void on_each_instruction_set(const std::function<void()>& check);

/// Whether GRAINTOUCH_TEST_GPU asks for the GPU to be tested too.
bool has_gpu();

/// A seeded mixture of the hard inputs.
Scene random_scene(std::uint64_t seed);

/// Checks every way of searching against the double loop, and that the unsorted order is the same
/// for every instruction set and thread count. Returns the number of contacts.
std::size_t expect_exact(const Scene& scene);

/// Seeded numbers that are the same with every standard library.
class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool chance(double share) { return uniform() < share; }
  Vec3 point(double low, double high) {
    return {uniform(low, high), uniform(low, high), uniform(low, high)};
  }
  Vec3 direction();

private:
  std::mt19937_64 engine_;
};

/// Grains at random in a cube from `low` to `high`, with radii from half of `radius` up to it.
Scene scatter(Random& random, std::size_t count, double low, double high, double radius);

/// A cubic lattice of unit spacing from the origin.
Scene lattice(int side, double radius);

inline Box periodic_cube(double low, double high) {
  return Box::orthogonal({low, low, low}, {high, high, high}, {true, true, true});
}

inline Vec3 moved(const Vec3& point, const Vec3& direction, double distance) {
  return {point[0] + distance * direction[0], point[1] + distance * direction[1],
          point[2] + distance * direction[2]};
}

} // namespace graintouch::tests
