// The GPU's logic, on the host. With a GPU, `expect_exact` tests the kernels too.
#include <map>

#include "scene.hpp"
#include "search/cuda/curve.hpp"
#include "search/cuda/filters.hpp"
#include "search/images.hpp"

namespace graintouch::tests {
namespace {

using cuda::Ball;

TEST(GpuLogic, TheCurveStepsThroughEveryCellAcrossFaces) {
  std::map<std::uint64_t, cuda::Cell> cells;
  for (std::uint32_t at = 0; at < 4096; ++at) {
    const cuda::Cell cell{at % 16, at / 16 % 16, at / 256};
    cells[cuda::hilbert_index(cell, 4)] = cell;
  }
  for (std::uint64_t index = 1; index < 4096; ++index) {
    int steps = 0;
    for (int axis = 0; axis < 3; ++axis) {
      steps += std::abs(int(cells.at(index)[axis]) - int(cells.at(index - 1)[axis]));
    }
    ASSERT_EQ(steps, 1) << index;
  }
}

TEST(GpuLogic, TheCurveDeepensForGrainsInClumps) {
  Random random(1);
  Scene even = scatter(random, 512, 0, 1, 0);
  EXPECT_EQ(cuda::Curve::through(even.centers, 10'000'000).bits(), 24);
  even.centers[0] = {1e4, 0, 0};
  EXPECT_EQ(cuda::Curve::through(even.centers, 10'000'000).bits(), 63);
}

struct Tally {
  std::size_t kept = 0;
  std::size_t sure = 0;
};

/// Each grain is a leaf of its own, which gives the tightest bounds.
template <class Real>
void check_filters(const Scene& scene, const cuda::Storage& storage,
                   const std::vector<Ball<Real>>& balls, Tally& tally) {
  const Lattice& lattice = storage.lattice;
  const auto home = [&](std::size_t grain) {
    return Lattice::cell_at(lattice.fractions(scene.centers[grain]));
  };
  const Shift farthest =
      search::farthest_images(lattice, 2 * std::ranges::max(scene.radii) + scene.gap);
  // Slightly larger grains give the near misses too.
  Scene wider = scene;
  std::ranges::for_each(wider.radii, [](double& radius) { radius *= 1.001; });
  const std::vector<Row> contacts = double_loop(scene);
  for (const Row& row : double_loop(wider)) {
    const Shift shift = Shift{row[2], row[3], row[4]} - home(row[0]) + home(row[1]);
    for (const bool forth : {true, false}) {
      const Ball<Real>& own = balls[row[forth ? 0 : 1]];
      const Ball<Real>& other = balls[row[forth ? 1 : 0]];
      const cuda::Probe<Real> probe(bound_of(own), storage, forth ? shift : Shift{} - shift);
      const bool sure = probe.is_sure(probe.own(own), other);
      tally.sure += sure ? 1 : 0;
      if (!std::ranges::binary_search(contacts, row)) {
        ASSERT_FALSE(sure) << testing::PrintToString(row);
        continue;
      }
      ASSERT_TRUE(probe.meets(bound_of(other)) && probe.meets(other) &&
                  probe.clearance(probe.own(own), other) < 0)
          << testing::PrintToString(row);
      ASSERT_TRUE(
          std::ranges::equal(shift, farthest, [](int a, int b) { return std::abs(a) <= b; }));
      ++tally.kept;
    }
  }
}

TEST(GpuLogic, TheFiltersKeepEveryContactAndAreSureOfNoOther) {
  Tally floats, doubles;
  for (std::uint64_t seed = 1; seed < 60 && !HasFailure(); seed += seed % 20 == 19 ? 2 : 1) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Scene scene = random_scene(seed);
    const search::Query query(scene.centers, scene.radii, scene.box, scene.gap, 1);
    cuda::Storage storage{query.lattice, search::Precision::choose(query), scene.gap};
    storage.precision.wrapping_pad = query.lattice.periodic() ? cuda::wrapping_pad : 0;
    std::vector<Ball<double>> exact(scene.size());
    std::vector<Ball<float>> rounded(scene.size());
    const double largest = std::ranges::max(scene.radii);
    bool fits = storage.precision.floats;
    for (std::size_t grain = 0; grain < scene.size(); ++grain) {
      Vec3 inside = scene.centers[grain];
      const Shift cell = query.lattice.wrap(inside);
      fits &= storage.store(scene.centers[grain], inside, cell, scene.radii[grain], rounded[grain]);
      exact[grain] = storage.exact(scene.centers[grain], scene.radii[grain], largest);
    }
    check_filters(scene, storage, exact, doubles);
    if (fits) {
      check_filters(scene, storage, rounded, floats);
    }
  }
  EXPECT_GT(doubles.kept, 100'000U);
  EXPECT_GT(floats.sure, 10'000U);
}

TEST(Gpu, IsRefusedWithTheCauseWhereThereIsNone) {
  const Scene scene = lattice(2, 0.6);
  try {
    EXPECT_EQ(count_contacts(scene.centers, scene.radii, {}, 0, 0, Device::cuda), 12U);
  } catch (const Error& error) {
    EXPECT_FALSE(has_gpu());
    EXPECT_THAT(error.what(), testing::ContainsRegex("has no CUDA|needs an NVIDIA GPU"));
  }
}

} // namespace
} // namespace graintouch::tests
