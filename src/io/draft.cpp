#include "io/draft.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/rounding.hpp"
#include "io/problem.hpp"

namespace graintouch::io {
namespace {

/// Dividing by a power of ten rounds once, where multiplying by its inverse would round twice.
double times_ten_to(double value, int power) {
  return power < 0 ? value / std::pow(10.0, -power) : value * std::pow(10.0, power);
}

void convert_geometry(Draft& draft) {
  Frame& frame = draft.frame;
  const Columns& columns = draft.columns;
  std::array<Vec3, 3> axes{};
  for (int axis = 0; axis < 3; ++axis) {
    axes[axis][axis] = times_ten_to(1, columns.powers[axis]);
  }
  axes = draft.fractional ? frame.box.cell : axes;
  const double size_to_radius = columns.size_is_diameter ? 0.5 : 1;
  const bool converts = columns.powers != std::array<int, 4>{};
  const Rounding rounding(draft.digits.significant, draft.digits.decimals);
  frame.slack.resize(draft.options.slack ? frame.size() : 0);
  const auto convert = [&](std::size_t begin, std::size_t end) {
    const double size_unit = times_ten_to(size_to_radius, columns.powers[3]);
    for (std::size_t grain = begin; grain < end; ++grain) {
      Vec3& center = frame.centers[grain];
      double& size = frame.radii[grain];
      center[2] = columns.has(Field::z) ? center[2] : 0;
      if (draft.options.slack) {
        Vec3 doubt{};
        for (int axis = 0; axis < 3; ++axis) {
          doubt = doubt +
                  rounding.uncertainty(center[axis], draft.epsilons[axis]) * magnitudes(axes[axis]);
        }
        frame.slack[grain] =
            length(doubt) + size_unit * rounding.uncertainty(size, draft.epsilons[3]);
      }
      if (draft.fractional) {
        center = frame.box.origin + center[0] * axes[0] + center[1] * axes[1] + center[2] * axes[2];
      } else if (converts) {
        center = {center[0], times_ten_to(center[1], columns.powers[1]),
                  times_ten_to(center[2], columns.powers[2])};
        size = times_ten_to(size, columns.powers[3]);
      }
      size *= size_to_radius;
    }
  };
  if (draft.options.slack || draft.fractional || converts || columns.size_is_diameter ||
      !columns.has(Field::z)) {
    parallel_ranges(draft.options.threads, frame.size(), 1U << 14, convert);
  }
  if (converts) {
    frame.source.notes.push_back("all lengths were converted to " + columns.unit);
  }
  if (!columns.has(Field::z)) {
    frame.source.notes.emplace_back("no z column, so z is 0");
  }
}

/// The rows in the order of their ids, or none if they are in that order. Refuses a repeated id.
std::vector<std::uint32_t> order_by_id(const Array<std::int64_t>& ids) {
  if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end()) {
    return {};
  }
  const auto [low, high] = std::ranges::minmax(ids);
  const auto rank = [low = low](std::int64_t id) { return std::uint64_t(id) - std::uint64_t(low); };
  std::vector<std::uint32_t> order;
  if (rank(high) / 8 < ids.size()) { // Ids are nearly always dense enough to need no sort.
    constexpr std::uint32_t vacant = ~0U;
    order.assign(rank(high) + 1, vacant);
    for (std::uint32_t row = 0; row < ids.size(); ++row) {
      if (std::exchange(order[rank(ids[row])], row) != vacant) {
        refuse_repeated_id(ids[row]);
      }
    }
    std::erase(order, vacant);
    return order;
  }
  std::vector<std::pair<std::int64_t, std::uint32_t>> sorted;
  sorted.reserve(ids.size());
  for (std::uint32_t row = 0; row < ids.size(); ++row) {
    sorted.emplace_back(ids[row], row);
  }
  std::ranges::sort(sorted);
  for (const auto& [id, row] : sorted) {
    if (!order.empty() && ids[order.back()] == id) {
      refuse_repeated_id(id);
    }
    order.push_back(row);
  }
  return order;
}

void keep_rows(const std::vector<std::uint32_t>& rows, Frame& frame) {
  each_array(frame, [&](auto& array) {
    if (!array.empty()) {
      std::remove_reference_t<decltype(array)> kept(rows.size());
      std::ranges::transform(rows, kept.begin(), [&](std::size_t row) { return array[row]; });
      array = std::move(kept);
    }
  });
}

bool is_flat(const Frame& frame, Pool& pool) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (std::size_t grain = 0; grain < frame.size() && !(low < high); ++grain) {
    low = std::min(low, frame.centers[grain][2]);
    high = std::max(high, frame.centers[grain][2]);
  }
  std::size_t grains = frame.size();
  pool.sum_each(grains);
  pool.widen(low, high);
  return grains > 1 && low == high;
}

void settle_box(const ReadOptions& options, Pool& pool, Frame& frame) {
  if (options.box) {
    frame.box.origin = options.box->origin;
    frame.box.cell = options.box->cell;
  }
  if (options.periodic) {
    frame.box.periodic = *options.periodic;
    if (frame.box.any_periodic() && !frame.has_box()) {
      throw Problem("the file has no box, so --periodic needs --box", Problem::whole_file);
    }
  } else if (frame.box.periodic[2] && is_flat(frame, pool)) {
    frame.box.periodic[2] = false;
    frame.source.notes.emplace_back("all z are equal, so z was taken as open");
  }
}

