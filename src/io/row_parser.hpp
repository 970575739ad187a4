#pragma once

#include "io/rows.hpp"

namespace graintouch::io {

/// Some whole lines, and what became of them.
struct Piece {
  std::string_view text;
  std::size_t lines = 0;
  std::uint64_t first_line = 0;
  std::size_t first_row = 0;

  std::size_t rows = 0;
  Digits digits;
  /// One for each row, if the types are words.
  std::vector<std::string_view> type_words;
};

/// A row that cannot be read.
struct BadRow : Problem {
  BadRow(const std::string& cause, std::uint64_t line, std::string_view text)
      : Problem(cause, line), text(text) {}
  std::string text;
};

struct RowRules {
  RowSyntax syntax;
  bool types_are_words = false;
  /// What a time column must hold in every row.
  double time = 0;
};

/// Whether a line holds only spaces and delimiters, or is a comment.
bool is_blank_row(std::string_view line, char delimiter);

/// Parses the piece's rows into the draft from `first_row` on, where there is room for them.
void parse_piece(const RowRules& rules, Draft& draft, Piece& piece);

} // namespace graintouch::io
