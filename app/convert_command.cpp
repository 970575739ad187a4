#include "job.hpp"

namespace graintouch::app {

int run_convert(const Common& common, const std::string& output_file) {
  Job job(common, {output_file});
  job.run(
      [&](const Frame& frame, Summary& /*summary*/) { job.writer(output_file).add_grains(frame); });
  return 0;
}

} // namespace graintouch::app
