#include <algorithm>

#include "io/cells.hpp"
#include "io/problem.hpp"

namespace graintouch::io {
namespace {

std::string box_item(const Box& box) {
  const auto& [a, b, c] = box.cell;
  const auto [x, y, z] = box.origin;
  const auto flag = [&](int axis) { return box.periodic[axis] ? "pp" : "ff"; };
  const std::string flags = fmt::format("{} {} {}", flag(0), flag(1), flag(2));
  if (a[1] != 0 || a[2] != 0 || b[2] != 0 || a[0] < 0 || b[1] < 0 || c[2] < 0) {
    return fmt::format("ITEM: BOX BOUNDS abc origin {}\n{} {}\n{} {}\n{} {}\n", flags,
                       fmt::join(a, " "), x, fmt::join(b, " "), y, fmt::join(c, " "), z);
  }
  if (b[0] == 0 && c[0] == 0 && c[1] == 0) {
    return fmt::format("ITEM: BOX BOUNDS {}\n{} {}\n{} {}\n{} {}\n", flags, x, x + a[0], y,
                       y + b[1], z, z + c[2]);
  }
  const auto [left, right] = std::minmax({0.0, b[0], c[0], b[0] + c[0]});
  return fmt::format("ITEM: BOX BOUNDS xy xz yz {}\n{} {} {}\n{} {} {}\n{} {} {}\n", flags,
                     x + left, x + a[0] + right, b[0], y + std::min(0.0, c[1]),
                     y + b[1] + std::max(0.0, c[1]), c[0], z, z + c[2], c[1]);
}

} // namespace

WholeFrame whole_of(const Frame& frame, Pool& pool) {
  WholeFrame whole{frame.size()};
  pool.sum_each(whole.grains);
  for (int axis = 0; axis < 3 && whole.grains > 0 && !frame.has_box(); ++axis) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::size_t grain = 0; grain < std::min(frame.size(), frame.centers.size()); ++grain) {
      low = std::min(low, frame.centers[grain][axis] - frame.radii[grain]);
      high = std::max(high, frame.centers[grain][axis] + frame.radii[grain]);
    }
    pool.widen(low, high);
    whole.low[axis] = low;
    whole.high[axis] = high;
  }
  return whole;
}

void write_lammps_dump(OutputFile& out, const Frame& frame, const WholeFrame& whole,
                       std::vector<Cells> table, int threads) {
  for (Cells& cells : table) {
    std::ranges::transform(cells.words, cells.words.begin(), as_one_word);
    cells.name = cells.name == "angular_velocity" ? "omega" : cells.name;
  }
  if (whole.written == 0) {
    out.write(fmt::format(
        "{}ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\n{}ITEM: ATOMS {}\n",
        frame.time ? fmt::format("ITEM: TIME\n{}\n", *frame.time) : "",
        frame.timestep.value_or(frame.source.frame), whole.grains,
        box_item(frame.has_box() ? frame.box : Box::orthogonal(whole.low, whole.high, {})),
        fmt::join(column_names(table), " ")));
  }
  write_rows(out, table, frame.size(), ' ', threads);
}

} // namespace graintouch::io
