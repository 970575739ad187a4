// MercuryDPM's .data files. A frame is "count time low... high..." and then its rows.
#include <algorithm>

#include "io/formats.hpp"
#include "io/rows.hpp"

namespace graintouch::io {
namespace {

const std::vector<std::string> solid_columns{"x", "y", "z", "vx", "vy", "vz", "radius",
                                             "-", "-", "-", "wx", "wy", "wz", "info"};
const std::vector<std::string> flat_columns{"x", "y", "vx", "vy", "radius", "-", "-", "info"};

bool is_frame_header(const std::vector<std::string_view>& words) {
  return (words.size() == 8 || words.size() == 6) && std::ranges::all_of(words[0], is_digit) &&
         std::ranges::all_of(words, [](auto word) { return to_number(word).has_value(); });
}

} // namespace

bool is_mercury(std::string_view head) {
  for (auto header = split(take_line(head)); is_frame_header(header);
       header = split(take_line(head))) {
    if (header[0] != "0") {
      const std::size_t width = split(take_line(head)).size();
      return width == solid_columns.size() || (width == flat_columns.size() && header.size() == 6);
    }
  }
  return false;
}

void read_mercury(Input& input, Draft* draft) {
  const auto words = split(input.take_filled_line("a frame"));
  const std::size_t header_size = words.size() == 6 ? 6 : 8;
  const auto header = to_numbers(words, header_size, "a frame's count, time and box");
  const std::size_t count = checked_count(words[0]);
  if (draft != nullptr) {
    const bool flat = count > 0 && split(input.peek_filled_line()).size() == flat_columns.size();
    draft->columns =
        choose_columns(flat ? flat_columns : solid_columns, draft->options.columns, flat);
    draft->frame.time = header[1];
    draft->frame.box = header_size == 8 ? Box::orthogonal({header[2], header[3], header[4]},
                                                          {header[5], header[6], header[7]}, {})
                                        : Box::orthogonal({header[2], header[3], 0},
                                                          {header[4], header[5], 0}, {});
    draft->note_unknown_periodicity();
  }
  read_counted_rows(
      input, count, [&](auto line) { return split(line).size() == header_size; }, draft);
}

} // namespace graintouch::io
