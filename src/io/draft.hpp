#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "graintouch/read.hpp"
#include "io/columns.hpp"
#include "io/text.hpp"

namespace graintouch::io {

/// A frame while it is read. Its numbers stay as the file has them until `finish`.
struct Draft {
  Draft(Frame& frame, const ReadOptions& options);

  Frame& frame;
  const ReadOptions& options;
  Columns columns;
  /// Of x, y, z and size, if they were text and the options ask for slack.
  Digits digits;
  /// The relative spacing of the type that the file stores x, y, z and size in.
  std::array<double, 4> epsilons{0x1p-52, 0x1p-52, 0x1p-52, 0x1p-52};
  /// The centres are in units of the cell's edges.
  bool fractional = false;

  /// Sizes the arrays that the columns fill.
  void resize(std::size_t rows);

  /// Where a field of real numbers goes.
  struct Target {
    double* first = nullptr;
    std::size_t stride = 0;
  };
  Target target(Field field);

  /// For formats that have a box, but not its periodic axes.
  void note_unknown_periodicity();

  /// Converts units, fills in what the options ask for, and checks the ids.
  void finish();
};

/// Why a value cannot be this field, or null if it can.
inline const char* objection(Field field, double value) {
  if (field > Field::size || (std::abs(value) <= std::numeric_limits<double>::max() &&
                              (field != Field::size || value >= 0))) {
    return nullptr;
  }
  return field == Field::size ? "a size must be finite and not negative"
                              : "a position must be finite";
}

/// Calls `visit` on each array that has one value a grain or none.
template <class Visit> void each_array(Frame& frame, const Visit& visit) {
  visit(frame.centers);
  visit(frame.radii);
  visit(frame.ids);
  visit(frame.types);
  visit(frame.velocities);
  visit(frame.angular_velocities);
  visit(frame.densities);
  visit(frame.masses);
  visit(frame.slack);
}

} // namespace graintouch::io
