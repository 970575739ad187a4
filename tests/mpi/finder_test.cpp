// The search for host codes against the double loop, on the first 1, 2, 3, 4 and 7 ranks.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <mpi.h>

#include "graintouch/mpi.hpp"
#include "search/scene.hpp"

namespace graintouch::tests {
namespace {

/// Ids are far from positions, so that neither can stand in for the other.
constexpr std::int64_t first_id = 5'000'000'000;

class Ranks : public testing::TestWithParam<int> {
protected:
  void SetUp() override {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_split(MPI_COMM_WORLD, rank_ < GetParam() ? 0 : 1, rank_, &comm_);
    MPI_Comm_rank(comm_, &rank_);
    MPI_Comm_size(comm_, &size_);
    finder_.emplace(MPI_Comm_c2f(comm_), 1);
  }

  void TearDown() override {
    finder_.reset();
    MPI_Comm_free(&comm_);
  }

  /// Equal numbers of grains along one axis.
  [[nodiscard]] std::vector<int> slabs(const Scene& scene, int axis) const {
    std::vector<int> order(scene.size()), owners(scene.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](int grain) { return std::pair(scene.centers[grain][axis], grain); });
    for (std::size_t at = 0; at < order.size(); ++at) {
      owners[order[at]] = static_cast<int>(at * size_ / order.size());
    }
    return owners;
  }

  [[nodiscard]] std::vector<Row> gathered(const std::vector<Row>& own) const {
    const int count = static_cast<int>(5 * own.size());
    std::vector<int> counts(size_), starts(size_ + 1);
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, comm_);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::vector<Row> all(starts.back() / 5);
    MPI_Allgatherv(own.data(), count, MPI_INT, all.data(), counts.data(), starts.data(), MPI_INT,
                   comm_);
    return all;
  }

  const mpi::Contacts& expect_exact(const Scene& scene, const std::vector<int>& owners) {
    Scene own;
    std::vector<std::int64_t> ids;
    for (std::size_t grain = 0; grain < scene.size(); ++grain) {
      if (owners[grain] == rank_) {
        own.add(scene.centers[grain], scene.radii[grain]);
        ids.push_back(first_id + static_cast<std::int64_t>(grain));
      }
    }
    const std::uint64_t count = finder_->count(own.centers, own.radii, scene.box, scene.gap);
    const mpi::Contacts& found =
        finder_->find(own.centers, own.radii, ids, scene.box, scene.gap, {true, true, true});
    for (std::size_t ghost = 0; ghost < found.ghosts.ids.size(); ++ghost) {
      const std::int64_t grain = found.ghosts.ids[ghost] - first_id;
      EXPECT_EQ(found.ghosts.centers[ghost], scene.centers.at(grain));
      EXPECT_EQ(found.ghosts.radii[ghost], scene.radii[grain]);
      EXPECT_EQ(found.ghosts.ranks[ghost], owners[grain]);
      EXPECT_EQ(found.ghosts.positions[ghost],
                std::count(owners.begin(), owners.begin() + grain, owners[grain]));
      own.add(found.ghosts.centers[ghost], found.ghosts.radii[ghost]);
      ids.push_back(found.ghosts.ids[ghost]);
    }
    EXPECT_TRUE(found.overlaps == overlaps(found, own.centers, own.radii, scene.box));
    std::vector<Row> rows = rows_of(found);
    EXPECT_TRUE(std::ranges::is_sorted(rows));
    for (Row& row : rows) {
      const auto i = std::int32_t(ids.at(row[0]) - first_id);
      const auto j = std::int32_t(ids.at(row[1]) - first_id);
      EXPECT_EQ(owners[i], rank_);
      row = i <= j ? Row{i, j, row[2], row[3], row[4]} : Row{j, i, -row[2], -row[3], -row[4]};
    }
    rows = gathered(rows);
    EXPECT_EQ(count, rows.size());
    // The ranks take turns at the slow part.
    if (++scenes_ % size_ == rank_) {
      std::ranges::sort(rows);
      EXPECT_TRUE(same_rows(rows, double_loop(scene)));
    }
    return found;
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 1, scenes_ = 0;
  std::optional<mpi::ContactFinder> finder_;
};

TEST_P(Ranks, MatchTheDoubleLoopInAnyDecomposition) {
  for (int seed = 50 * GetParam(); seed < 50 * GetParam() + 18; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Scene scene = random_scene(seed);
    std::vector<int> owners = slabs(scene, seed / 3 % 3);
    Random random(seed);
    for (int& owner : owners) {
      owner = std::array{owner, int(random.below(size_)), owner / 2 * 2}[seed % 3];
    }
    expect_exact(scene, owners);
  }
}

TEST_P(Ranks, ShareOutTheContactsOfEqualGrains) {
  Scene scene = lattice(9, 0.51);
  scene.box = periodic_cube(0, 9);
  expect_exact(scene, slabs(scene, 0));
  expect_exact({}, {});
}

TEST_P(Ranks, SendAGiantAndNotWhatItTouches) {
  Random random(1);
  Scene scene = scatter(random, 3000, 0, 30, 0.6);
  std::vector<int> owners = slabs(scene, 2);
  const std::uint64_t without = expect_exact(scene, owners).traffic.ghosts_received;
  scene.add({15, 15, 0}, 40);
  owners.push_back(0);
  const mpi::Contacts& found = expect_exact(scene, owners);
  EXPECT_LE(found.traffic.ghosts_received, without + without / 10 + 1);
  EXPECT_EQ(std::ranges::count(found.ghosts.radii, 40.0), rank_ == 0 ? 0 : 1);
}

TEST_P(Ranks, DoNotFetchWhatLiesBetweenThemAndGrainsThatDriftedOverAPeriodicFace) {
  Random random(1);
  Scene scene = scatter(random, 1500, 0, 6, 0.3);
  scene.box = Box::orthogonal({0, 0, 0}, {6, 6, 60}, {false, false, true});
  std::ranges::for_each(scene.centers, [](Vec3& center) { center[2] *= 10; });
  const std::vector<int> owners = slabs(scene, 2);
  std::ranges::for_each(scene.centers, [](Vec3& center) { center[2] -= 0.3; });
  EXPECT_LT(expect_exact(scene, owners).traffic.ghosts_received, 60U);
}

TEST_P(Ranks, AllThrowTheErrorOfOneAndCanGoOn) {
  const std::vector<Vec3> centers{{double(rank_), 0, 0}};
  const std::vector<double> good{0.6}, bad{rank_ == size_ - 1 ? -1 : 0.6};
  EXPECT_THAT([&] { finder_->count(centers, bad); },
              testing::ThrowsMessage<Error>(
                  testing::AllOf(testing::HasSubstr("on rank " + std::to_string(size_ - 1)),
                                 testing::HasSubstr("radius"))));
  if (size_ > 1) {
    EXPECT_THAT([&] { finder_->count(centers, good, {}, rank_); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("another box or gap")));
  }
  EXPECT_EQ(finder_->count(centers, good), size_ - 1);
}

INSTANTIATE_TEST_SUITE_P(Some, Ranks, testing::Values(1, 2, 3, 4, 7));

} // namespace
} // namespace graintouch::tests

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
