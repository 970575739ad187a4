#include "binding.hpp"

namespace graintouch::python {
namespace {

nb::tuple run_analysis(const HeldCloud& cloud, double gap, double oxide_shell,
                       std::optional<double> sweep, int threads, Device device) {
  return tables_of([&] {
    return analyze(cloud.view(), {.gap = gap,
                                  .oxide_shell = oxide_shell,
                                  .sweep = sweep,
                                  .threads = threads,
                                  .device = device});
  });
}

void make_audit_options(AuditOptions* self, std::optional<double> cell_size, std::int64_t shell,
                        int stencil, std::int64_t split_largest, const PairList* pairs, double gap,
                        bool ignore_unknown_ids, int threads, Device device) {
  const auto grid = cell_size ? std::optional(SectorGrid{*cell_size, shell, stencil, split_largest})
                              : std::nullopt;
  new (self) AuditOptions{grid, pairs, gap, ignore_unknown_ids, threads, device};
}

nb::tuple run_audit(const HeldCloud& cloud, const AuditOptions& options) {
  const Audit result = [&] {
    const LongCall call;
    return audit(cloud.view(), options);
  }();
  return nb::make_tuple(columns_of(table_of(result)), columns_of(table_of(result.findings)),
                        columns_of(table_of(result.splits())));
}

nb::list next_events(EventTracker& tracker, const HeldCloud& cloud,
                     const DenseArray<std::int32_t>& agglomerates) {
  return columns_of([&] {
    const LongCall call;
    Analysis analysis;
    analysis.grains.agglomerate.assign(agglomerates.data(),
                                       agglomerates.data() + agglomerates.size());
    return table_of(tracker.next(cloud.view(), analysis));
  }());
}

} // namespace

nb::tuple tables_of(const std::function<Analysis()>& analyze) {
  const auto analysis = std::make_shared<Analysis>();
  std::array<Table, 5> tables;
  {
    const LongCall call;
    *analysis = analyze();
    tables = {table_of(std::array{analysis->statistics}), table_of(analysis->grains),
              table_of(std::exchange(analysis->agglomerates, {})),
              table_of(std::exchange(analysis->fragile_links, {})),
              table_of(std::exchange(analysis->gap_sweep, {}))};
  }
  nb::list columns;
  for (const Table& table : tables) {
    columns.append(columns_of(table, analysis));
  }
  return nb::tuple(columns);
}

void bind_analysis(nb::module_& module) {
  const nb::arg any;
  const auto maybe = nb::arg().none();
  module.def("analyze", run_analysis, any, any, any, maybe, any, any);
  nb::class_<AuditOptions>(module, "AuditOptions")
      .def("__init__", make_audit_options, maybe, any, any, any, maybe, any, any, any, any,
           nb::keep_alive<1, 6>());
  module.def("audit", run_audit);
  nb::class_<EventTracker>(module, "EventTracker").def(nb::init<>()).def("next", next_events);
}

} // namespace graintouch::python
