// Pages for Python's results, which keep their input and not the structs that a report takes.
#include <nanobind/stl/filesystem.h>

#include "binding.hpp"

namespace graintouch::python {
namespace {

Source source_of(const nb::list& texts, std::size_t frame) {
  const std::vector<std::string> words = words_from(texts);
  Source source;
  source.file = words.at(0);
  source.unit = words.at(1);
  source.notes.assign(words.begin() + 2, words.end());
  source.frame = frame;
  return source;
}

void add_analysis(Report& report, const HeldCloud& held, double gap, double oxide_shell,
                  std::optional<double> sweep, int threads, const DenseArray<std::int32_t>& pairs,
                  const DenseArray<std::int32_t>& shifts, const DenseArray<double>& overlaps) {
  const Contacts necks{copy_of<Pair>(pairs), copy_of<Shift>(shifts), copy_of<double>(overlaps)};
  const LongCall call;
  Cloud cloud = held.view();
  cloud.necks = necks.pairs.empty() ? nullptr : &necks;
  const AnalysisOptions options = for_report({gap, oxide_shell, sweep, 0, threads}, cloud.radii);
  report.add_analysis(cloud, analyze(cloud, options), options);
}

} // namespace

void bind_report(nb::module_& module) {
  const nb::call_guard<LongCall> long_call;
  const nb::arg any;
  const auto maybe = nb::arg().none();
  nb::class_<Report>(module, "Report")
      .def("__init__", [](Report* self, const nb::list& texts,
                          std::size_t frame) { new (self) Report(source_of(texts, frame)); })
      .def_static("of_run", report_of_run, long_call)
      .def("add_analysis", add_analysis, any, any, any, maybe, any, maybe, maybe, maybe)
      .def(
          "add_audit",
          [](Report& self, const HeldCloud& cloud, const AuditOptions& options) {
            self.add_audit(cloud.view(), options, audit(cloud.view(), options));
          },
          long_call)
      .def("html", &Report::html, long_call)
      .def(
          "write", [](const Report& self, const std::filesystem::path& file) { write(file, self); },
          long_call);
}

} // namespace graintouch::python
