// Which column of a file holds what.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "graintouch/frame.hpp"

namespace graintouch::io {

/// The first four are the geometry.
enum class Field : std::uint8_t {
  x,
  y,
  z,
  size,
  vx,
  vy,
  vz,
  wx,
  wy,
  wz,
  density,
  mass,
  time,
  id,
  type,
  none
};
constexpr std::size_t field_count = static_cast<std::size_t>(Field::none);
constexpr std::size_t index(Field field) { return static_cast<std::size_t>(field); }

/// What a column's name says.
struct Meaning {
  Field field = Field::none;
  bool diameter = false;
  /// Of two columns for one field, the plainer name wins.
  int rank = 0;
  std::string unit;
};

Meaning meaning_of(std::string_view name);

/// Whether some names include an x and a y, as a header's do.
bool names_a_position(const std::vector<std::string_view>& names);

bool is_length_unit(std::string_view text);

struct Columns {
  std::vector<std::string> names;
  std::vector<Field> fields;
  bool size_is_diameter = false;
  /// The powers of ten that bring x, y, z and size to the unit of x.
  std::array<int, 4> powers{};
  std::string unit;

  [[nodiscard]] bool has(Field field) const { return column_of(field) < fields.size(); }
  [[nodiscard]] std::size_t column_of(Field field) const;
};

/// Matches columns to fields by their names and by the user's `--columns`. Refuses a layout that
/// lacks a position or a size, or is ambiguous. A missing z needs the user's word, or
/// `may_be_flat`.
Columns choose_columns(std::vector<std::string> names, std::string_view request,
                       bool may_be_flat = false);

/// The same for `count` columns that have no names.
Columns choose_unnamed_columns(std::size_t count, std::string_view request, Source& source);

/// "name" for one component, and "name:0" and so on for more.
void add_array_names(std::string_view name, std::size_t components,
                     std::vector<std::string>& names);

} // namespace graintouch::io
