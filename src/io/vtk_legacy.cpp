// VTK's legacy format, as text or as big-endian binary.
#include <algorithm>

#include "io/arrays.hpp"
#include "io/formats.hpp"

namespace graintouch::io {
namespace {

class LegacyReader {
public:
  explicit LegacyReader(std::string_view file) : file_(file), rest_(file), latest_(file) {}

  void read(Draft& draft) {
    take_line(rest_);
    take_line(rest_);
    next_line();
    binary_ = lowercase(word(0)) == "binary";
    if (!binary_ && lowercase(word(0)) != "ascii") {
      refuse("expected ASCII or BINARY, but found '{}'", excerpt(word(0)));
    }
    while (next_line()) {
      read_section(lowercase(word(0)));
    }
    if (!points_) {
      refuse("the file has no POINTS, so it holds no grains");
    }
    choose_vtk_columns(arrays_, draft);
    add_grains_from(arrays_, *points_, draft);
  }

  /// Of the section that was read or fetched last.
  [[nodiscard]] std::uint64_t line() const {
    return 1 + static_cast<std::uint64_t>(std::count(file_.data(), latest_.data(), '\n'));
  }

private:
  /// Splits the next line that has words. Blocks of metadata, which end at a blank line, are
  /// passed.
  bool next_line() {
    for (bool in_metadata = false; !rest_.empty();) {
      latest_ = take_line(rest_);
      words_ = split(latest_.substr(0, 1000));
      in_metadata = !words_.empty() && (in_metadata || words_[0] == "METADATA");
      if (!words_.empty() && !in_metadata) {
        return true;
      }
    }
    words_.clear();
    return false;
  }

  [[nodiscard]] std::string_view word(std::size_t at) const {
    if (at >= words_.size()) {
      refuse("the line is incomplete; the file is cut short or damaged");
    }
    return words_[at];
  }

  [[nodiscard]] bool next_is(std::string_view keyword) const {
    return (binary_ ? rest_ : trim(rest_.substr(0, 1000))).starts_with(keyword);
  }

  StoredNumbers take_numbers(std::size_t count, std::string_view type_name) {
    const auto type = vtk_number_type(type_name);
    if (!type) {
      refuse("arrays of type '{}' are not supported; save the file without them",
             excerpt(type_name));
    }
    const char* const begin = rest_.data();
    bool whole = count <= rest_.size() / (binary_ ? type->bytes : 1);
    rest_.remove_prefix(whole && binary_ ? count * type->bytes : 0);
    for (std::size_t taken = 0; whole && !binary_ && taken < count; ++taken) {
      const std::string_view number = take_word(rest_);
      whole = !number.empty() && (number[0] <= '9' || to_number(number));
    }
    if (!whole) {
      refuse("this section holds fewer than its {} numbers; the file is cut short or damaged",
             count);
    }
    return {*type, {begin, rest_.data()}, !binary_, true};
  }

  NamedArray take_array(std::string_view name, std::size_t components, std::size_t tuples,
                        std::string_view type) {
    const std::string_view heading = latest_;
    const StoredNumbers numbers = take_numbers(components * tuples, type);
    return {std::string(name), components, [this, heading, numbers] {
              latest_ = heading;
              return numbers;
            }};
  }

  void take_attribute(std::string_view name, std::size_t components, std::size_t tuples,
                      std::string_view type) {
    NamedArray array = take_array(name, components, tuples, type);
    if (on_points_ && tuples == points_) {
      arrays_.push_back(std::move(array));
    }
  }

  void take_cells() {
    const std::size_t first = checked_count(word(1));
    const std::size_t second = checked_count(word(2));
    if (!next_is("OFFSETS")) {
      take_numbers(second, "int");
      return;
    }
    for (const std::size_t count : {first, second}) { // From version 5: offsets, then connectivity.
      next_line();
      take_numbers(count, word(1));
    }
  }

  void take_scalars() {
    const std::string_view name = word(1);
    const std::string_view type = word(2);
    const std::size_t components = words_.size() > 3 ? checked_count(word(3)) : 1;
    if (next_is("LOOKUP_TABLE")) {
      next_line();
    }
    take_attribute(name, components, tuples_, type);
  }

  void read_section(const std::string& keyword) {
    const char* const colour_type = binary_ ? "unsigned_char" : "float";
    if (keyword == "dataset") {
      if (!is_one_of(lowercase(word(1)), {"polydata", "unstructured_grid"})) {
        refuse("a {} holds no grains; save them as POLYDATA or UNSTRUCTURED_GRID",
               excerpt(word(1)));
      }
    } else if (keyword == "points" && !points_) {
      points_ = checked_count(word(1));
      arrays_.push_back(take_array("POINTS", 3, *points_, word(2)));
    } else if (is_one_of(keyword, {"vertices", "lines", "polygons", "triangle_strips", "cells"})) {
      take_cells();
    } else if (keyword == "cell_types") {
      take_numbers(checked_count(word(1)), "int");
    } else if (keyword == "point_data" || keyword == "cell_data") {
      on_points_ = keyword == "point_data";
      tuples_ = checked_count(word(1));
      if (on_points_ && tuples_ != points_) {
        refuse("POINT_DATA has {} values for {} points", tuples_, points_.value_or(0));
      }
    } else if (keyword == "scalars") {
      take_scalars();
    } else if (keyword == "vectors" || keyword == "normals") {
      take_attribute(word(1), 3, tuples_, word(2));
    } else if (keyword == "tensors" || keyword == "tensors6") {
      take_numbers((keyword == "tensors" ? 9 : 6) * tuples_, word(2));
    } else if (keyword == "global_ids" || keyword == "pedigree_ids") {
      take_attribute(word(1), 1, tuples_, word(2));
    } else if (keyword == "texture_coordinates") {
      take_numbers(checked_count(word(2)) * tuples_, word(3));
    } else if (keyword == "color_scalars") {
      take_numbers(checked_count(word(2)) * tuples_, colour_type);
    } else if (keyword == "lookup_table") {
      take_numbers(4 * checked_count(word(2)), colour_type);
    } else if (keyword == "field") {
      for (std::size_t arrays = checked_count(word(2)); arrays > 0; --arrays) {
        next_line();
        take_attribute(word(0), checked_count(word(1)), checked_count(word(2)), word(3));
      }
    } else {
      refuse("expected a section, but found '{}'; the counts above may be wrong", excerpt(word(0)));
    }
  }

  std::string_view file_;
  std::string_view rest_;
  std::string_view latest_;
  std::vector<std::string_view> words_;
  bool binary_ = false;
  bool on_points_ = false;
  std::size_t tuples_ = 0;
  std::optional<std::size_t> points_;
  std::vector<NamedArray> arrays_;
};

} // namespace

bool is_vtk_legacy(std::string_view head) {
  return lowercase(head.substr(0, 30)).contains("# vtk datafile");
}

void read_vtk_legacy(Input& input, Draft* draft) {
  read_whole_file<LegacyReader>(input.take_all(), *draft);
}

} // namespace graintouch::io
