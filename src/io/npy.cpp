// NumPy's .npy: a magic string, a version, a header's length, the header, and the numbers.
#include "io/arrays.hpp"
#include "io/formats.hpp"

namespace graintouch::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// What follows "'key':" in the header's Python dictionary, up to one of `stops`.
std::string_view value_of(std::string_view header, std::string_view key, std::string_view stops) {
  header.remove_prefix(std::min(header.size(), header.find(key)));
  header.remove_prefix(header.find(':') + 1);
  return trim(header.substr(0, header.find_first_of(stops)));
}

/// Reads only the draft's own rows, from each of some stretches that hold all `rows`. It leaves
/// their count in `rows`.
std::string take_part(Input& input, std::size_t start, std::size_t stretches, std::size_t row_bytes,
                      std::size_t& rows, Draft& draft) {
  if (input.size() != start + stretches * rows * row_bytes) {
    refuse("the file does not hold the {} grains of its header. It is cut short or damaged", rows);
  }
  const std::size_t first = rows * draft.options.part / draft.options.parts;
  const std::size_t count = rows * (draft.options.part + 1) / draft.options.parts - first;
  std::string bytes;
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    input.return_to({start + (stretch * rows + first) * row_bytes, 0});
    bytes += input.peek(count * row_bytes).substr(0, count * row_bytes);
  }
  rows = count;
  draft.rows_seen = first;
  draft.keeps = [](std::size_t /*row*/, std::size_t /*at*/) { return true; };
  return bytes;
}

} // namespace

bool is_npy(std::string_view head) { return head.starts_with(magic); }

void read_npy(Input& input, Draft* draft) {
  constexpr std::size_t longest_head = 1U << 16;
  const bool in_parts = draft->options.parts > 1 && input.can_return();
  const std::string head(input.peek(longest_head).substr(0, longest_head));
  const std::string_view file = in_parts ? std::string_view(head) : input.take_all();
  constexpr std::size_t length_at = magic.size() + 2;
  if (file.size() < length_at + 4) {
    refuse("the file is cut short in its header");
  }
  const std::size_t length_bytes = file[magic.size()] == 1 ? 2 : 4;
  const auto length = std::size_t(number_at({{'u', length_bytes}, file.substr(length_at)}, 0));
  const std::string_view header = file.substr(length_at + length_bytes, length);

  const std::string_view type = value_of(header, "descr", ",}");
  if (!is_one_of(type, {"'<f8'", "'<f4'", "'>f8'", "'>f4'"})) {
    refuse("the array's type is {}; save it as float64 or float32", excerpt(type));
  }
  const std::string_view shape = value_of(header, "shape", ")");
  const auto sizes = split(shape.substr(shape.empty() ? 0 : 1), ',');
  if (sizes.size() != 2) {
    refuse("the array's shape is {}); save it as (n, 4), with x, y, z and radius", excerpt(shape));
  }
  const std::size_t width = checked_count(sizes[1]);
  if (width > 1000) {
    refuse("the array has {} columns; transpose it, so that each row is a grain", width);
  }
  draft->columns = choose_unnamed_columns(width, draft->options.columns, draft->frame.source);
  const std::size_t start = length_at + length_bytes + header.size();
  const bool by_column = value_of(header, "fortran_order", ",}") == "True";
  StoredNumbers numbers{{'f', type[3] == '8' ? 8U : 4U}, file.substr(start), false, type[1] == '>'};
  std::size_t count = checked_count(sizes[0]);
  std::string own;
  if (in_parts) {
    const std::size_t stretches = by_column ? width : 1;
    own = take_part(input, start, stretches, width / stretches * numbers.type.bytes, count, *draft);
    numbers.data = own;
  }
  add_grains_from({{"data", width, [&] { return numbers; }, by_column}}, count, *draft);
}

} // namespace graintouch::io
