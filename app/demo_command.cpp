#include "summary.hpp"

namespace graintouch::app {
namespace {

constexpr char reference_cloud[] =
#include "reference_cloud.inc"
    ;

} // namespace

int run_demo(const Common& common) {
  const Frame frame = parse({reference_cloud, sizeof reference_cloud - 1}, "the reference cloud");
  Summary summary(frame, 0);
  summary.add("contacts", count_contacts(frame.centers, frame.radii, {}, 0, common.read.threads));
  summary.add("instruction_set", instruction_set());
  summary.print(common.json);
  return 0;
}

} // namespace graintouch::app
