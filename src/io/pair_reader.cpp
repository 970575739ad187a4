#include <algorithm>

#include "graintouch/pair_list.hpp"
#include "io/formats.hpp"
#include "io/pair_columns.hpp"
#include "io/row_parser.hpp"
#include "io/series.hpp"

namespace graintouch {
namespace io {
namespace {

/// What stands above a list's rows.
struct Head {
  std::optional<std::int64_t> timestep;
  /// A dump declares its rows. A table's run to the end.
  std::optional<std::int64_t> rows;
  std::vector<std::string> names;
  char delimiter = ' ';
};

Head take_dump_head(Input& input) {
  const DumpHead dump = take_lammps_dump_head(input, "ENTRIES");
  return {dump.frame.timestep, dump.count, dump.names};
}

Head take_table_head(Input& input) {
  Head head;
  std::vector<std::string> titles;
  std::size_t texts = 0;
  for (std::string_view text = input.peek_lines(); !text.empty(); text = input.peek_lines()) {
    const std::string_view line = trim(take_line(text));
    head.delimiter = delimiter_of(line);
    if (count_numbers(split_row(line, head.delimiter)) < 2 && line.contains(',') &&
        !line.contains(';')) {
      head.delimiter = ','; // A row that lacks an id can pass for a number with a decimal comma.
    }
    const Fields fields = split_row(line, head.delimiter);
    const std::size_t numbers = count_numbers(fields);
    const auto fits = [&](const std::string& title) {
      return split_row(title, head.delimiter).size() == fields.size();
    };
    const auto header = std::find_if(titles.rbegin(), titles.rend(), fits);
    // Below a header, a row with a bad id is still a row. pandas heads unnamed columns ",0,1".
    const bool headed = header != titles.rend();
    if (!is_blank_row(line, head.delimiter) && fields.size() > 1 && numbers > 0 &&
        !line.starts_with(",0,1") &&
        (headed || 2 * numbers > fields.size() || to_number(fields[0]) || fields[0].empty() ||
         fields[0][0] == '#')) {
      for (const std::string_view name : headed ? split_row(*header, head.delimiter) : Fields()) {
        head.names.emplace_back(name);
      }
      return head;
    }
    if (input.line_number() >= max_title_lines) {
      break;
    }
    if (const std::size_t start = line.find_first_not_of("#%! "); start != std::string_view::npos) {
      titles.emplace_back(line.substr(start));
      texts += start == 0 ? 1 : 0;
    }
    input.take_line("");
  }
  if (texts > 2 || !input.peek_filled_line().empty()) {
    refuse(
        "no row up to here holds ids, of which a pair needs two, so this is not a list of pairs");
  }
  return head;
}

/// Calls `visit` on each row up to the next head, until it returns false. It consumes nothing.
template <class Visit> void peek_rows(Input& input, char delimiter, const Visit& visit) {
  for (std::string_view text = input.peek_lines(); !text.empty();) {
    const std::string_view line = take_line(text);
    if (line.starts_with("ITEM:") || (!is_blank_row(line, delimiter) && !visit(line))) {
      return;
    }
  }
}

std::int64_t id_from(std::string_view text) {
  const auto id = to_integer(text);
  if (!id) {
    refuse("an id must be a whole number, but is '{}'", excerpt(text));
  }
  constexpr std::size_t six_digits = std::string_view("1.23456").size();
  if (*id >= 1'000'000 && text.find_first_of("eE") <= six_digits) {
    refuse("the id {} is rounded to six digits. In LAMMPS, add: dump_modify ID format float %.0f",
           text);
  }
  return *id;
}

/// Turns one list's rows into pairs.
class RowReader {
public:
  RowReader(Input& input, const Head& head, std::string_view request, PairList& list)
      : head_(head), list_(list),
        moment_column_(std::ranges::find_if(head.names, names_a_moment) - head.names.begin()) {
    std::vector<Fields> rows;
    peek_rows(input, head.delimiter, [&](std::string_view line) {
      rows.push_back(split_row(line, head.delimiter));
      return rows.size() < 1000;
    });
    if (rows.empty()) {
      return;
    }
    try {
      columns_ = choose_pair_columns(head.names, rows, request);
    } catch (Problem& problem) {
      problem.line = input.line_number() + 1;
      throw;
    }
    const auto name = [&](std::size_t column) {
      return column < head.names.size() ? fmt::format("'{}'", excerpt(head.names[column]))
                                        : std::to_string(column + 1);
    };
    list.columns = fmt::format("{} and {}", name(columns_[0]), name(columns_[1]));
  }

