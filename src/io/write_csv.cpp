#include "io/cells.hpp"
#include "io/problem.hpp"

namespace graintouch::io {
namespace {

/// An apostrophe keeps a spreadsheet from running the text as a formula.
std::string as_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell + '"';
}

} // namespace

void write_csv(OutputFile& out, std::vector<Cells> table, std::size_t rows, int threads,
               bool header) {
  for (Cells& cells : table) {
    std::ranges::transform(cells.words, cells.words.begin(), as_cell);
  }
  if (header) {
    out.write(fmt::format("{}\n", fmt::join(column_names(table), ",")));
  }
  write_rows(out, table, rows, ',', threads);
}

} // namespace graintouch::io
