// What the formats that store whole arrays share.
#pragma once

#include <functional>

#include "io/draft.hpp"
#include "io/problem.hpp"

namespace graintouch::io {

struct NumberType {
  /// 'f', 'i' or 'u'.
  char kind;
  std::size_t bytes;
};

/// By its name in either kind of VTK file, as in "Float32" or "unsigned_char".
std::optional<NumberType> vtk_number_type(std::string_view name);

/// Numbers in a file, as text or as bytes.
struct StoredNumbers {
  NumberType type{};
  std::string_view data;
  bool text = false;
  bool big_endian = false;
};

/// An array with some components for each grain.
struct NamedArray {
  std::string name;
  std::size_t components = 1;
  /// Fetches its numbers. The view must last until the next array's are fetched.
  std::function<StoredNumbers()> fetch;
  /// Each component is stored whole, one after the other.
  bool by_component = false;
};

/// The first array is the points. Arrays of the same names as their components are dropped.
void choose_vtk_columns(std::vector<NamedArray>& arrays, Draft& draft);

/// Adds `count` grains to the draft. Its columns are the arrays' components, in order.
void add_grains_from(const std::vector<NamedArray>& arrays, std::size_t count, Draft& draft);

/// Runs a reader that counts its own lines, and only when a problem needs one.
template <class Reader> void read_whole_file(std::string_view file, Draft& draft) {
  Reader reader(file);
  try {
    reader.read(draft);
  } catch (Problem& problem) {
    problem.line = reader.line();
    throw;
  }
}

/// The `at`th of some binary numbers.
double number_at(const StoredNumbers& numbers, std::size_t at);

} // namespace graintouch::io
