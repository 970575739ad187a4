#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>

#include "binding.hpp"

namespace graintouch::python {
namespace {

using Path = std::filesystem::path;

nb::list decoded(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) {
    list.append(python::decoded(text));
  }
  return list;
}

/// The fields of Python's `Frame`. Its arrays are those that were read.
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
  add_if_any("densities", frame.densities);
  add_if_any("masses", frame.masses);
  add_if_any("slack", frame.slack);
  fields["type_names"] = decoded(frame.type_names);
  fields["box"] = frame.has_box() ? numbers_of(frame.box) : std::nullopt;
  fields["timestep"] = frame.timestep;
  fields["time"] = frame.time;
  const Source& from = frame.source;
  fields["source"] =
      nb::make_tuple(python::decoded(from.file), from.format, from.frame, from.has_ids,
                     python::decoded(from.size_column), from.size_is_diameter,
                     python::decoded(from.unit), decoded(from.notes));
  return fields;
}

template <class Row, class Number> Array<Row> copy_of(const DenseArray<Number>& array) {
  const std::span bytes = std::as_bytes(span_of(array));
  Array<Row> rows(bytes.size() / sizeof(Row));
  std::ranges::copy(bytes.first(rows.size() * sizeof(Row)),
                    reinterpret_cast<std::byte*>(rows.data()));
  return rows;
}

Frame frame_of(const HeldCloud& held) {
  const Cloud cloud = held.view();
  Frame frame;
  for (std::size_t grain = 0; grain < cloud.size(); ++grain) {
    frame.centers.push_back(cloud.centers[grain]);
    frame.radii.push_back(cloud.radii[grain]);
  }
  frame.box = cloud.box;
  frame.ids = copy_of<std::int64_t>(held.ids);
  frame.masses = copy_of<double>(held.masses);
  frame.densities = copy_of<double>(held.densities);
  return frame;
}

std::vector<std::string> words_from(nb::handle encoded) {
  std::vector<std::string> words;
  for (const nb::handle word : encoded) {
    const auto bytes = nb::cast<nb::bytes>(word);
    words.emplace_back(bytes.c_str(), bytes.size());
  }
  return words;
}

/// Each column is a name, a dense array and its words. The table lasts as long as they do.
Table table_from(const nb::list& columns) {
  Table table;
  for (const nb::handle given : columns) {
    Column& column =
        table.emplace_back(Column{nb::cast<std::string>(given[0]), {}, words_from(given[2])});
    const auto take = [&]<class Number>(DenseArray<Number> array) {
      if (nb::try_cast(given[1], array, false)) {
        column.values = span_of(array);
      }
    };
    take(DenseArray<double>());
    take(DenseArray<std::int32_t>());
    take(DenseArray<std::int64_t>());
  }
  return table;
}

void add_grains(Writer& writer, const HeldCloud& cloud, const DenseArray<std::int32_t>& types,
                const nb::list& type_names, const DenseArray<double>& velocities,
                std::optional<std::int64_t> timestep, std::optional<double> time,
                const nb::list& results) {
  const Table table = table_from(results);
  std::vector<std::string> names = words_from(type_names);
  const LongCall call;
  Frame frame = frame_of(cloud);
  frame.types = copy_of<std::int32_t>(types);
  frame.type_names = std::move(names);
  frame.velocities = copy_of<Vec3>(velocities);
  frame.timestep = timestep;
  frame.time = time;
  writer.add_grains(frame, table);
}

void add_contacts(Writer& writer, const HeldCloud& cloud, const DenseArray<std::int32_t>& pairs,
                  const DenseArray<std::int32_t>& shifts, const DenseArray<double>& overlaps) {
  const LongCall call;
  writer.add_contacts(frame_of(cloud),
                      {copy_of<Pair>(pairs), copy_of<Shift>(shifts), copy_of<double>(overlaps)});
}

void open_trajectory(Trajectory* self, const std::vector<Path>& files, const std::string& frames,
                     const std::string& columns, const BoxNumbers& box,
                     std::optional<std::array<bool, 3>> periodic,
                     const std::vector<std::string>& types, bool sort_by_id, int threads) {
  const LongCall call;
  new (self) Trajectory(files, {frames, columns, box ? std::optional(box_from(box)) : std::nullopt,
                                periodic, types, sort_by_id, true, threads});
}

} // namespace

void bind_files(nb::module_& module) {
  const nb::arg any;
  const auto maybe = nb::arg().none();
  nb::class_<Trajectory>(module, "Trajectory")
      .def("__init__", open_trajectory, any, any, any, maybe, maybe, any, any, any)
      .def("next", [](Trajectory& self) -> nb::object {
        Frame frame;
        const bool found = [&] {
          const LongCall call;
          return self.next(frame);
        }();
        return found ? nb::object(fields_of(std::move(frame))) : nb::none();
      });
  nb::class_<Writer>(module, "Writer")
      .def(nb::init<const Path&, int>())
      .def("add_grains", add_grains, any, maybe, any, maybe, maybe, maybe, any)
      .def("add_contacts", add_contacts)
      .def("add_table",
           [](Writer& self, const nb::list& columns) {
             const Table table = table_from(columns);
             const LongCall call;
             self.add_table(table);
           })
      .def("commit", &Writer::commit, nb::call_guard<LongCall>());
  nb::class_<PairList>(module, "PairList")
      .def("__init__", [](PairList* self, const DenseArray<std::int64_t>& pairs) {
        new (self) PairList{copy_of<IdPair>(pairs)};
      });
  nb::class_<PairReader>(module, "PairReader")
      .def(nb::init<const Path&, std::string>())
      .def(
          "list_for",
          [](PairReader& self, std::size_t number, std::optional<std::int64_t> timestep) {
            const LongCall call;
            Frame frame;
            frame.source.frame = number;
            frame.timestep = timestep;
            return self.list_for(frame);
          },
          any, maybe);
}

} // namespace graintouch::python
