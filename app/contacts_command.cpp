#include "job.hpp"

namespace graintouch::app {

int run_contacts(Common common, const ContactsArguments& arguments) {
  const bool listed = !arguments.pairs_file.empty();
  common.read.sort_by_id = listed;
  common.read.slack = false;
  Job job(common);
  job.add_outputs({arguments.pairs_file, arguments.grains_file});
  ContactFinder finder(common.read.threads, 0, common.device);
  job.run([&](const Frame& frame, Summary& summary) {
    if (!listed && arguments.grains_file.empty()) {
      summary.add("contacts", count_contacts(frame.centers, frame.radii, frame.box, common.gap,
                                             common.read.threads, common.device));
      return;
    }
    const Contacts& contacts = finder.find(
        frame.centers, frame.radii, frame.box, common.gap,
        {.shifts = listed && frame.box.any_periodic(), .overlaps = listed, .sorted = listed});
    summary.add("contacts", contacts.pairs.size());
    if (listed) {
      job.writer(arguments.pairs_file).add_contacts(frame, contacts);
    }
    if (!arguments.grains_file.empty()) {
      const Array<std::int32_t> counts = coordination(contacts, frame.size());
      job.writer(arguments.grains_file).add_grains(frame, {{"coordination", counts}});
    }
  });
  return 0;
}

} // namespace graintouch::app
