#include "io/row_parser.hpp"

#include <charconv>
#include <cstring>
#include <utility>

#include <fast_float/fast_float.h>

namespace graintouch::io {
namespace {

/// Every line ends in a line feed, so no loop here checks for the end of the text.
class RowParser {
public:
  RowParser(const RowRules& rules, Draft& draft, Piece& piece)
      : rules_(rules), draft_(draft), piece_(piece), end_(piece.text.data() + piece.text.size()),
        delimiter_(rules.syntax.delimiter) {
    for (const Field field : draft.columns.fields) {
      const Draft::Target target = draft.target(field);
      const bool unused = field < Field::time && target.first == nullptr;
      columns_.push_back({unused ? Field::none : field, target});
    }
  }

  void parse() {
    line_ = piece_.first_line;
    for (const char* at = piece_.text.data(); at < end_; ++line_) {
      row_begin_ = at;
      const char first = *past_padding(at);
      if (!is_digit(first) && first != '-' && is_blank_row(rest_of_line(at), delimiter_)) {
        at += rest_of_line(at).size() + 1;
      } else {
        at = parse_row(at, piece_.first_row + piece_.rows++);
      }
    }
  }

private:
  struct Column {
    Field field;
    Draft::Target target;
  };

  [[nodiscard]] std::string_view rest_of_line(const char* at) const {
    return {at,
            static_cast<const char*>(std::memchr(at, '\n', static_cast<std::size_t>(end_ - at)))};
  }

  [[nodiscard]] const char* past_padding(const char* at) const {
    while (*at == ' ' || *at == '\r' || (*at == '\t' && delimiter_ != '\t')) {
      ++at;
    }
    return at;
  }

  [[nodiscard]] bool ends_field(char letter) const {
    return letter == delimiter_ || letter == '\n' || letter == '\r';
  }

  std::string_view take_any_field(const char*& at) const {
    std::string_view rest = rest_of_line(at);
    const std::string_view field = take_field(rest, delimiter_);
    at = rest.data();
    return field;
  }

  /// The last field may run into a comment.
  std::string_view take_value(const char*& at) const {
    const char* const begin = at;
    const std::string_view field = take_any_field(at);
    const std::size_t comment = *begin == '"' ? std::string_view::npos : field.find('#', 1);
    at = comment == std::string_view::npos ? at : field.data() + comment;
    return trim(field.substr(0, comment));
  }

  [[noreturn]] void refuse_row(const std::string& cause) const {
    throw BadRow(cause, line_, rest_of_line(row_begin_));
  }

  [[noreturn]] void refuse_value(const Column& column, std::string_view text,
                                 std::string_view why) const {
    const std::string name = excerpt(draft_.columns.names[&column - columns_.data()]);
    refuse_row(text.empty() ? fmt::format("'{}' is empty; fill it in or remove the row", name)
                            : fmt::format("'{}' is '{}', but {}", name, excerpt(text), why));
  }

  [[noreturn]] void refuse_length() const {
    refuse_row(fmt::format("the row has {} fields where {} are expected. The file is cut short, or "
                           "its rows differ",
                           split(rest_of_line(row_begin_), delimiter_).size(), columns_.size()));
  }

  double parse_real(const char*& at, const Column& column) {
    const char mark = rules_.syntax.decimal_mark;
    double value = 0;
    const auto quick = fast_float::from_chars_advanced(
        at, end_, value, fast_float::parse_options(fast_float::chars_format::general, mark));
    std::string_view text(at, quick.ptr);
    if (quick.ec == std::errc() &&
        (ends_field(*quick.ptr) || (delimiter_ == ' ' && *quick.ptr == '\t'))) {
      at = quick.ptr;
    } else {
      text = take_value(at);
      const auto number = to_number(text, mark);
      if (!number && (column.field <= Field::size || !is_one_of(text, {"", "NA", "N/A", "-"}))) {
        refuse_value(column, text,
                     fmt::format("it must be a plain number with '{}' for decimals", mark));
      }
      value = number.value_or(std::numeric_limits<double>::quiet_NaN());
    }
    if (const char* why = objection(column.field, value)) {
      refuse_value(column, text, why);
    }
    if (draft_.options.slack && column.field <= Field::size) {
      piece_.digits.include(text);
    }
    return value;
  }

  template <class Whole> Whole parse_whole(const char*& at, const Column& column) const {
    Whole value = 0;
    if (const auto quick = std::from_chars(at, end_, value);
        quick.ec == std::errc() && ends_field(*quick.ptr)) {
      at = quick.ptr;
      return value;
    }
    const std::string_view text = take_value(at);
    const auto whole = to_integer(text, rules_.syntax.decimal_mark);
    if (!whole || !std::in_range<Whole>(*whole)) {
      refuse_value(column, text, "it must be a whole number, as in the first row");
    }
    return static_cast<Whole>(*whole);
  }

  void parse_field(const char*& at, const Column& column, std::size_t row) {
    if (column.field < Field::time) {
      column.target.first[row * column.target.stride] = parse_real(at, column);
    } else if (column.field == Field::none) {
      if (*at == '"') {
        take_any_field(at);
      }
      while (!ends_field(*at) && (delimiter_ != ' ' || *at != '\t')) {
        ++at;
      }
    } else if (column.field == Field::id) {
      draft_.frame.ids[row] = parse_whole<std::int64_t>(at, column);
    } else if (column.field == Field::type && rules_.types_are_words) {
      piece_.type_words.push_back(take_any_field(at));
    } else if (column.field == Field::type) {
      draft_.frame.types[row] = parse_whole<std::int32_t>(at, column);
    } else if (const char* const begin = at; parse_real(at, column) != rules_.time) {
      refuse_value(column, {begin, at},
                   "earlier rows are from another moment. Split the table into one file for each, "
                   "or list the columns with --columns to read all rows as one frame");
    }
  }

  const char* parse_row(const char* at, std::size_t row) {
    for (const Column& column : columns_) {
      at = past_padding(at);
      if (delimiter_ == ' ') {
        if (*at == '\n') {
          refuse_length();
        }
      } else if (&column != columns_.data()) {
        if (*at != delimiter_) {
          refuse_length();
        }
        at = past_padding(at + 1);
      }
      parse_field(at, column, row);
    }
    at = past_padding(at);
    if (*at != '\n' && !is_blank_row(rest_of_line(at), delimiter_)) {
      refuse_length();
    }
    return *at == '\n' ? at + 1 : at + rest_of_line(at).size() + 1;
  }

  const RowRules& rules_;
  Draft& draft_;
  Piece& piece_;
  const char* end_;
  char delimiter_;
  std::vector<Column> columns_;
  std::uint64_t line_ = 0;
  const char* row_begin_ = nullptr;
};

} // namespace

bool is_blank_row(std::string_view line, char delimiter) {
  for (const char& letter : line) {
    if (!is_space(letter) && letter != delimiter && letter != '"' && letter != '\x1a') {
      return starts_comment({&letter, line.data() + line.size()});
    }
  }
  return true;
}

void parse_piece(const RowRules& rules, Draft& draft, Piece& piece) {
  Piece own = std::move(piece); // Neighbouring pieces share cache lines.
  RowParser(rules, draft, own).parse();
  piece = std::move(own);
}

} // namespace graintouch::io
