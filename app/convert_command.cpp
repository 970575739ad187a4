#include "job.hpp"

namespace graintouch::app {

int run_convert(Common common, const std::string& output_file) {
  common.read.slack = false;
  Job job(common);
  job.add_outputs({output_file});
  job.run([&](const Frame& /*frame*/, Summary& /*summary*/) { job.add_grains(output_file); });
  return 0;
}

} // namespace graintouch::app
