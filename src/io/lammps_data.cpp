// LAMMPS and LIGGGHTS data files.
#include <algorithm>
#include <map>
#include <numeric>

#include "io/formats.hpp"
#include "io/rows.hpp"

namespace graintouch::io {
namespace {

std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}

bool is_section(std::string_view line) { return !line.empty() && line[0] >= 'A' && line[0] <= 'Z'; }

/// Reads the lines up to the first section, and returns the number of atoms.
std::size_t take_header(Input& input, Box& box) {
  std::size_t count = 0;
  Vec3 low{-0.5, -0.5, -0.5};
  Vec3 high{0.5, 0.5, 0.5};
  Vec3 tilt{};
  std::optional<Box> general;
  while (!is_section(input.peek_filled_line())) {
    const auto words = split(without_comment(input.take_line("the 'Atoms' section")));
    const auto keyword = std::ranges::find_if(words, [](auto word) { return !to_number(word); });
    const std::string name = fmt::format("{}", fmt::join(keyword, words.end(), " "));
    const auto numbers = [&](std::size_t wanted) {
      auto values = to_numbers({words.begin(), keyword}, wanted, excerpt(name));
      values.resize(3);
      return Vec3{values[0], values[1], values[2]};
    };
    if (name == "atoms") {
      count = checked_count(words[0]);
    } else if (is_one_of(name, {"xlo xhi", "ylo yhi", "zlo zhi"})) {
      low[name[0] - 'x'] = numbers(2)[0];
      high[name[0] - 'x'] = numbers(2)[1];
    } else if (name == "xy xz yz") {
      tilt = numbers(3);
    } else if (is_one_of(name, {"avec", "bvec", "cvec", "abc origin"})) {
      general = general.value_or(Box());
      (name == "abc origin" ? general->origin : general->cell[name[0] - 'a']) = numbers(3);
    }
  }
  box = Box::orthogonal(low, high, {});
  box.cell[1][0] = tilt[0];
  box.cell[2][0] = tilt[1];
  box.cell[2][1] = tilt[2];
  box = general.value_or(box);
  return count;
}

std::vector<std::string> names_for(const std::string& style, std::size_t width, bool listed) {
  static const std::map<std::string, std::string_view> layouts{
      {"", "id type diameter density x y z"},
      {"sphere", "id type diameter density x y z"},
      {"granular", "id type diameter density x y z"},
      {"bpm/sphere", "id molecule type diameter density x y z"}};
  const auto layout = layouts.find(style);
  const auto words = split(layout == layouts.end() ? "" : layout->second);
  std::vector<std::string> names(words.begin(), words.end());
  const bool with_image_flags = width == names.size() + 3;
  if (!listed && (names.empty() || (width != names.size() && !with_image_flags))) {
    refuse("the atoms have {} columns{}, where atom_style sphere has id type diameter density x y "
           "z. If they hold a size, give their order with --columns",
           width, style.empty() ? "" : " of style " + excerpt(style));
  }
  names.resize(width, "-");
  return names;
}

/// Styles such as `full` also have seven columns, with a type and a charge for diameter and
/// density.
void check_unlabelled_style(const Frame& frame, bool has_masses) {
  const bool whole_sizes =
      std::ranges::all_of(frame.radii, [](double size) { return size == std::floor(size); });
  if (std::ranges::any_of(frame.densities, [](double density) { return !(density > 0); }) ||
      (has_masses && whole_sizes && frame.size() > 0)) {
    refuse("the atoms above do not look like atom_style sphere, whose columns are id type diameter "
           "density x y z. If they are, write 'Atoms # sphere', or give the order with --columns");
  }
}

/// The rows come in any order, and start with id vx vy vz. Those of spheres end with wx wy wz.
void take_velocities(Input& input, Draft& draft) {
  Frame& frame = draft.frame;
  Frame rows;
  Draft section(rows, draft.options);
  section.columns.names = {"id", "vx", "vy", "vz"};
  section.columns.fields = {Field::id, Field::vx, Field::vy, Field::vz};
  const std::size_t width =
      std::max<std::size_t>(split(without_comment(input.peek_filled_line())).size(), 4);
  if (width == 7) {
    section.columns.names.insert(section.columns.names.end(), {"wx", "wy", "wz"});
    section.columns.fields.insert(section.columns.fields.end(), {Field::wx, Field::wy, Field::wz});
  }
  section.columns.names.resize(width);
  section.columns.fields.resize(width, Field::none);
  Array<std::int64_t> own_ids = draft.options.parts > 1 ? frame.ids : Array<std::int64_t>();
  std::ranges::sort(own_ids);
  section.keeps = [&](std::size_t /*row*/, std::size_t at) {
    return std::ranges::binary_search(own_ids, rows.ids[at]);
  };
  read_counted_rows(input, draft.rows_seen, is_section, &section);
  if (frame.ids.empty()) {
    return;
  }
  if (rows.ids == frame.ids) {
    frame.velocities = std::move(rows.velocities);
    frame.angular_velocities = std::move(rows.angular_velocities);
    return;
  }
  const auto in_id_order = [](const Array<std::int64_t>& ids) {
    std::vector<std::pair<std::int64_t, std::size_t>> order;
    for (const std::int64_t id : ids) {
      order.emplace_back(id, order.size());
    }
    std::ranges::sort(order);
    return order;
  };
  const auto atoms = in_id_order(frame.ids);
  const auto velocities = in_id_order(rows.ids);
  frame.velocities.resize(frame.size());
  frame.angular_velocities.resize(width == 7 ? frame.size() : 0);
  for (std::size_t rank = 0; rank < atoms.size(); ++rank) {
    if (rank >= velocities.size() || atoms[rank].first != velocities[rank].first) {
      refuse("the ids of the velocities above are not those of the atoms, from id {} on",
             atoms[rank].first);
    }
    frame.velocities[atoms[rank].second] = rows.velocities[velocities[rank].second];
    if (width == 7) {
      frame.angular_velocities[atoms[rank].second] =
          rows.angular_velocities[velocities[rank].second];
    }
  }
}

} // namespace

