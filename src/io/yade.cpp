// Yade's text exports and sphere packs.
#include "io/formats.hpp"
#include "io/rows.hpp"

namespace graintouch::io {
namespace {

constexpr std::string_view format_mark = "#format ";
constexpr std::string_view cell_mark = "##PERIODIC::";

} // namespace

bool is_yade(std::string_view head) {
  for (std::string_view line = take_line(head); line.starts_with('#'); line = take_line(head)) {
    if (line.starts_with(cell_mark) || (line.starts_with(format_mark) && line.contains("x_y_z"))) {
      return true;
    }
  }
  return false;
}

void read_yade(Input& input, Draft* draft) {
  std::vector<std::string> names{"x", "y", "z", "r"};
  while (input.peek_lines().starts_with('#')) {
    const std::string_view line = input.take_line("");
    if (line.starts_with(format_mark)) {
      const auto words = split(line.substr(format_mark.size()), '_');
      names.assign(words.begin(), words.end());
      std::erase(names, "attrs");
    } else if (line.starts_with(cell_mark)) {
      const auto edges = to_numbers(split(line.substr(cell_mark.size())), 3, "the periodic cell");
      draft->frame.box = Box::orthogonal({}, {edges[0], edges[1], edges[2]}, {true, true, true});
    }
  }
  // A sphere pack's clump number and an export's attributes follow the named columns.
  names.resize(std::max(names.size(), split(input.peek_filled_line()).size()), "-");
  draft->columns = choose_columns(names, draft->options.columns);
  read_all_rows(input, {}, *draft);
}

} // namespace graintouch::io
