// LAMMPS and LIGGGHTS text dumps.
#include <algorithm>

#include "io/formats.hpp"
#include "io/rows.hpp"

namespace graintouch::io {
namespace {

constexpr std::string_view item_mark = "ITEM:";

bool is_item(std::string_view line) { return line.starts_with(item_mark); }

/// `flags` is what follows "BOX BOUNDS".
Box take_box(Input& input, const std::string& flags) {
  const bool general = flags.contains("abc");
  const bool tilted = flags.contains("xy");
  const std::size_t width = general ? 4 : tilted ? 3 : 2;
  std::array<std::vector<double>, 3> rows;
  for (std::vector<double>& row : rows) {
    row = to_numbers(split(input.take_filled_line("the box")), width, "the box");
    row.resize(4);
  }
  Box box;
  if (general) {
    for (int axis = 0; axis < 3; ++axis) {
      box.cell[axis] = {rows[axis][0], rows[axis][1], rows[axis][2]};
      box.origin[axis] = rows[axis][3];
    }
  } else { // The bounds enclose the tilted cell.
    const double xy = rows[0][2];
    const double xz = rows[1][2];
    const double yz = rows[2][2];
    box = Box::orthogonal(
        {rows[0][0] - std::min({0.0, xy, xz, xy + xz}), rows[1][0] - std::min(0.0, yz), rows[2][0]},
        {rows[0][1] - std::max({0.0, xy, xz, xy + xz}), rows[1][1] - std::max(0.0, yz), rows[2][1]},
        {});
    box.cell[1][0] = xy;
    box.cell[2][0] = xz;
    box.cell[2][1] = yz;
  }
  const auto words = split(flags);
  for (std::size_t axis = 0; axis < 3 && words.size() >= 3; ++axis) {
    box.periodic[axis] = words[words.size() - 3 + axis] == "pp";
  }
  return box;
}

/// Renames the best of the position columns to x, y and z.
Columns columns_of(std::vector<std::string> names, Draft& draft) {
  for (const std::string suffix : {"", "u", "s", "su"}) {
    if (!std::ranges::contains(names, "x" + suffix)) {
      continue;
    }
    for (const std::string axis : {"x", "y", "z"}) {
      std::ranges::replace(names, axis + suffix, axis);
    }
    draft.fractional = suffix.starts_with('s');
    break;
  }
  const bool flat =
      std::ranges::none_of(names, [](const auto& name) { return name.starts_with('z'); });
  return choose_columns(std::move(names), draft.options.columns, flat);
}

} // namespace

bool is_lammps_dump(std::string_view head) {
  while (!head.empty() && (is_space(head[0]) || head[0] == '#')) {
    take_line(head);
  }
  return is_item(head);
}

DumpHead take_lammps_dump_head(Input& input, std::string rows_item) {
  DumpHead head;
  std::optional<std::size_t> count;
  std::string item;
  while (true) {
    const std::string_view line =
        input.take_filled_line(fmt::format("the frame's 'ITEM: {}'", rows_item));
    if (!is_item(line)) {
      refuse("expected a line that starts with 'ITEM:', but found '{}'", excerpt(line));
    }
    item = trim(line.substr(item_mark.size()));
    if (item.starts_with(rows_item)) {
      break;
    }
    if (item.starts_with("BOX BOUNDS")) {
      head.frame.box = take_box(input, item.substr(std::string_view("BOX BOUNDS").size()));
      continue;
    }
    const std::string_view value = input.take_filled_line("the value of an item");
    if (item == "TIMESTEP") {
      head.frame.timestep = to_integer(value);
    } else if (item == "TIME") {
      head.frame.time = to_number(value);
    } else if (constexpr std::string_view number_of = "NUMBER OF "; item.starts_with(number_of)) {
      const std::string listed = item.substr(number_of.size());
      if (rows_item == "ATOMS" && listed != "ATOMS") {
        refuse("this dump lists {}, not atoms; give a 'dump custom' with x y z and radius",
               excerpt(item));
      }
      if (rows_item != "ATOMS" && listed == "ATOMS") {
        refuse("this dump lists atoms, not pairs; give a 'dump local'");
      }
      rows_item = listed; // A local dump may have a label of its own.
      count = checked_count(value);
    }
  }
  if (!count) {
    refuse("the frame has no 'ITEM: NUMBER OF {}'", rows_item);
  }
  head.count = *count;
  const auto words = split(std::string_view(item).substr(rows_item.size()));
  head.names.assign(words.begin(), words.end());
  return head;
}

void read_lammps_dump(Input& input, Draft* draft) {
  const DumpHead head = take_lammps_dump_head(input, "ATOMS");
  if (draft != nullptr) {
    draft->columns = columns_of(head.names, *draft);
    draft->frame.box = head.frame.box;
    draft->frame.timestep = head.frame.timestep;
    draft->frame.time = head.frame.time;
    if (draft->fractional && !head.frame.has_box()) {
      refuse("the positions are fractions of the box, but the frame has no 'ITEM: BOX BOUNDS'");
    }
  }
  read_counted_rows(input, head.count, is_item, draft);
}

} // namespace graintouch::io
