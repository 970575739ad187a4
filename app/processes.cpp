#include "processes.hpp"

namespace graintouch::app {

std::uint64_t Processes::contacts(const Frame& frame, const Search& search) {
  const bool listed = search.lists_pairs;
  if (!listed && search.coordination == nullptr) {
    return count_contacts(frame.centers, frame.radii, frame.box, search.gap, search.threads,
                          search.device);
  }
  ContactFinder& finder = finder_ ? *finder_ : finder_.emplace(search.threads, 0, search.device);
  const Contacts& found = finder.find(
      frame.centers, frame.radii, frame.box, search.gap,
      {.shifts = listed && frame.box.any_periodic(), .overlaps = listed, .sorted = listed});
  if (listed) {
    search.pairs_writer->add_contacts(frame, found);
  }
  if (search.coordination != nullptr) {
    *search.coordination = coordination(found, frame.size());
  }
  return found.pairs.size();
}

std::vector<Event> Processes::events(const Frame& frame, const Analysis& analysis,
                                     bool start_afresh) {
  if (start_afresh) {
    tracker_ = {};
  }
  return tracker_.next(frame, analysis);
}

} // namespace graintouch::app
