#include "io/columns.hpp"

#include <algorithm>
#include <map>

#include "io/problem.hpp"
#include "io/text.hpp"

namespace graintouch::io {
namespace {

constexpr std::array<std::string_view, field_count> field_names{
    "x",  "y",  "z",       "radius", "vx",   "vy", "vz",  "wx",
    "wy", "wz", "density", "mass",   "time", "id", "type"};

std::optional<int> power_of_unit(std::string_view unit) {
  static const std::map<std::string, int, std::less<>> powers{
      {"km", 3},  {"m", 0},      {"cm", -2},     {"mm", -3},      {"um", -6}, {"µm", -6},
      {"μm", -6}, {"\xB5m", -6}, {"micron", -6}, {"microns", -6}, {"nm", -9}};
  const auto found = powers.find(lowercase(unit));
  return found == powers.end() ? std::nullopt : std::optional(found->second);
}

/// Splits the unit off "x (mm)", "x [mm]", "x/mm" or "x_mm". An index such as "[0]" stays.
std::string take_unit(std::string& name) {
  std::size_t at = name.find_last_of("([");
  std::string_view unit;
  if (at != std::string::npos) {
    unit = std::string_view(name).substr(at + 1);
    unit = trim(unit.substr(0, unit.find_first_of(")]")));
  } else if (at = name.find_last_of("_/ -"); at != std::string::npos) {
    unit = std::string_view(name).substr(at + 1);
    unit = power_of_unit(unit) ? unit : "";
  }
  if (unit.empty() || to_integer(unit)) {
    return "";
  }
  std::string taken(unit);
  name.resize(at);
  return taken;
}

Meaning component_meaning(const std::string& word) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::string_view stem = word;
    if (word.ends_with("xyz"[axis]) || (word.size() > 1 && word.ends_with("012"[axis]))) {
      stem.remove_suffix(1);
    } else if (word.starts_with("xyz"[axis])) {
      stem.remove_prefix(1);
    } else {
      continue;
    }
    if (stem.empty() || (stem == "c" && !is_digit(word.back())) ||
        is_one_of(stem, {"pos", "position", "positions", "point", "points", "coord", "coords",
                         "coordinate", "coordinates", "center", "centre", "centroid"})) {
      return {Field(index(Field::x) + axis), false, stem.empty() ? 1 : 0, ""};
    }
    if (is_one_of(stem, {"v", "vel", "velo", "velocity", "velocities"})) {
      return {Field(index(Field::vx) + axis), false, 0, ""};
    }
    if (is_one_of(stem, {"w", "omega", "angvel", "angularvelocity"})) {
      return {Field(index(Field::wx) + axis), false, 0, ""};
    }
  }
  return {};
}

std::string listed(const std::vector<std::string>& names) {
  return excerpt(fmt::format("{}", fmt::join(names, ", ")), 300);
}

/// The user's word outranks every name, and says that the numbers are to be taken as they are.
void apply_request(std::string_view request, const std::vector<std::string>& names,
                   std::vector<Meaning>& meanings) {
  const auto items = split(request, request.contains(',') ? ',' : ' ');
  if (!request.contains('=')) {
    if (items.size() > names.size()) {
      refuse("--columns names {} columns, but there are {}", items.size(), names.size());
    }
    meanings.assign(names.size(), {});
    std::ranges::transform(items, meanings.begin(), meaning_of);
    return;
  }
  for (const std::string_view item : items) {
    const std::size_t equals = item.find('=');
    Meaning meaning = meaning_of(item.substr(0, equals));
    if (equals == std::string_view::npos || meaning.field == Field::none) {
      refuse("'{}' in --columns is not of the form radius=NAME. The fields are {} and diameter",
             excerpt(item), fmt::join(field_names, ", "));
    }
    const std::string wanted = lowercase(trim(item.substr(equals + 1)));
    auto column = std::ranges::find(names, wanted, lowercase) - names.begin();
    if (column == std::ssize(names)) {
      column = std::max<std::int64_t>(to_integer(wanted).value_or(0), 0) - 1;
    }
    if (column < 0 || column >= std::ssize(names)) {
      refuse("--columns asks for '{}', but the columns are: {}", excerpt(wanted), listed(names));
    }
    meaning.rank = 9;
    meaning.unit = meaning.unit.empty() ? meaning_of(names[column]).unit : meaning.unit;
    meanings[column] = meaning;
  }
}

void reconcile_units(const std::vector<Meaning>& meanings, Columns& columns) {
  const std::size_t x = columns.column_of(Field::x);
  columns.unit = excerpt(meanings[x].unit);
  for (const Field field : {Field::y, Field::z, Field::size}) {
    const std::size_t column = columns.column_of(field);
    if (!columns.has(field) || meanings[column].unit == meanings[x].unit) {
      continue;
    }
    const auto power = power_of_unit(meanings[column].unit);
    if (!power || !power_of_unit(meanings[x].unit)) {
      refuse("the columns '{}' and '{}' may be in different units. List all columns with "
             "--columns, as in x_mm,y_mm,z_mm,radius_um, or as in x,y,z,radius for one unit",
             excerpt(columns.names[x]), excerpt(columns.names[column]));
    }
    columns.powers[index(field)] = *power - power_of_unit(meanings[x].unit).value_or(0);
  }
}

} // namespace

bool is_length_unit(std::string_view text) { return power_of_unit(text).has_value(); }

