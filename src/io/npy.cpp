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

} // namespace

bool is_npy(std::string_view head) { return head.starts_with(magic); }

void read_npy(Input& input, Draft* draft) {
  const std::string_view file = input.take_all();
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
  const StoredNumbers numbers{{'f', type[3] == '8' ? 8U : 4U},
                              file.substr(length_at + length_bytes + header.size()),
                              false,
                              type[1] == '>'};
  add_grains_from(
      {{"data", width, [&] { return numbers; }, value_of(header, "fortran_order", ",}") == "True"}},
      checked_count(sizes[0]), *draft);
}

} // namespace graintouch::io
