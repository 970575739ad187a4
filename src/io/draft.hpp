#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <span>

#include "core/pool.hpp"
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

  /// How many of the file's rows `thin` has been through.
  std::size_t rows_seen = 0;
  /// If the frame is read in parts, whether it keeps a row of the file, which it holds `at` a
  /// place.
  std::function<bool(std::size_t row, std::size_t at)> keeps;

  /// Drops those of the newest rows that belong to other parts.
  void thin();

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

/// Calls `visit` with each member of `Frame` that has one value a grain or none.
template <class Visit> void each_member(const Visit& visit) {
  visit(&Frame::centers);
  visit(&Frame::radii);
  visit(&Frame::ids);
  visit(&Frame::types);
  visit(&Frame::velocities);
  visit(&Frame::angular_velocities);
  visit(&Frame::densities);
  visit(&Frame::masses);
  visit(&Frame::slack);
  visit(&Frame::rows);
}

template <class Visit> void each_array(Frame& frame, const Visit& visit) {
  each_member([&](auto member) { visit(frame.*member); });
}

/// Settles the box and keeps the chosen types. The pool holds the frame's other parts.
void settle_whole_frame(const ReadOptions& options, Pool& pool, Frame& frame);

[[noreturn]] void refuse_repeated_id(std::int64_t id);

} // namespace graintouch::io
