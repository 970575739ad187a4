// Frames from Python to C++, and back.
#include "binding.hpp"

namespace graintouch::python {
namespace {

nb::list all_decoded(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) {
    list.append(decoded(text));
  }
  return list;
}

void copy_frame(Frame* self, const HeldCloud& held, const DenseArray<std::int32_t>& types,
                const nb::list& type_names, const DenseArray<double>& velocities,
                const DenseArray<double>& angular_velocities, std::optional<std::int64_t> timestep,
                std::optional<double> time) {
  Frame frame;
  frame.type_names = words_from(type_names);
  const LongCall call;
  const Cloud cloud = held.view();
  frame.centers.resize(cloud.size());
  frame.radii.resize(cloud.size());
  for (std::size_t grain = 0; grain < cloud.size(); ++grain) {
    frame.centers[grain] = cloud.centers[grain];
    frame.radii[grain] = cloud.radii[grain];
  }
  frame.box = cloud.box;
  frame.ids = copy_of<std::int64_t>(held.ids);
  frame.masses = copy_of<double>(held.masses);
  frame.densities = copy_of<double>(held.densities);
  frame.types = copy_of<std::int32_t>(types);
  frame.velocities = copy_of<Vec3>(velocities);
  frame.angular_velocities = copy_of<Vec3>(angular_velocities);
  frame.timestep = timestep;
  frame.time = time;
  new (self) Frame(std::move(frame));
}

} // namespace

std::vector<std::string> words_from(nb::handle encoded) {
  std::vector<std::string> words;
  for (const nb::handle word : encoded) {
    const auto bytes = nb::cast<nb::bytes>(word);
    words.emplace_back(bytes.c_str(), bytes.size());
  }
  return words;
}

nb::dict fields_of(Frame frame) {
  nb::dict fields;
  const auto add_if_any = [&](const char* name, auto& array) {
    fields[name] = array.empty() ? nb::none() : hand_over(std::move(array));
  };
  fields["centers"] = hand_over(std::move(frame.centers));
  fields["radii"] = hand_over(std::move(frame.radii));
  fields["ids"] = hand_over(std::move(frame.ids));
  add_if_any("types", frame.types);
  add_if_any("velocities", frame.velocities);
  add_if_any("angular_velocities", frame.angular_velocities);
  add_if_any("densities", frame.densities);
  add_if_any("masses", frame.masses);
  add_if_any("slack", frame.slack);
  fields["type_names"] = all_decoded(frame.type_names);
  fields["box"] = frame.has_box() ? numbers_of(frame.box) : std::nullopt;
  fields["timestep"] = frame.timestep;
  fields["time"] = frame.time;
  const Source& from = frame.source;
  fields["source"] =
      from.file.empty()
          ? nb::none()
          : nb::object(nb::make_tuple(decoded(from.file), from.format, from.frame, from.has_ids,
                                      decoded(from.size_column), from.size_is_diameter,
                                      decoded(from.unit), all_decoded(from.notes)));
  return fields;
}

void bind_frame(nb::module_& module) {
  const nb::arg any;
  const auto maybe = nb::arg().none();
  nb::class_<Frame>(module, "Frame")
      .def("__init__", copy_frame, any, maybe, any, maybe, maybe, maybe, maybe);
}

} // namespace graintouch::python
