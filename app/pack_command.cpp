#include <fmt/core.h>

#include "core/sphere.hpp"
#include "summary.hpp"

namespace graintouch::app {

int run_pack(const Common& common, const std::string& output_file) {
  if (std::error_code ignored;
      std::filesystem::equivalent(common.files.at(0), output_file, ignored)) {
    throw Error(fmt::format("{}: this is an input, and the output would replace it", output_file));
  }
  Writer writer(output_file, common.read.threads);
  const Frame frame = pack(common.files.at(0), common.read.threads);
  writer.add_grains(frame);
  writer.commit();

  std::vector<std::int64_t> counts(frame.type_names.size());
  std::vector<double> masses(counts.size());
  double volume = 0;
  double mass = 0;
  for (std::size_t grain = 0; grain < frame.size(); ++grain) {
    const double own =
        sphere_volume(frame.radii[grain]) * (frame.densities.empty() ? 1 : frame.densities[grain]);
    ++counts[frame.types[grain] - 1];
    masses[frame.types[grain] - 1] += own;
    mass += own;
    volume += sphere_volume(frame.radii[grain]);
  }
  Summary summary;
  summary.add("grains", frame.size());
  summary.add_box(frame);
  if (const auto& cell = frame.box.cell; frame.has_box()) {
    summary.add("fraction", volume / (cell[0][0] * cell[1][1] * cell[2][2]));
  }
  Json species = Json::object();
  for (std::size_t at = 0; const std::string& name : frame.type_names) {
    species[name] = {{"grains", counts[at]}, {"mass_share", masses[at] / mass}};
    summary.say(name, fmt::format("{}, {:.2f}% of the mass", counted(counts[at], "grain"),
                                  100 * masses[at] / mass));
    ++at;
  }
  summary.record("species", species);
  if (const auto& cell = frame.box.cell; frame.has_box()) {
    summary.say("for a file without a box",
                fmt::format("--periodic xyz --box {},{},{}", cell[0][0], cell[1][1], cell[2][2]));
  }
  summary.print(common.json, output_file == "-" || output_file == "/dev/stdout");
  return 0;
}

} // namespace graintouch::app