void select_types(const std::vector<std::string>& wanted, Pool& pool, Frame& frame) {
  if (frame.types.size() != frame.size()) {
    throw Problem("--types needs a type column, and there is none", Problem::whole_file);
  }
  std::vector<std::int64_t> numbers;
  for (const std::string& type : wanted) {
    const auto named = std::ranges::find(frame.type_names, type);
    if (named != frame.type_names.end()) {
      numbers.push_back(named - frame.type_names.begin() + 1);
    } else if (const auto number = to_integer(type); number && frame.type_names.empty()) {
      numbers.push_back(*number);
    }
  }
  std::vector<std::uint32_t> kept;
  for (std::uint32_t grain = 0; grain < frame.size(); ++grain) {
    if (std::ranges::contains(numbers, frame.types[grain])) {
      kept.push_back(grain);
    }
  }
  std::array counts{kept.size(), frame.size()};
  pool.sum_each(counts[0], counts[1]);
  frame.source.notes.push_back(fmt::format("kept {} of {} grains, of type {}", counts[0], counts[1],
                                           fmt::join(wanted, " or ")));
  keep_rows(kept, frame);
}

} // namespace

void refuse_repeated_id(std::int64_t id) {
  refuse("the id {} is on more than one grain of the frame that ends here. If the rows are from "
         "several moments, split them; if the column is no id, leave it out with --columns",
         id);
}

void settle_whole_frame(const ReadOptions& options, Pool& pool, Frame& frame) {
  settle_box(options, pool, frame);
  if (!options.types.empty()) {
    select_types(options.types, pool, frame);
  }
}

void Draft::thin() {
  if (options.parts == 1) {
    rows_seen = frame.size();
    return;
  }
  const std::size_t first = frame.rows.size();
  const std::size_t held = frame.size();
  std::vector<std::size_t> kept;
  for (std::size_t at = first; at < held; ++at) {
    if (keeps(rows_seen + at - first, at)) {
      kept.push_back(at);
    }
  }
  each_array(frame, [&](auto& array) {
    if (array.size() == held) {
      std::ranges::transform(kept, array.data() + first, [&](auto at) { return array[at]; });
      array.resize(first + kept.size());
    }
  });
  for (const std::size_t at : kept) {
    frame.rows.push_back(std::int64_t(rows_seen + at - first));
  }
  rows_seen += held - first;
}

Draft::Draft(Frame& frame, const ReadOptions& options) : frame(frame), options(options) {
  keeps = [&options](std::size_t row, std::size_t /*at*/) {
    constexpr std::size_t stretch = 64;
    return int(row / stretch % options.parts) == options.part;
  };
  each_array(frame, [](auto& array) { array.clear(); });
  frame.type_names.clear();
  frame.box = {};
  frame.timestep.reset();
  frame.time.reset();
  frame.source = {};
}

void Draft::resize(std::size_t rows) {
  if (rows > max_grains) {
    refuse("there are more than {} grains", max_grains);
  }
  const auto size = [&](auto& array, bool wanted) {
    if (wanted && rows > array.capacity()) {
      // Growing in long steps copies little, and pages that get no rows are never touched.
      const std::size_t room =
          std::max(rows, (rows < always_affordable / 8 ? 4 : 2) * array.size());
      require_memory(double(room * sizeof array[0]));
      array.reserve(room);
    }
    array.resize(wanted ? rows : 0);
  };
  // A flat file leaves some components out.
  const auto size_vectors = [&](Array<Vec3>& vectors, Field x) {
    const std::size_t before = vectors.size();
    size(vectors,
         columns.has(x) || columns.has(Field(index(x) + 1)) || columns.has(Field(index(x) + 2)));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const bool missing = !columns.has(Field(index(x) + axis));
      for (std::size_t row = before; missing && row < vectors.size(); ++row) {
        vectors[row][axis] = 0;
      }
    }
  };
  size(frame.centers, true);
  size(frame.radii, true);
  size(frame.ids, columns.has(Field::id));
  size(frame.types, columns.has(Field::type));
  size_vectors(frame.velocities, Field::vx);
  size_vectors(frame.angular_velocities, Field::wx);
  size(frame.densities, columns.has(Field::density));
  size(frame.masses, columns.has(Field::mass));
}

Draft::Target Draft::target(Field field) {
  const auto component = [](Array<Vec3>& vectors, std::size_t axis) {
    return vectors.empty() ? Target{} : Target{reinterpret_cast<double*>(vectors.data()) + axis, 3};
  };
  if (field <= Field::z) {
    return component(frame.centers, index(field));
  }
  if (field >= Field::vx && field <= Field::vz) {
    return component(frame.velocities, index(field) - index(Field::vx));
  }
  if (field >= Field::wx && field <= Field::wz) {
    return component(frame.angular_velocities, index(field) - index(Field::wx));
  }
  switch (field) {
  case Field::size: return {frame.radii.data(), 1};
  case Field::density: return {frame.densities.data(), 1};
  case Field::mass: return {frame.masses.data(), 1};
  default: return {};
  }
}

void Draft::note_unknown_periodicity() {
  if (!options.periodic) {
    frame.source.notes.emplace_back(
        "the format has no periodicity, so the box was taken as open; see --periodic");
  }
}

void Draft::finish() {
  frame.source.size_column = excerpt(columns.names.at(columns.column_of(Field::size)));
  frame.source.size_is_diameter = columns.size_is_diameter;
  frame.source.unit = columns.unit;
  frame.source.has_ids = columns.has(Field::id);
  thin();
  convert_geometry(*this);
  if (options.parts > 1) {
    if (!columns.has(Field::id)) {
      frame.ids = frame.rows;
    }
    return;
  }
  if (!columns.has(Field::id)) {
    frame.ids.resize(frame.size());
    std::ranges::iota(frame.ids, 0);
  } else if (const auto order = order_by_id(frame.ids); options.sort_by_id && !order.empty()) {
    keep_rows(order, frame);
  }
  Pool alone;
  settle_whole_frame(options, alone, frame);
}

} // namespace graintouch::io
