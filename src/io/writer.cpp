#include <algorithm>
#include <utility>

#include "core/lattice.hpp"
#include "core/parallel.hpp"
#include "io/cells.hpp"
#include "io/problem.hpp"
#include "io/text.hpp"

namespace graintouch {
namespace {

using io::Cells;

enum class Format : std::uint8_t { csv, dump, xyz, vtp, html };

Format format_of(const std::filesystem::path& file) {
  const std::string ending =
      io::lowercase((file.extension() == ".gz" ? file.stem() : file).extension().string());
  if (io::is_one_of(ending, {".csv", ".txt", ""})) {
    return Format::csv;
  }
  if (io::is_one_of(ending, {".dump", ".lammpstrj"})) {
    return Format::dump;
  }
  if (io::is_one_of(ending, {".xyz", ".extxyz"})) {
    return Format::xyz;
  }
  if (ending == ".vtp") {
    return Format::vtp;
  }
  if (io::is_one_of(ending, {".html", ".htm"})) {
    return Format::html;
  }
  throw Error(fmt::format("{}: the name must end in .csv, .dump, .xyz or .vtp", file.string()));
}

void add_columns(const Table& columns, std::size_t rows, std::vector<Cells>& table) {
  for (const Column& column : columns) {
    const bool plain = std::ranges::all_of(io::lowercase(column.name), [](char letter) {
      return io::is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z');
    });
    if (!plain || column.name.empty() || column.size() != rows) {
      throw Error(fmt::format("the column '{}' needs {} values, and a name of letters, digits and "
                              "underscores",
                              io::excerpt(column.name), rows));
    }
    if (std::ranges::contains(io::column_names(table), column.name)) {
      throw Error(fmt::format("two columns are named '{}'", column.name));
    }
    table.push_back(io::cells_of(column));
  }
}

std::vector<Cells> grain_table(const Frame& frame, const Table& results) {
  std::vector<Cells> table;
  const auto add = [&](Cells cells, std::size_t count, bool optional = true) {
    if (count == frame.size() && (count > 0 || !optional)) {
      table.push_back(std::move(cells));
    } else if (count > 0 || !optional) {
      throw Error(fmt::format("the frame has {} radii but {} values of {}", frame.size(), count,
                              cells.name));
    }
  };
  add({"id", frame.ids.data()}, frame.ids.size());
  const auto named = [&](std::int32_t type) {
    return type >= 1 && type <= std::ssize(frame.type_names);
  };
  if (!frame.type_names.empty() && !std::ranges::all_of(frame.types, named)) {
    throw Error(fmt::format("with {0} type names, the types must be from 1 to {0}",
                            frame.type_names.size()));
  }
  add({"type", frame.types.data(), 1, frame.type_names}, frame.types.size());
  add(io::cells_of("position", frame.centers), frame.centers.size(), false);
  add({"radius", frame.radii.data()}, frame.size(), false);
  add(io::cells_of("velocity", frame.velocities), frame.velocities.size());
  add(io::cells_of("angular_velocity", frame.angular_velocities), frame.angular_velocities.size());
  add({"density", frame.densities.data()}, frame.densities.size());
  add({"mass", frame.masses.data()}, frame.masses.size());
  add_columns(results, frame.size(), table);
  return table;
}

} // namespace

struct Writer::State {
  State(const std::filesystem::path& file, int threads)
      : name(file), format(format_of(file)), threads(resolve_threads(threads)), out(file) {}

  std::string name;
  Format format;
  int threads;
  io::OutputFile out;
  bool used = false;
  std::vector<std::string> table_header;

