#include <cstdlib>

#include <unistd.h>

#include "commands.hpp"

namespace graintouch::app {
namespace {

/// The first of these variables that is set, or else 0.
long number_in(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (const char* value = std::getenv(variable)) {
      return std::strtol(value, nullptr, 10);
    }
  }
  return 0;
}

/// Slurm's count alone could be that of tasks that have nothing to do with each other.
bool is_one_of_several_ranks() {
  return number_in({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) > 1 ||
         (std::getenv("PMIX_RANK") != nullptr && number_in({"SLURM_STEP_NUM_TASKS"}) > 1);
}

/// MPI is linked into a program beside this one, so that a plain start does not have to load it.
int hand_over_to_mpi(char** argv) {
  const std::filesystem::path program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("graintouch-mpi");
  if (GRAINTOUCH_WITH_MPI) {
    execv(program.c_str(), argv);
  }
  // A rank that fails first could get the first rank killed before it has spoken.
  if (number_in({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}) > 0) {
    return 0;
  }
  throw Error(GRAINTOUCH_WITH_MPI ? program.string() + " cannot be started, and mpirun needs it"
                                  : "this build has no MPI, so it cannot run on several ranks. "
                                    "Start it without mpirun, or build with -DGRAINTOUCH_MPI=ON");
}

} // namespace
} // namespace graintouch::app

int main(int argc, char** argv) {
  using namespace graintouch::app;
  try {
    Processes alone;
    return is_one_of_several_ranks() ? hand_over_to_mpi(argv) : run_command(argc, argv, alone);
  } catch (const std::bad_alloc&) {
    std::fputs("graintouch: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "graintouch: %s\n", error.what());
  }
  return bad_input_status;
}
