#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>

#include "binding.hpp"

namespace graintouch::python {
namespace {

using Path = std::filesystem::path;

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

void add_grains(Writer& writer, const Frame& frame, const nb::list& results) {
  const Table table = table_from(results);
  const LongCall call;
  writer.add_grains(frame, table);
}

void add_contacts(Writer& writer, const Frame& frame, const DenseArray<std::int32_t>& pairs,
                  const DenseArray<std::int32_t>& shifts, const DenseArray<double>& overlaps) {
  const LongCall call;
  writer.add_contacts(frame,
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
      .def("add_grains", add_grains)
      .def("add_contacts", add_contacts)
      .def("add_table",
           [](Writer& self, const nb::list& columns) {
             const Table table = table_from(columns);
             const LongCall call;
             self.add_table(table);
           })
      .def("commit", &Writer::commit, nb::call_guard<LongCall>());
  nb::class_<PairList>(module, "PairList")
      .def("__init__",
           [](PairList* self, const DenseArray<std::int64_t>& pairs) {
             new (self) PairList{copy_of<IdPair>(pairs)};
           })
      .def("pairs", [](const PairList& self) { return hand_over(Array<IdPair>(self.pairs)); });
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
