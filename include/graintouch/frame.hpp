#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graintouch/array.hpp"
#include "graintouch/box.hpp"

namespace graintouch {

/// How a frame was read.
struct Source {
  std::string file;
  std::string format;
  /// The frame's number in the file or series, from 0.
  std::size_t frame = 0;
  /// Whether the ids are the file's own, and not its row numbers.
  bool has_ids = false;
  std::string size_column;
  bool size_is_diameter = false;
  /// The length unit that the column names give, if any.
  std::string unit;
  /// What the reader assumed or changed.
  std::vector<std::string> notes;
};

/// The grains at one moment. An array that the file does not supply is empty.
struct Frame {
  Array<Vec3> centers;
  Array<double> radii;
  /// The file's ids, or else its row numbers from 0.
  Array<std::int64_t> ids;
  /// Types that the file gives as words are numbered from 1, in the order of `type_names`.
  Array<std::int32_t> types;
  std::vector<std::string> type_names;
  Array<Vec3> velocities;
  Array<Vec3> angular_velocities;
  Array<double> densities;
  Array<double> masses;
  /// How far the file's rounding can have moved each grain's surface. See `ReadOptions::slack`.
  Array<double> slack;
  /// Each grain's row in the file, if only a part of them was read.
  Array<std::int64_t> rows;
  /// Its cell is zero if the file has no box.
  Box box;
  std::optional<std::int64_t> timestep;
  std::optional<double> time;
  Source source;

  [[nodiscard]] std::size_t size() const { return radii.size(); }
  [[nodiscard]] bool has_box() const { return box.cell != Box().cell; }
};

} // namespace graintouch
