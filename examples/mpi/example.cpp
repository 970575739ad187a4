// Each rank holds two grains of one chain.
#include <cinttypes>
#include <cstdio>
#include <vector>

#include <graintouch/mpi.hpp>
#include <mpi.h>

namespace gt = graintouch;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::vector<gt::Vec3> centers{{2.0 * rank, 0, 0}, {2.0 * rank + 1, 0, 0}};
  const std::vector<double> radii{0.6, 0.6};
  const std::vector<std::int64_t> ids{2 * rank, 2 * rank + 1};

  gt::mpi::ContactFinder finder(MPI_Comm_c2f(MPI_COMM_WORLD));
  const gt::mpi::Contacts& found = finder.find(centers, radii, ids);
  for (const auto [i, j] : found.pairs) {
    const std::int64_t other = j < std::ssize(ids) ? ids[j] : found.ghosts.ids[j - ids.size()];
    std::printf("rank %d: %" PRId64 " touches %" PRId64 "\n", rank, ids[i], other);
  }
  MPI_Finalize();
}
