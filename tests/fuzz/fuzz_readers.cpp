// Any bytes must give an `Error`, or a frame that is whole and valid.
#include <cmath>
#include <cstdlib>
#include <string>

#include <sys/mman.h>
#include <unistd.h>

#include "graintouch/read.hpp"

namespace {

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

void check(const graintouch::Frame& frame) {
  const std::size_t count = frame.size();
  require(frame.centers.size() == count && frame.ids.size() == count &&
          frame.slack.size() == count);
  for (const std::size_t size :
       {frame.types.size(), frame.velocities.size(), frame.masses.size(), frame.densities.size()}) {
    require(size == 0 || size == count);
  }
  for (const double radius : frame.radii) {
    require(radius >= 0);
  }
  for (const std::int32_t type : frame.types) {
    require(frame.type_names.empty() || (type >= 1 && type <= std::ssize(frame.type_names)));
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  constexpr std::array frames{"last", "all", "-2"};
  constexpr std::array columns{"", "", "", "x,y,z,d", "radius=4,type=1"};
  graintouch::ReadOptions options;
  options.frames = frames[size % frames.size()];
  options.columns = columns[size % columns.size()];
  options.sort_by_id = size % 2 == 0;
  options.slack = true;
  options.threads = 1;
  try {
    graintouch::Trajectory trajectory({"/proc/self/fd/" + std::to_string(file)}, options);
    for (graintouch::Frame frame; trajectory.next(frame);) {
      check(frame);
    }
  } catch (const graintouch::Error& error) {
    require(error.what()[0] != '\0');
  }
  return 0;
}