  void start_frame() {
    if (std::exchange(used, true) && (format == Format::csv || format == Format::vtp)) {
      throw Error(fmt::format("{}: this format holds one frame. Put * in the name for the frame's "
                              "number, or write grains as .dump or .xyz",
                              name));
    }
  }
};

Writer::Writer(const std::filesystem::path& file, int threads)
    : state_(std::make_unique<State>(file, threads)) {}
Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;
Writer::~Writer() = default;

void Writer::add_grains(const Frame& frame, const Table& results) {
  Pool alone;
  WholeFrame whole =
      state_->format == Format::dump ? io::whole_of(frame, alone) : WholeFrame{frame.size()};
  add_grains(frame, results, whole);
}

void Writer::add_grains(const Frame& batch, const Table& results, WholeFrame& whole) {
  State& state = *state_;
  const WholeFrame before = whole;
  if (std::exchange(whole.written, whole.written + batch.size()) == 0) {
    state.start_frame();
  }
  std::vector<Cells> table = grain_table(batch, results);
  switch (state.format) {
  case Format::csv:
    return io::write_csv(state.out, table, batch.size(), state.threads, before.written == 0);
  case Format::dump: return io::write_lammps_dump(state.out, batch, before, table, state.threads);
  case Format::xyz: return io::write_xyz(state.out, batch, before, table, state.threads);
  case Format::vtp:
    if (batch.size() != whole.grains) {
      throw Error(
          fmt::format("{}: a .vtp file cannot be written in parts; use .dump or .xyz", state.name));
    }
    std::erase_if(table, [](const Cells& cells) { return cells.name == "position"; });
    return io::write_vtp(state.out, batch.centers, false, table);
  case Format::html:
    throw Error(fmt::format("{}: grains are written as .csv, .dump, .xyz or .vtp", state.name));
  }
}

void Writer::add_contacts(const Frame& frame, const Contacts& contacts) {
  State& state = *state_;
  const std::size_t rows = contacts.pairs.size();
  const bool periodic = frame.box.any_periodic();
  if (state.format != Format::csv && state.format != Format::vtp) {
    throw Error(fmt::format("{}: contacts are written as .csv or .vtp", state.name));
  }
  if (contacts.overlaps.size() != rows || (periodic && contacts.shifts.size() != rows)) {
    throw Error("writing contacts needs their overlaps, and in a periodic box their shifts");
  }
  state.start_frame();
  const bool lines = state.format == Format::vtp;
  const Lattice lattice(frame.box);
  std::array ends{Array<std::int64_t>(rows), Array<std::int64_t>(rows)};
  Array<Vec3> points(lines ? 2 * rows : 0);
  parallel_ranges(state.threads, rows, 1U << 14, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const auto [i, j] = contacts.pairs[row];
      ends[0][row] = frame.ids.empty() ? i : frame.ids.at(i);
      ends[1][row] = frame.ids.empty() ? j : frame.ids.at(j);
      if (lines) {
        points[2 * row] = frame.centers.at(i);
        points[2 * row + 1] =
            frame.centers.at(j) + (periodic ? lattice.offset(contacts.shifts[row]) : Vec3{});
      }
    }
  });
  std::vector<Cells> table{
      {"i", ends[0].data()}, {"j", ends[1].data()}, {"overlap", contacts.overlaps.data()}};
  if (periodic) {
    table.push_back({"shift", reinterpret_cast<const std::int32_t*>(contacts.shifts.data()), 3});
  }
  if (lines) {
    io::write_vtp(state.out, points, true, table);
  } else {
    io::write_csv(state.out, table, rows, state.threads);
  }
}

void Writer::add_table(const Table& table) {
  State& state = *state_;
  if (state.format != Format::csv || table.empty()) {
    throw Error(fmt::format("{}: a table is written as .csv, and needs a column", state.name));
  }
  std::vector<Cells> cells;
  add_columns(table, table[0].size(), cells);
  const bool continued = state.table_header == io::column_names(cells);
  if (!continued) {
    state.start_frame();
    state.table_header = io::column_names(cells);
  }
  io::write_csv(state.out, cells, table[0].size(), state.threads, !continued);
}

void Writer::add_page(std::string_view html) {
  if (state_->format != Format::html || std::exchange(state_->used, true)) {
    throw Error(fmt::format("{}: a report is written as .html, one to a file", state_->name));
  }
  state_->out.write(html);
}

void Writer::commit() { state_->out.commit(); }

void write(const std::filesystem::path& file, const Frame& frame, const Table& results,
           int threads) {
  Writer writer(file, threads);
  writer.add_grains(frame, results);
  writer.commit();
}

} // namespace graintouch
