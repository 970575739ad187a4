// CSV, TSV and space-separated tables.
#include <algorithm>

#include "io/delimited.hpp"
#include "io/formats.hpp"
#include "io/row_parser.hpp"

namespace graintouch::io {
namespace {

/// A title may hold some numbers, and a row of data some labels or a mistake.
bool looks_like_data(std::string_view line) {
  const Fields fields = split_row(line, delimiter_of(line));
  const std::size_t numbers = count_numbers(fields);
  return numbers >= 2 && 2 * numbers >= fields.size();
}

/// Splits at spaces, but keeps "x (mm)" together.
Fields split_names(std::string_view line, char delimiter) {
  Fields names;
  for (const std::string_view name : split(line, delimiter)) {
    if (delimiter == ' ' && !names.empty() && (name.starts_with('(') || name.starts_with('['))) {
      names.back() = {names.back().data(), name.data() + name.size()};
    } else {
      names.push_back(name);
    }
  }
  while (!names.empty() && names.back().empty()) {
    names.pop_back();
  }
  return names;
}

struct Header {
  std::vector<std::string> names;
  char delimiter = ' ';
  std::uint64_t line = 0;
  bool in_comment = false;
  bool names_position = false;
};

Header header_from(std::string_view line, std::uint64_t number) {
  Header header{.names = {}, .line = number, .in_comment = starts_comment(line)};
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("#%!")));
  const auto merit = [&](char delimiter) {
    const Fields names = split_names(line, delimiter);
    return std::pair(names_a_position(names), delimiter == ' ' ? 1 : names.size() > 2 ? 2 : 0);
  };
  header.delimiter = std::ranges::max(delimiters, {}, merit);
  header.names_position = merit(header.delimiter).first;
  const Fields names = split_names(line, header.delimiter);
  header.names.assign(names.begin(), names.end());
  return header;
}

/// Tells a title such as "Time 0.5 Step 100" from a row of data, by the header that follows it.
bool is_title_above_header(std::string_view line, std::string_view later) {
  const Fields fields = split_row(line, delimiter_of(line));
  if (fields.size() >= 4 && count_numbers(fields) == fields.size()) {
    return false;
  }
  for (int ahead = 0; ahead < 20; ++ahead) {
    const std::string_view next = trim(take_line(later));
    if (!is_blank_row(next, ' ') && !looks_like_data(next) && header_from(next, 0).names_position) {
      return true;
    }
  }
  return false;
}

/// Adds a row of units, as in "mm, mm, mm, um", to the names above it.
bool add_units(std::string_view line, Header& header) {
  Fields units = split(line, header.delimiter);
  for (std::string_view& unit : units) {
    unit = unit.size() > 2 && (unit[0] == '(' || unit[0] == '[') ? unit.substr(1, unit.size() - 2)
                                                                 : unit;
  }
  if (std::ranges::count_if(units, is_length_unit) < 2) {
    return false;
  }
  for (std::size_t column = 0; column < std::min(units.size(), header.names.size()); ++column) {
    header.names[column] += units[column].empty() ? "" : fmt::format(" ({})", units[column]);
  }
  return true;
}

