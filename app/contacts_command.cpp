#include "job.hpp"

namespace graintouch::app {

int run_contacts(Common common, const ContactsArguments& arguments) {
  const bool listed = !arguments.pairs_file.empty();
  common.read.sort_by_id = listed;
  common.read.slack = false;
  Job job(common);
  job.add_outputs({arguments.pairs_file, arguments.grains_file});
  job.run([&](const Frame& frame, Summary& summary) {
    Array<std::int32_t> counts;
    summary.add("contacts", common.processes.contacts(
                                frame, {common.gap, common.read.threads, common.device, listed,
                                        job.writer(arguments.pairs_file),
                                        arguments.grains_file.empty() ? nullptr : &counts}));
    job.add_grains(arguments.grains_file, {{"coordination", counts}});
  });
  return 0;
}

} // namespace graintouch::app