Meaning meaning_of(std::string_view name) {
  std::string word = lowercase(trim(name));
  const std::string unit = take_unit(word);
  std::erase_if(word,
                [](char letter) { return !is_digit(letter) && (letter < 'a' || letter > 'z'); });
  for (const std::string_view prefix : {"particle", "grain", "sphere", "atom"}) {
    word.erase(0, word.starts_with(prefix) ? prefix.size() : 0);
  }
  static const std::map<std::string, Meaning> whole_words{
      {"radius", {Field::size, false, 3, ""}},     {"radii", {Field::size, false, 3, ""}},
      {"diameter", {Field::size, true, 2, ""}},    {"diameters", {Field::size, true, 2, ""}},
      {"diam", {Field::size, true, 2, ""}},        {"dia", {Field::size, true, 2, ""}},
      {"rad", {Field::size, false, 1, ""}},        {"r", {Field::size, false, 0, ""}},
      {"d", {Field::size, true, 0, ""}},           {"dp", {Field::size, true, 0, ""}},
      {"id", {Field::id, false, 1, ""}},           {"ids", {Field::id, false, 0, ""}},
      {"identifier", {Field::id, false, 0, ""}},   {"type", {Field::type, false, 2, ""}},
      {"species", {Field::type, false, 1, ""}},    {"element", {Field::type, false, 1, ""}},
      {"material", {Field::type, false, 0, ""}},   {"matid", {Field::type, false, 0, ""}},
      {"density", {Field::density, false, 1, ""}}, {"rho", {Field::density, false, 0, ""}},
      {"mass", {Field::mass, false, 1, ""}},       {"masses", {Field::mass, false, 0, ""}},
      {"frame", {Field::time, false, 3, ""}},      {"timestep", {Field::time, false, 2, ""}},
      {"step", {Field::time, false, 1, ""}},       {"time", {Field::time, false, 0, ""}}};
  const auto found = whole_words.find(word);
  Meaning meaning = found == whole_words.end() ? component_meaning(word) : found->second;
  meaning.unit = unit;
  return meaning;
}

bool names_a_position(const std::vector<std::string_view>& names) {
  return std::ranges::all_of(std::array{Field::x, Field::y}, [&](Field field) {
    return std::ranges::any_of(names, [&](auto name) { return meaning_of(name).field == field; });
  });
}

std::size_t Columns::column_of(Field field) const {
  return static_cast<std::size_t>(std::ranges::find(fields, field) - fields.begin());
}

Columns choose_columns(std::vector<std::string> names, std::string_view request, bool may_be_flat) {
  std::vector<Meaning> meanings(names.size());
  std::ranges::transform(names, meanings.begin(), meaning_of);
  const auto named = [&](const char* name) { return std::ranges::find(names, name, lowercase); };
  if (named("r") != names.end() && named("g") != names.end() && named("b") != names.end()) {
    meanings[named("r") - names.begin()] = {}; // It is a colour.
  }
  if (!request.empty()) {
    apply_request(request, names, meanings);
  }

  Columns columns{std::move(names), std::vector(meanings.size(), Field::none), false, {}, ""};
  for (std::size_t field = 0; field < field_count; ++field) {
    const auto rank = [&](const Meaning& one) { return index(one.field) == field ? one.rank : -1; };
    const auto best = std::ranges::max_element(meanings, {}, rank);
    if (best == meanings.end() || rank(*best) < 0) {
      continue;
    }
    const auto rival = std::ranges::find(best + 1, meanings.end(), rank(*best), rank);
    const auto column = best - meanings.begin();
    if (rival != meanings.end() && (field <= index(Field::size) || field == index(Field::id))) {
      refuse("both '{}' and '{}' could be the {}. Pick one with --columns, as in {}={}",
             excerpt(columns.names[column]), excerpt(columns.names[rival - meanings.begin()]),
             field_names[field], best->diameter ? "diameter" : field_names[field], column + 1);
    }
    columns.fields[column] = best->field;
    columns.size_is_diameter = columns.size_is_diameter || best->diameter;
  }
  may_be_flat = may_be_flat || (!request.empty() && !request.contains('=')) ||
                !std::ranges::contains(columns.fields, Field::none);
  for (const Field field : {Field::x, Field::y, Field::z}) {
    if (!columns.has(field) && !(field == Field::z && may_be_flat)) {
      refuse("no column holds {0}. The columns are: {1}. Name it with --columns {0}=NAME, or list "
             "them all, as in --columns x,y,z,radius",
             field_names[index(field)], listed(columns.names));
    }
  }
  if (!columns.has(Field::size)) {
    refuse("no column holds a radius or a diameter. The columns are: {}. Name it with --columns "
           "radius=NAME or diameter=NAME, or write the file again with the sizes",
           listed(columns.names));
  }
  reconcile_units(meanings, columns);
  return columns;
}

Columns choose_unnamed_columns(std::size_t count, std::string_view request, Source& source) {
  std::vector<std::string> names;
  while (names.size() < count) {
    names.push_back(fmt::format("column {}", names.size() + 1));
  }
  if (request.empty() && count != 4) {
    refuse("there are {} columns and no header that names x, y, z and a radius or diameter. Give "
           "their order with --columns, as in --columns id,x,y,z,diameter, with skip for a column "
           "to leave out",
           count);
  }
  if (request.empty()) {
    source.notes.emplace_back("no header, so the columns were assumed to be x, y, z, radius");
  }
  return choose_columns(std::move(names), request.empty() ? "x,y,z,radius" : request);
}

void add_array_names(std::string_view name, std::size_t components,
                     std::vector<std::string>& names) {
  constexpr std::size_t max_columns = 100'000;
  if (components > max_columns || names.size() + components > max_columns) {
    refuse("there are more than {} columns; the file is damaged", max_columns);
  }
  for (std::size_t component = 0; component < components; ++component) {
    names.push_back(components == 1 ? excerpt(name, 200)
                                    : fmt::format("{}:{}", excerpt(name, 200), component));
  }
}

} // namespace graintouch::io