bool is_lammps_data(std::string_view head) {
  take_line(head);
  bool has_count = false;
  bool has_box = false;
  for (int line = 0; line < 200; ++line) {
    const auto words = split(without_comment(take_line(head)));
    has_count = has_count || (words.size() == 2 && words[1] == "atoms");
    has_box = has_box || (!words.empty() && is_one_of(words.back(), {"xhi", "avec"}));
  }
  return has_count && has_box;
}

void read_lammps_data(Input& input, Draft* draft) {
  input.take_line("the title");
  const std::size_t count = take_header(input, draft->frame.box);
  draft->note_unknown_periodicity();
  const std::string& request = draft->options.columns;
  bool has_masses = false;
  while (!input.peek_filled_line().empty()) {
    const std::string line(input.take_line(""));
    const std::string_view section = without_comment(line);
    has_masses = has_masses || section == "Masses";
    if (section == "Atoms" && draft->columns.fields.empty()) {
      std::string_view comment =
          std::string_view(line).substr(std::min(line.find('#'), line.size() - 1) + 1);
      std::string style(take_word(comment));
      style = trim(comment).empty() ? style : ""; // More words are prose.
      const std::size_t width =
          count == 0 ? 7 : split(without_comment(input.peek_filled_line())).size();
      draft->columns = choose_columns(names_for(style, width, !request.empty()), request);
      read_counted_rows(input, count, is_section, draft);
      if (style.empty() && request.empty()) {
        check_unlabelled_style(draft->frame, has_masses);
      }
    } else if (section == "Velocities") {
      take_velocities(input, *draft);
    }
  }
  if (draft->columns.fields.empty()) {
    refuse("the file has no 'Atoms' section");
  }
}

} // namespace graintouch::io
