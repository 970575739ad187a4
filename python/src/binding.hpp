// What the bindings share. The Python modules have checked the types and shapes that arrive here.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "core/interrupt.hpp"
#include "graintouch/graintouch.hpp"

namespace graintouch::python {

namespace nb = nanobind;

void bind_search(nb::module_& module);
void bind_cuda(nb::module_& module);
void bind_frame(nb::module_& module);
void bind_solver(nb::module_& module);
void bind_files(nb::module_& module);
void bind_analysis(nb::module_& module);
void bind_report(nb::module_& module);

/// Lets other threads run, and Ctrl-C end the call.
class LongCall {
public:
  explicit LongCall(bool release = true);

private:
  Interrupt interrupt_;
  Heeding heeding_{&interrupt_};
  std::optional<nb::gil_scoped_release> released_;
};

/// Fresh memory costs a fifth of a search. A loop holds its last result while it asks for the next,
/// so two take turns.
template <class Result> class ResultPool {
public:
  std::shared_ptr<Result> unused() {
    if (results_[0].use_count() != 1) {
      std::swap(results_[0], results_[1]);
    }
    if (results_[0].use_count() != 1) {
      results_[0] = std::make_shared<Result>();
    }
    return results_[0];
  }

private:
  std::array<std::shared_ptr<Result>, 2> results_;
};

using CenterArray = nb::ndarray<const double, nb::shape<-1, 3>, nb::device::cpu>;
using RadiusArray = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;
template <class T> using DenseArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

/// The origin, the three edges and the three flags.
using BoxNumbers = std::optional<std::array<double, 15>>;

Box box_from(const BoxNumbers& numbers);
BoxNumbers numbers_of(const Box& box);

inline Centers view(const CenterArray& array) {
  const double* const x = array.data();
  const std::ptrdiff_t step = array.size() == 0 ? 0 : array.stride(1);
  return Centers::separate(x, x + step, x + 2 * step, array.shape(0), array.stride(0));
}

inline Radii view(const RadiusArray& array) {
  return {array.data(), array.shape(0), array.stride(0)};
}

template <class T> std::span<const T> span_of(const DenseArray<T>& array) {
  return array.is_valid() ? std::span(array.data(), array.size()) : std::span<const T>();
}

template <class Row, class Number> Array<Row> copy_of(const DenseArray<Number>& array) {
  const std::span bytes = std::as_bytes(span_of(array));
  Array<Row> rows(bytes.size() / sizeof(Row));
  std::ranges::copy(bytes.first(rows.size() * sizeof(Row)),
                    reinterpret_cast<std::byte*>(rows.data()));
  return rows;
}

/// A Python frame's arrays, kept alive for as long as C++ views them.
struct HeldCloud {
  CenterArray centers;
  RadiusArray radii;
  Box box;
  DenseArray<std::int64_t> ids;
  DenseArray<double> slack, masses, densities;
  double epsilon;

  [[nodiscard]] Cloud view() const;
};

inline nb::capsule keep_alive(std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  return {new Owner(std::move(owner)),
          [](void* held) noexcept { delete static_cast<Owner*>(held); }};
}

/// A NumPy array over rows that `owner` keeps alive. A row is a number or a `std::array` of them.
template <class Row, class... Traits>
nb::object share(std::span<const Row> rows, nb::handle owner) {
  static Row none{};
  Row* const data = rows.empty() ? &none : const_cast<Row*>(rows.data());
  if constexpr (std::is_arithmetic_v<Row>) {
    return nb::ndarray<nb::numpy, Row, Traits...>(data, {rows.size()}, owner).cast();
  } else {
    return nb::ndarray<nb::numpy, typename Row::value_type, Traits...>(
               data, {rows.size(), none.size()}, owner)
        .cast();
  }
}

template <class Row> nb::object hand_over(Array<Row>&& rows) {
  const auto held = std::make_shared<Array<Row>>(std::move(rows));
  return share<Row>(*held, keep_alive(held));
}

/// Text that may hold any bytes, decoded as Python decodes file names.
nb::object decoded(const std::string& text);

/// For each column its name, values, words and whether it is a flag. `owner` keeps alive the values
/// that the table does not own.
nb::list columns_of(const Table& table, const std::shared_ptr<const void>& owner = {});

/// From a list of bytes.
std::vector<std::string> words_from(nb::handle encoded);

/// The fields of Python's `Frame`, which takes over the arrays.
nb::dict fields_of(Frame frame);

/// Runs an analysis without the GIL, and gives the columns of each of its tables.
nb::tuple tables_of(const std::function<Analysis()>& analyze);

} // namespace graintouch::python
