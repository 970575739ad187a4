// Extended XYZ: a count, a line of key=value settings, and the rows.
#include <algorithm>
#include <map>

#include "io/formats.hpp"
#include "io/rows.hpp"

namespace graintouch::io {
namespace {

using HeaderValues = std::map<std::string, std::string>;

bool is_count(std::string_view line) {
  return !line.empty() && std::ranges::all_of(line, is_digit);
}

/// Keys come back in lower case. Quotes or brackets enclose a value that has spaces.
HeaderValues settings_of(std::string_view line) {
  HeaderValues settings;
  for (std::size_t equals = line.find('='); equals != std::string_view::npos;
       equals = line.find('=')) {
    std::string_view key = trim(line.substr(0, equals));
    key.remove_prefix(key.find_last_of(" \t") + 1);
    line = trim(line.substr(equals + 1));
    std::string value;
    if (line.starts_with('[') || line.starts_with('{')) {
      const std::size_t close = line.starts_with("[[") ? line.find("]]") : line.find_first_of("]}");
      value = line.substr(0, close);
      line.remove_prefix(value.size());
    } else {
      value = take_field(line, ' ');
    }
    std::ranges::replace_if(
        value, [](char letter) { return std::string_view("[]{},").contains(letter); }, ' ');
    settings[lowercase(key)] = value;
  }
  return settings;
}

std::vector<std::string> names_of(std::string_view properties) {
  const auto parts = split(properties, ':');
  if (parts.size() % 3 != 0) {
    refuse("Properties must be name:type:count for each array, but is '{}'",
           excerpt(properties, 80));
  }
  std::vector<std::string> names;
  for (std::size_t part = 0; part < parts.size(); part += 3) {
    add_array_names(parts[part], checked_count(parts[part + 2]), names);
  }
  return names;
}

Box box_of(const HeaderValues& settings) {
  Box box;
  if (!settings.contains("lattice")) {
    return box;
  }
  const auto edges = to_numbers(split(settings.at("lattice")), 9, "Lattice");
  const auto origin = to_numbers(
      split(settings.contains("origin") ? std::string_view(settings.at("origin")) : "0 0 0"), 3,
      "Origin");
  const std::string pbc = settings.contains("pbc") ? lowercase(settings.at("pbc")) : "t t t";
  const auto flags = split(pbc);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (flags.size() != 3 || !is_one_of(flags[axis], {"t", "true", "1", "f", "false", "0"})) {
      refuse("pbc must be three of T and F, but is '{}'", excerpt(settings.at("pbc")));
    }
    box.periodic[axis] = is_one_of(flags[axis], {"t", "true", "1"});
    box.cell[axis] = {edges[3 * axis], edges[3 * axis + 1], edges[3 * axis + 2]};
    box.origin[axis] = origin[axis];
  }
  return box;
}

} // namespace

bool is_xyz(std::string_view head) {
  head = trim(head);
  if (!is_count(trim(take_line(head)))) {
    return false;
  }
  const std::string_view comment = take_line(head);
  const auto row = split(take_line(head));
  const HeaderValues settings = settings_of(comment);
  return settings.contains("properties") || settings.contains("lattice") ||
         (row.size() >= 4 && !to_number(row[0]) && to_number(row[1]) &&
          !names_a_position(split(comment)));
}

void read_xyz(Input& input, Draft* draft) {
  const std::size_t count = checked_count(input.take_filled_line("a frame"));
  const std::string_view comment = input.take_line("the frame's settings");
  if (draft != nullptr) {
    HeaderValues settings = settings_of(comment);
    std::vector<std::string> names{"species", "x", "y", "z"};
    if (settings.contains("properties")) {
      names = names_of(settings["properties"]);
    } else if (count > 0) {
      for (const auto width = split(input.peek_filled_line()).size(); names.size() < width;) {
        names.push_back(fmt::format("column {}", names.size() + 1));
      }
    }
    draft->columns = choose_columns(names, draft->options.columns);
    draft->frame.box = box_of(settings);
    draft->frame.time = to_number(settings["time"]);
    draft->frame.timestep = to_integer(settings["timestep"]);
  }
  read_counted_rows(input, count, is_count, draft);
}

} // namespace graintouch::io
