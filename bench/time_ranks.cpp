// Times the search across ranks. Rank `k` reads the file `STEM.k`, and prints its figures as JSON.
#include <numeric>

#include <fmt/core.h>
#include <mpi.h>

#include "cloud.hpp"
#include "graintouch/mpi.hpp"
#include "stopwatch.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (argc != 3) {
    fmt::print(stderr, "usage: time_ranks STEM CALLS\n");
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const Cloud cloud = read_rows(fmt::format("{}.{}", argv[1], rank));
  std::vector<std::int64_t> ids(cloud.radii.size());
  std::ranges::iota(ids, std::int64_t{rank} << 32);

  graintouch::mpi::ContactFinder finder(MPI_Comm_c2f(MPI_COMM_WORLD), 1);
  const auto& found = finder.find(cloud.centers, cloud.radii, ids);
  std::vector<double> times(std::stoi(argv[2]));
  for (double& time : times) {
    time = milliseconds([&] {
      finder.find(cloud.centers, cloud.radii, ids);
      MPI_Barrier(MPI_COMM_WORLD);
    });
  }
  const graintouch::mpi::Traffic& traffic = found.traffic;
  fmt::print(R"({{"ms":{},"contacts":{},"ghosts":{},"ghosts_received":{},"messages":{},"bytes":{},)"
             R"("collectives":{},"collective_bytes":{}}})"
             "\n",
             std::ranges::min(times), found.pairs.size(), found.ghosts.ids.size(),
             traffic.ghosts_received, traffic.messages, traffic.bytes, traffic.collectives,
             traffic.collective_bytes);
  MPI_Finalize();
}
