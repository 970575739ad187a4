#include "summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace graintouch::app {
namespace {

std::string periodic_letters(const Box& box) {
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) {
    axes.append(box.periodic[axis] ? 1 : 0, "xyz"[axis]);
  }
  return axes;
}

std::string describe_box(const Frame& frame) {
  if (!frame.has_box()) {
    return "none, open";
  }
  const auto& [a, b, c] = frame.box.cell;
  const bool orthogonal = Box::orthogonal({}, {a[0], b[1], c[2]}, {}).cell == frame.box.cell;
  const std::string shape =
      orthogonal ? fmt::format("{:g} x {:g} x {:g}", a[0], b[1], c[2])
                 : fmt::format("sheared, edges ({:g}) ({:g}) ({:g})", fmt::join(a, ", "),
                               fmt::join(b, ", "), fmt::join(c, ", "));
  return fmt::format("{} from ({:g}), {}", shape, fmt::join(frame.box.origin, ", "),
                     frame.box.any_periodic() ? "periodic in " + periodic_letters(frame.box)
                                              : "open");
}

} // namespace

std::string grouped(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) {
    digits.insert(static_cast<std::size_t>(at), ",");
  }
  return digits;
}

std::string counted(std::int64_t count, const char* thing) {
  return fmt::format("{} {}{}", grouped(count), thing, count == 1 ? "" : "s");
}

std::string as_text(const Json& value) {
  return value.is_number_integer() ? grouped(value.get<std::int64_t>())
         : value.is_number_float()
             ? (std::isnan(value.get<double>()) ? "undefined"
                                                : fmt::format("{:.7g}", value.get<double>()))
         : value.is_string()  ? value.get<std::string>()
         : value.is_boolean() ? (value.get<bool>() ? "yes" : "no")
                              : value.dump();
}

Json rows_as_json(const Table& table) {
  Json rows = Json::array();
  for (const Column& column : table) {
    for (std::size_t row = 0; row < column.size(); ++row) {
      rows[row][column.name] = std::visit(
          [&](auto values) { return column.is_flag ? Json(values[row] != 0) : Json(values[row]); },
          column.values);
    }
  }
  return rows;
}

Summary::Summary(const Frame& frame, std::size_t grains, double gap) {
  const Source& source = frame.source;
  add("file", source.file, fmt::format("{} ({})", source.file, source.format));
  record("format", source.format);
  add("frame", source.frame,
      fmt::format("{}{}{}", source.frame,
                  frame.timestep ? fmt::format(", timestep {}", *frame.timestep) : "",
                  frame.time ? fmt::format(", time {:g}", *frame.time) : ""));
  if (frame.timestep) {
    record("timestep", *frame.timestep);
  }
  if (frame.time) {
    record("time", *frame.time);
  }
  const char* const size_is = source.size_is_diameter ? "diameter" : "radius";
  add("size_column", source.size_column,
      fmt::format("'{}', read as a {}", source.size_column, size_is));
  record("size_is", size_is);
  if (!source.unit.empty()) {
    add("unit", source.unit);
  }
  add_box(frame);
  record("notes", Json::array());
  for (const std::string& text : source.notes) {
    note(text);
  }
  if (gap > 0) {
    add("gap", gap);
  }
  add("grains", grains);
}

void Summary::add_box(const Frame& frame) {
  add("box",
      frame.has_box() ? Json{{"origin", frame.box.origin}, {"cell", frame.box.cell}} : Json(),
      describe_box(frame));
  record("periodic", periodic_letters(frame.box));
}

void Summary::add(const std::string& key, const Json& value, const std::string& text) {
  record(key, value);
  std::string label = key;
  std::ranges::replace(label, '_', ' ');
  say(label, text.empty() ? as_text(value) : text);
}

void Summary::record(const Table& row) { json_.update(rows_as_json(row).at(0)); }

void Summary::note(const std::string& text) {
  json_["notes"].push_back(text);
  say("note", text);
}

void Summary::say(const std::string& label, const std::string& text) {
  lines_.emplace_back(label, text);
}

void Summary::print(bool json, bool output_is_taken) const {
  std::FILE* const stream = output_is_taken ? stderr : stdout;
  if (json) {
    fmt::print(stream, "{}\n", json_.dump(-1, ' ', false, Json::error_handler_t::replace));
  } else {
    std::size_t width = 0;
    for (const auto& line : lines_) {
      width = std::max(width, line.first.size());
    }
    for (const auto& [label, text] : lines_) {
      fmt::print(stream, "{:{}}  {}\n", label, width, text);
    }
  }
  if (std::fflush(stream) != 0) {
    throw Error("the standard output cannot be written");
  }
}

} // namespace graintouch::app
