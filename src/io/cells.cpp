#include "io/cells.hpp"

#include <fmt/compile.h>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace graintouch::io {
namespace {

constexpr std::size_t longest_number = 26;

char* format_row(char* at, const std::vector<Cells>& table, std::size_t row, char delimiter) {
  for (const Cells& cells : table) {
    for (std::size_t index = row * cells.components; index < (row + 1) * cells.components;
         ++index) {
      if (cells.words.empty()) {
        at = std::visit(
            [&](const auto* values) {
              return fmt::format_to(at, FMT_COMPILE("{}"), values[index]);
            },
            cells.values);
      } else {
        at = std::ranges::copy(cells.words.at(std::get<1>(cells.values)[index] - 1), at).out;
      }
      *at++ = delimiter;
    }
  }
  at[-1] = '\n';
  return at;
}

} // namespace

Cells cells_of(const Column& column) {
  return std::visit([&](auto values) { return Cells{column.name, values.data(), 1, column.words}; },
                    column.values);
}

void write_rows(OutputFile& out, const std::vector<Cells>& table, std::size_t rows, char delimiter,
                int threads) {
  std::size_t longest_row = 1;
  for (const Cells& cells : table) {
    std::size_t longest = longest_number;
    for (const std::string& word : cells.words) {
      longest = std::max(longest, word.size() + 1);
    }
    longest_row += cells.components * longest;
  }
  const std::size_t rows_per_piece = divide_up(std::size_t{1} << 18, longest_row);
  const std::size_t pieces = 8 * static_cast<std::size_t>(threads);

  // In each round, one task writes the last round's text while the others format the next.
  std::vector<Array<char>> ready(pieces);
  std::vector<Array<char>> next(pieces);
  const auto write_ready = [&] {
    for (const Array<char>& text : ready) {
      out.write({text.data(), text.size()});
    }
  };
  for (std::size_t first = 0; first < rows; first += pieces * rows_per_piece) {
    parallel_for(threads, pieces + 1, [&](std::size_t task, int /*worker*/) {
      if (task == 0) {
        return write_ready();
      }
      const std::size_t begin = std::min(rows, first + (task - 1) * rows_per_piece);
      const std::size_t end = std::min(rows, begin + rows_per_piece);
      Array<char>& text = next[task - 1];
      resize_discarding(text, (end - begin) * longest_row);
      char* at = text.data();
      for (std::size_t row = begin; row < end; ++row) {
        at = format_row(at, table, row, delimiter);
      }
      text.resize(static_cast<std::size_t>(at - text.data()));
    });
    std::swap(ready, next);
  }
  write_ready();
}

std::vector<std::string> column_names(const std::vector<Cells>& table) {
  std::vector<std::string> names;
  for (const Cells& cells : table) {
    if (cells.components == 1) {
      names.push_back(cells.name);
      continue;
    }
    const std::string stem = cells.name == "position"           ? ""
                             : cells.name == "velocity"         ? "v"
                             : cells.name == "angular_velocity" ? "w"
                             : cells.name == "omega"            ? "omega"
                                                                : cells.name + "_";
    names.insert(names.end(), {stem + "x", stem + "y", stem + "z"});
  }
  return names;
}

std::string as_one_word(std::string text) {
  for (char& letter : text) {
    const bool special = std::string_view("#%!\"'").contains(letter);
    letter = special || static_cast<unsigned char>(letter) <= ' ' ? '_' : letter;
  }
  return text.empty() ? "_" : text;
}

} // namespace graintouch::io
