// The rows of every text format, read on all threads.
#pragma once

#include <functional>

#include "io/draft.hpp"
#include "io/input.hpp"

namespace graintouch::io {

struct RowSyntax {
  /// ' ' stands for any run of spaces and tabs.
  char delimiter = ' ';
  char decimal_mark = '.';
};

/// Tells the line that follows a frame's rows.
using EndsRows = std::function<bool(std::string_view line)>;

/// Fills the draft from the rows up to the end of the input. Blank rows and comments are passed.
void read_all_rows(Input& input, RowSyntax syntax, Draft& draft);

/// Reads `count` rows into the draft, or only passes them if it is null. Refuses the input unless
/// it then ends, or goes on with a line that `ends_rows`.
void read_counted_rows(Input& input, std::size_t count, const EndsRows& ends_rows, Draft* draft);

} // namespace graintouch::io
