#include <chrono>

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include "binding.hpp"

namespace graintouch::python {
namespace {

using Clock = std::chrono::steady_clock;

/// Taking the GIL can mean a wait, so it is done seldom, and only where Python handles signals.
constexpr auto signal_interval = std::chrono::milliseconds(100);
thread_local Clock::time_point next_signal_check;

void check_signals() {
  if (Clock::now() < next_signal_check) {
    return;
  }
  if (gettid() == getpid()) {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error();
    }
  }
  next_signal_check = Clock::now() + signal_interval;
}

void set_error(const char* type, const Error& error) {
  PyErr_SetObject(nb::module_::import_("graintouch._errors").attr(type).ptr(),
                  decoded(error.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code.value(), decoded(error.what())).ptr());
  } catch (const ResultTooLarge& error) {
    set_error("ResultTooLarge", error);
  } catch (const Error& error) {
    set_error("Error", error);
  }
}

} // namespace

LongCall::LongCall(bool release) : interrupt_(check_signals) {
  next_signal_check = Clock::now() + signal_interval;
  if (release) {
    released_.emplace();
  }
}

Box box_from(const BoxNumbers& numbers) {
  Box box;
  for (int axis = 0; numbers && axis < 3; ++axis) {
    box.origin[axis] = (*numbers)[axis];
    std::copy_n(&(*numbers)[3 + 3 * axis], 3, box.cell[axis].begin());
    box.periodic[axis] = (*numbers)[12 + axis] != 0;
  }
  return box;
}

BoxNumbers numbers_of(const Box& box) {
  BoxNumbers numbers(std::in_place);
  auto* at = numbers->begin();
  for (const Vec3& row : {box.origin, box.cell[0], box.cell[1], box.cell[2]}) {
    at = std::ranges::copy(row, at).out;
  }
  std::ranges::copy(box.periodic, at);
  return numbers;
}

Cloud HeldCloud::view() const {
  Cloud cloud(python::view(centers), python::view(radii), box);
  cloud.ids = span_of(ids);
  cloud.slack = span_of(slack);
  cloud.masses = span_of(masses);
  cloud.densities = span_of(densities);
  cloud.epsilon = epsilon;
  return cloud;
}

nb::object decoded(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

nb::list columns_of(const Table& table, const std::shared_ptr<const void>& owner) {
  nb::list columns;
  for (const Column& column : table) {
    const nb::capsule keeper = keep_alive(column.owner ? column.owner : owner);
    const nb::object values =
        std::visit([&](auto span) { return share(span, keeper); }, column.values);
    columns.append(nb::make_tuple(column.name, values, column.words, column.is_flag));
  }
  return columns;
}

} // namespace graintouch::python

NB_MODULE(_core, module) {
  using namespace graintouch::python;
  // A forked child would wait for ever on OpenMP threads that it does not have. The next search
  // starts them again.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
  nb::set_leak_warnings(false); // Daemon threads can hold objects at exit.
  nb::register_exception_translator(translate);
  module.attr("version") = GRAINTOUCH_VERSION;
  module.def("instruction_set", graintouch::instruction_set);
  nb::class_<HeldCloud>(module, "Cloud")
      .def(
          "__init__",
          [](HeldCloud* self, const CenterArray& centers, const RadiusArray& radii,
             const BoxNumbers& box, const DenseArray<std::int64_t>& ids,
             const DenseArray<double>& slack, const DenseArray<double>& masses,
             const DenseArray<double>& densities, double epsilon) {
            new (self)
                HeldCloud{centers, radii, box_from(box), ids, slack, masses, densities, epsilon};
          },
          nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
          nb::arg().none(), nb::arg().none(), nb::arg());
  bind_cuda(module);
  bind_search(module);
  bind_frame(module);
  bind_files(module);
  bind_analysis(module);
  bind_report(module);
  bind_solver(module);
}
