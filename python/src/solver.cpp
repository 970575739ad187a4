#include <nanobind/stl/filesystem.h>

#include "binding.hpp"

namespace graintouch::python {
namespace {

using Path = std::filesystem::path;

/// Calls a member without the GIL.
template <class Call> auto released(const Call& call) {
  const LongCall scope;
  return call();
}

template <auto member> nb::tuple contacts_of(const Simulation& simulation) {
  ContactForces contacts = released([&] { return (simulation.*member)(); });
  return nb::make_tuple(hand_over(std::move(contacts.pairs)), hand_over(std::move(contacts.shifts)),
                        hand_over(std::move(contacts.overlaps)),
                        hand_over(std::move(contacts.forces)));
}

/// What the callbacks raise, Ctrl-C included, stops the run at a checkpoint and is raised again.
nb::tuple run_case(const Path& file, bool resume, bool overwrite, std::int64_t verify_steps,
                   int threads, const nb::callable& on_progress, const nb::callable& on_note) {
  std::exception_ptr raised;
  const auto call_python = [&](const auto& call) {
    const nb::gil_scoped_acquire held;
    try {
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
      return !raised && !call().is(nb::bool_(false));
    } catch (const nb::python_error&) {
      raised = std::current_exception();
      return false;
    }
  };
  const RunResult result = [&] {
    const nb::gil_scoped_release free;
    return run(file, {resume, overwrite, verify_steps, threads,
                      [&](const RunProgress& now) {
                        return call_python([&] {
                          return on_progress(now.step, now.time, now.share, now.seconds_left);
                        });
                      },
                      [&](const std::string& text) {
                        call_python([&] { return on_note(decoded(text)); });
                      }});
  }();
  if (raised) {
    std::rethrow_exception(raised);
  }
  return nb::make_tuple(result.finished, result.folder, result.step, result.grain_steps_per_second,
                        columns_of(result.series));
}

} // namespace

void bind_solver(nb::module_& module) {
  const nb::call_guard<LongCall> long_call;
  const nb::arg any;
  nb::class_<Simulation>(module, "Simulation")
      .def(
          "__init__",
          [](Simulation* self, const Frame& frame, const std::string& model, int threads) {
            new (self) Simulation(frame, parse_model(model), threads);
          },
          long_call)
      .def_static("from_case", Simulation::from_case, long_call)
      .def_static("load", Simulation::load, long_call)
      .def("save", &Simulation::save, long_call)
      .def("advance", &Simulation::advance, long_call)
      .def("advance_to", &Simulation::advance_to, long_call)
      .def("step", &Simulation::step)
      .def("time", &Simulation::time)
      .def("time_step", &Simulation::time_step)
      .def("frame",
           [](const Simulation& self) { return fields_of(released([&] { return self.frame(); })); })
      .def("totals",
           [](const Simulation& self) {
             return columns_of(released([&] { return table_of(self.totals()); }));
           })
      .def("contacts", contacts_of<&Simulation::contacts>)
      .def("necks", contacts_of<&Simulation::necks>)
      .def(
          "analyze",
          [](const Simulation& self, double gap, double oxide_shell, std::optional<double> sweep,
             int threads) {
            return tables_of([&] {
              return self.analyze(
                  {.gap = gap, .oxide_shell = oxide_shell, .sweep = sweep, .threads = threads});
            });
          },
          any, any, nb::arg().none(), any)
      .def("composition",
           [](const Simulation& self, bool by_agglomerate) {
             return columns_of(released([&] {
               return by_agglomerate ? self.composition(self.analyze({.listed_links = 0}))
                                     : self.composition();
             }));
           })
      .def("lineage", [](const Simulation& self) { return columns_of(table_of(self.lineage())); })
      .def("verify", &Simulation::verify, long_call)
      .def("set_grains", &Simulation::set_grains, long_call)
      .def("set_gas_velocities",
           [](Simulation& self, const DenseArray<double>& velocities) {
             const LongCall call;
             self.set_gas_velocities(copy_of<Vec3>(velocities));
           })
      .def("gas_reactions", [](const Simulation& self) {
        return hand_over(released([&] { return self.gas_reactions(); }));
      });
  module.def("relax", [](Frame& frame, const std::string& model, int threads) {
    const double deepest = released([&] { return relax(frame, parse_model(model), threads); });
    return nb::make_tuple(hand_over(std::move(frame.centers)), deepest);
  });
  module.def("pack", [](const Path& file, int threads) {
    return fields_of(released([&] { return pack(file, threads); }));
  });
  module.def("pack_text", [](const std::string& toml, int threads) {
    return fields_of(released([&] { return pack_text(toml, threads); }));
  });
  module.def("run", run_case);
}

} // namespace graintouch::python