  void add(std::string_view line, std::uint64_t number) {
    const bool timed = moment_column_ < head_.names.size();
    const std::size_t last = std::max({columns_[0], columns_[1], timed ? moment_column_ : 0});
    IdPair pair{};
    for (std::size_t column = 0; column <= last; ++column) {
      const std::string_view whole = take_field(line, head_.delimiter);
      const std::string_view field = trim(whole.substr(0, whole.find('#', 1)));
      line.remove_prefix(line.empty() ? 0 : 1);
      if (column == columns_[0] || column == columns_[1]) {
        pair[column == columns_[0] ? 0 : 1] = id_from(field);
      } else if (timed && column == moment_column_) {
        check_moment(field);
      }
    }
    if (list_.pairs.size() == list_.pairs.capacity()) {
      require_memory(2.0 * double(list_.pairs.size()) * (sizeof pair + sizeof number));
    }
    list_.pairs.push_back(pair);
    list_.lines.push_back(number);
  }

private:
  void check_moment(std::string_view field) {
    if (list_.pairs.empty()) {
      moment_ = field;
    } else if (field != moment_) {
      refuse(
          "earlier rows are from another moment. Split the table into one file for each, and put "
          "* in the name for their numbers");
    }
  }

  const Head& head_;
  PairList& list_;
  std::array<std::size_t, 2> columns_{0, 1};
  std::size_t moment_column_;
  std::string moment_;
};

/// Reads a list's rows, or only passes them if `list` is null.
void take_rows(Input& input, const Head& head, std::string_view request, PairList* list) {
  std::optional<RowReader> reader;
  if (list != nullptr) {
    reader.emplace(input, head, request, *list);
  }
  std::int64_t rows = 0;
  for (std::string_view text = input.peek_lines(); !text.empty();
       text = text.empty() ? input.peek_lines() : text) {
    const std::string_view line = take_line(text);
    if (head.rows && line.starts_with("ITEM:")) {
      break;
    }
    input.consume(line.size() + 1, 1);
    if (!is_blank_row(line, head.delimiter)) {
      ++rows;
      if (reader) {
        reader->add(line, input.line_number());
      }
    }
  }
  if (head.rows && rows != *head.rows) {
    refuse("the list declares {} entries but holds {}. It is cut short or damaged", *head.rows,
           rows);
  }
}

} // namespace
} // namespace io

struct PairReader::State {
  std::vector<std::filesystem::path> files;
  std::string request;
  std::size_t next_file = 0;
  std::string name{};
  std::optional<io::Input> input{};
  bool is_dump = false;
  /// Of the list whose rows come next, and how many lists came before it.
  std::optional<io::Head> head{};
  std::size_t number = 0;

  /// Returns false after the last list.
  bool reach_list() {
    if (head) {
      return true;
    }
    if (!input || input->peek_filled_line().empty()) {
      if (next_file == files.size()) {
        return false;
      }
      name = io::name_of_input(files[next_file]);
      input.emplace(files[next_file++]);
      input->read_as_text();
      is_dump = io::is_lammps_dump(input->peek_lines());
    }
    head = is_dump ? io::take_dump_head(*input) : io::take_table_head(*input);
    return true;
  }

  std::optional<PairList> take_list(bool wanted) {
    std::optional<PairList> list = wanted ? std::optional(PairList{{}, name}) : std::nullopt;
    io::take_rows(*input, *head, request, wanted ? &*list : nullptr);
    head.reset();
    ++number;
    return list;
  }

  std::optional<PairList> list_for(const Frame& frame) {
    while (reach_list()) {
      const bool timed = head->timestep && frame.timestep;
      const auto order =
          timed ? *head->timestep <=> *frame.timestep : number <=> frame.source.frame;
      if (std::is_gt(order)) {
        break;
      }
      const bool may_be_single = !timed && number == 0;
      auto list = take_list(std::is_eq(order) || may_be_single);
      if (may_be_single && !reach_list()) {
        return list;
      }
      if (may_be_single && head->timestep) {
        io::refuse("this is a second timestep, and the grains have none to choose a list by");
      }
      if (std::is_eq(order)) {
        return list;
      }
    }
    return std::nullopt;
  }
};

PairReader::PairReader(const std::filesystem::path& file, std::string columns)
    : state_(new State{io::list_series({file}), std::move(columns)}) {}
PairReader::PairReader(PairReader&&) noexcept = default;
PairReader& PairReader::operator=(PairReader&&) noexcept = default;
PairReader::~PairReader() = default;

std::optional<PairList> PairReader::list_for(const Frame& frame) {
  return io::located(state_->name, state_->input, [&] { return state_->list_for(frame); });
}

const std::vector<std::filesystem::path>& PairReader::files() const { return state_->files; }

} // namespace graintouch
