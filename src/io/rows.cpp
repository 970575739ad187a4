#include "io/rows.hpp"

#include <map>

#include "core/parallel.hpp"
#include "io/row_parser.hpp"

namespace graintouch::io {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 15;
/// Bounds the room that a run of blank lines takes.
constexpr std::size_t max_lines_at_once = std::size_t{1} << 18;

/// Byte-wide sums let the compiler count a whole vector at a time.
std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(text.size(), 240))) {
    std::uint8_t some = 0;
    for (const char letter : text.substr(0, 240)) {
      some += letter == '\n' ? 1 : 0;
    }
    lines += some;
  }
  return lines;
}

/// Takes up to `most` buffered lines from the input.
std::vector<Piece> take_pieces(Input& input, std::size_t most, std::size_t first_row) {
  std::vector<Piece> pieces;
  for (std::string_view text = input.peek_lines(); !text.empty() && most > 0;) {
    Piece& piece = pieces.emplace_back();
    piece.text = text.substr(0, text.find('\n', std::min(piece_bytes, text.size() - 1)) + 1);
    piece.lines = count_lines(piece.text);
    if (piece.lines > most) {
      std::string_view beyond = piece.text;
      for (piece.lines = 0; piece.lines < most; ++piece.lines) {
        take_line(beyond);
      }
      piece.text.remove_suffix(beyond.size());
    }
    piece.first_line = input.line_number() + 1;
    piece.first_row = first_row;
    first_row += piece.lines;
    most -= piece.lines;
    text.remove_prefix(piece.text.size());
    input.consume(piece.text.size(), piece.lines);
  }
  return pieces;
}

/// Settles from the first row what the columns' names leave open.
RowRules rules_from(std::string_view first_row, RowSyntax syntax, Draft& draft) {
  const auto fields = split(first_row.substr(0, first_row.find('#', 1)), syntax.delimiter);
  const auto value = [&](Field field) {
    const std::size_t column = draft.columns.column_of(field);
    return column < fields.size() ? fields[column] : "";
  };
  const auto drop = [&](Field field) {
    std::ranges::replace(draft.columns.fields, field, Field::none);
  };
  if (!value(Field::id).empty() && !to_number(value(Field::id), syntax.decimal_mark)) {
    drop(Field::id);
    draft.frame.source.notes.emplace_back("the ids are not numbers, so rows are numbered from 0");
  }
  const auto time = to_number(value(Field::time), syntax.decimal_mark);
  if (!time) {
    drop(Field::time);
  }
  return {syntax, !to_integer(value(Field::type), syntax.decimal_mark), time.value_or(0)};
}

void read_rows(Input& input, RowSyntax syntax, std::size_t most, Draft& draft) {
  Frame& frame = draft.frame;
  const RowRules rules = rules_from(most == 0 ? "" : input.peek_filled_line(), syntax, draft);
  std::map<std::string, std::int32_t, std::less<>> type_numbers;
  for (std::size_t rows = 0; draft.rows_seen < most && !input.peek_lines().empty();
       rows = frame.size()) {
    std::vector<Piece> pieces =
        take_pieces(input, std::min(most - draft.rows_seen, max_lines_at_once), rows);
    draft.resize(pieces.back().first_row + pieces.back().lines);
    parallel_for(draft.options.threads, pieces.size(), [&](std::size_t piece, int /*worker*/) {
      parse_piece(rules, draft, pieces[piece]);
    });
    for (const Piece& piece : pieces) {
      each_array(frame, [&](auto& array) { // Closes the holes that blank lines left.
        if (array.size() == frame.size() && piece.first_row != rows) {
          std::copy(array.data() + piece.first_row, array.data() + piece.first_row + piece.rows,
                    array.data() + rows);
        }
      });
      for (std::size_t row = 0; row < piece.type_words.size(); ++row) {
        auto known = type_numbers.find(piece.type_words[row]);
        if (known == type_numbers.end()) {
          frame.type_names.emplace_back(piece.type_words[row]);
          known = type_numbers.emplace(piece.type_words[row], frame.type_names.size()).first;
        }
        frame.types[rows + row] = known->second;
      }
      draft.digits.include(piece.digits);
      rows += piece.rows;
    }
    draft.resize(rows);
    draft.thin();
  }
}

/// Passes up to `most` rows, and stops at a line that `ends_rows`, if that is given.
std::size_t pass_rows(Input& input, std::size_t most, const EndsRows& ends_rows) {
  std::size_t rows = 0;
  for (std::string_view text = input.peek_lines(); rows < most && !text.empty();) {
    const std::string_view line = take_line(text);
    if (!is_blank_row(line, ' ')) {
      if (ends_rows && ends_rows(trim(line))) {
        break;
      }
      ++rows;
    }
    input.consume(line.size() + 1, 1);
    text = text.empty() ? input.peek_lines() : text;
  }
  return rows;
}

} // namespace

void read_all_rows(Input& input, RowSyntax syntax, Draft& draft) {
  read_rows(input, syntax, std::numeric_limits<std::size_t>::max(), draft);
}

void read_counted_rows(Input& input, std::size_t count, const EndsRows& ends_rows, Draft* draft) {
  const std::uint64_t header_line = input.line_number();
  const auto miscounted = [&](std::size_t rows, std::uint64_t line) {
    return Problem(fmt::format("the frame declares {} grains but holds {} rows from line {}. It is "
                               "cut short or damaged; mend it, or pick another with --frame",
                               count, rows, header_line + 1),
                   line);
  };
  std::size_t rows = 0;
  try {
    if (draft == nullptr) {
      rows = pass_rows(input, count, nullptr);
    } else {
      read_rows(input, {}, count, *draft);
      rows = draft->rows_seen;
    }
  } catch (const BadRow& bad) {
    if (ends_rows(trim(bad.text))) {
      throw miscounted(bad.line - header_line - 1, bad.line);
    }
    throw;
  }
  const std::uint64_t last_line = input.line_number();
  rows += pass_rows(input, std::numeric_limits<std::size_t>::max(), ends_rows);
  if (rows != count) {
    throw miscounted(rows, last_line + (rows > count ? 1 : 0));
  }
}

} // namespace graintouch::io
