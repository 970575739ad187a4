#include "io/cells.hpp"
#include "io/problem.hpp"

namespace graintouch::io {

void write_xyz(OutputFile& out, const Frame& frame, const WholeFrame& whole,
               std::vector<Cells> table, int threads) {
  std::vector<std::string> properties;
  for (Cells& cells : table) {
    std::ranges::transform(cells.words, cells.words.begin(), as_one_word);
    const std::string name = !cells.words.empty()       ? "species"
                             : cells.name == "position" ? "pos"
                             : cells.name == "velocity" ? "velo"
                                                        : cells.name;
    const char kind = !cells.words.empty() ? 'S' : cells.values.index() == 0 ? 'R' : 'I';
    properties.push_back(fmt::format("{}:{}:{}", name, kind, cells.components));
  }
  std::string settings = fmt::format("Properties={}", fmt::join(properties, ":"));
  if (const Box& box = frame.box; frame.has_box()) {
    const auto flag = [&](int axis) { return box.periodic[axis] ? 'T' : 'F'; };
    settings += fmt::format(R"( Lattice="{} {} {}" Origin="{}" pbc="{} {} {}")",
                            fmt::join(box.cell[0], " "), fmt::join(box.cell[1], " "),
                            fmt::join(box.cell[2], " "), fmt::join(box.origin, " "), flag(0),
                            flag(1), flag(2));
  }
  settings += frame.time ? fmt::format(" Time={}", *frame.time) : "";
  settings += frame.timestep ? fmt::format(" Timestep={}", *frame.timestep) : "";
  if (whole.written == 0) {
    out.write(fmt::format("{}\n{}\n", whole.grains, settings));
  }
  write_rows(out, table, frame.size(), ' ', threads);
}

} // namespace graintouch::io