/// Takes the lines above the first row of data, and returns the one most like a header.
Header take_preamble(Input& input, Source& source) {
  Header header;
  std::size_t titles = 0;
  for (std::string_view text = input.peek_lines(); !text.empty(); text = input.peek_lines()) {
    const std::string_view line = trim(take_line(text));
    const bool blank = line.find_first_not_of(",;|\t \"#%!-=") == std::string_view::npos;
    if (input.line_number() > max_title_lines) {
      refuse("no rows of numbers in the first {} lines, so this is not a particle file that "
             "graintouch reads",
             max_title_lines);
    }
    if (!blank) {
      const bool comment = starts_comment(line);
      const bool after_header = header.names_position && !header.in_comment;
      if (!comment && looks_like_data(line) &&
          (after_header || !is_title_above_header(line, text))) {
        break;
      }
      const bool units = header.names_position && add_units(line.substr(comment ? 1 : 0), header);
      if (!units && !comment && after_header && count_numbers(split(line, header.delimiter)) > 0) {
        break;
      }
      Header candidate = header_from(line, input.line_number() + 1);
      const auto merit = [](const Header& one) {
        return std::pair(one.names_position, !one.in_comment && one.names.size() > 2);
      };
      titles += comment || units ? 0 : 1;
      if (!units && merit(candidate) >= merit(header)) {
        header = std::move(candidate);
      }
    }
    input.take_line("");
  }
  titles -= header.line != 0 && !header.in_comment && header.names_position ? 1 : 0;
  if (titles > 0) {
    source.notes.push_back(fmt::format("passed over {} line{} of text above the rows", titles,
                                       titles == 1 ? "" : "s"));
  }
  return header;
}

/// A comma, if the geometry in these lines has commas and no points.
char decimal_mark_of(std::string_view text, char delimiter, const Columns& columns) {
  bool commas = false;
  for (int row = 0; row < 1000 && !text.empty(); ++row) {
    const std::string_view line = take_line(text);
    const Fields fields = is_blank_row(line, delimiter) ? Fields() : split_row(line, delimiter);
    for (std::size_t column = 0; column < std::min(fields.size(), columns.fields.size());
         ++column) {
      if (columns.fields[column] < Field::id && fields[column].contains('.')) {
        return '.';
      }
      commas = commas || (columns.fields[column] < Field::id && has_decimal_comma(fields[column]));
    }
  }
  return commas ? ',' : '.';
}

Columns columns_of(const Header& header, std::size_t count, Draft& draft) {
  const std::string& request = draft.options.columns;
  const bool listed = !request.empty() && !request.contains('=');
  const bool fits = header.names.size() == count;
  // Prose in a comment may mention x and y, and words above four columns may name another order.
  const bool named = header.names_position ? fits || !header.in_comment
                                           : fits && (!header.in_comment || !request.empty());
  if (!named || (listed && !fits)) {
    if (header.names_position && request.empty()) {
      throw Problem(fmt::format("this comment names x and y in {} words, but the rows have {} "
                                "fields. Give their order with --columns, as in x,y,z,radius",
                                header.names.size(), count),
                    header.line);
    }
    return choose_unnamed_columns(count, request, draft.frame.source);
  }
  try {
    return choose_columns(header.names, request);
  } catch (Problem& problem) {
    problem.line = header.line;
    throw;
  }
}

} // namespace

void read_table(Input& input, Draft* draft) {
  Header header = take_preamble(input, draft->frame.source);
  const std::string_view first_row = input.peek_filled_line();
  if (first_row.empty() && !header.names_position) {
    refuse("the file holds no grains: it has neither rows of numbers nor a header");
  }
  char delimiter = first_row.empty() ? header.delimiter : delimiter_of(first_row);
  if (header.names_position && !header.in_comment && header.delimiter != ' ' &&
      first_row.contains(header.delimiter)) {
    delimiter = header.delimiter;
  }
  // Tabs that align columns come in runs, where tabs that part cells may enclose an empty one.
  if (delimiter == '\t' && (header.delimiter != '\t' || std::ranges::count(header.names, "") > 1 ||
                            split_row(first_row, '\t').size() > header.names.size())) {
    delimiter = ' ';
    std::erase(header.names, "");
  }
  try {
    const std::size_t count = split_row(first_row, delimiter).size();
    draft->columns = columns_of(header, first_row.empty() ? header.names.size() : count, *draft);
  } catch (Problem& problem) {
    problem.line = problem.line == 0 ? input.line_number() + 1 : problem.line;
    throw;
  }
  read_all_rows(input, {delimiter, decimal_mark_of(input.peek_lines(), delimiter, draft->columns)},
                *draft);
}

} // namespace graintouch::io
