#include "dem/grains.hpp"

#include <numeric>

#include <fmt/core.h>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/query.hpp"

namespace graintouch::dem {
namespace {

/// JKR multiplies four such lengths, and the masses must stay far from the ends of the range.
constexpr double min_radius = 1e-20;
constexpr double max_radius = 1e20;

void check_frame(const Frame& frame) {
  for (const auto& [name, count] : {std::pair("ids", frame.ids.size()),
                                    {"types", frame.types.size()},
                                    {"velocities", frame.velocities.size()},
                                    {"angular velocities", frame.angular_velocities.size()}}) {
    if (count != 0 && count != frame.size()) {
      throw Error(fmt::format("there are {} radii but {} {}", frame.size(), count, name));
    }
  }
  Array<std::int64_t> ids = frame.ids;
  std::ranges::sort(ids);
  if (const auto repeat = std::ranges::adjacent_find(ids); repeat != ids.end()) {
    throw Error(fmt::format("the id {} is on more than one grain", *repeat));
  }
}

} // namespace

void Grains::make_loads() {
  if (bodies.size() > loads.capacity()) {
    loads = Array<Load>();
    loads.reserve(bodies.size() + bodies.size() / 32);
  }
  loads.resize(bodies.size(), Load{});
}

double Grains::smallest_radius() const {
  double least = max_radius;
  for (std::size_t grain = 0; grain < size(); ++grain) {
    least = smaller(least, bodies[grain].radius);
  }
  return least;
}

void Grains::pour(std::size_t from, std::size_t to) {
  std::ranges::transform(contents_of(from), contents_of(to), contents_of(to).begin(), std::plus());
  if (!drag_impulses.empty()) {
    drag_impulses[to].add(drag_impulses[from]);
  }
}

std::size_t Grains::add_part_of(std::size_t whole, double share, std::int64_t id, const Body& body,
                                const Physics& physics) {
  const std::size_t part = size();
  const auto repeat = [](auto& values, std::size_t at) {
    if (!values.empty()) {
      values.push_back(values[at]);
    }
  };
  repeat(types, rows[whole]);
  repeat(materials, whole);
  repeat(gas_velocities, whole);
  repeat(exposed_shares, whole);
  ids.push_back(id);
  rows.push_back(static_cast<std::int32_t>(part));
  bodies.push_back(body);
  drag_impulses.push_back({});
  drag_impulses[part].add(drag_impulses[whole], share);
  for (std::size_t at = 0; at < contents_width; ++at) {
    contents.push_back(share * contents_of(whole)[at]);
  }
  weigh(part, physics);
  return part;
}

void Grains::reorder(const Array<std::int32_t>& order, int threads) {
  const auto permute = [&]<class Value>(Array<Value>& values, auto width) {
    const std::size_t count = values.empty() ? 0 : order.size();
    Array<Value> moved;
    moved.reserve((count + count / 16) * width); // The blocks' copies will follow.
    moved.resize(count * width);
    parallel_ranges(threads, count, grains_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t grain = begin; grain < end; ++grain) {
        for (std::size_t at = 0; at < width; ++at) {
          moved[grain * width + at] = values[order[grain] * width + at];
        }
      }
    });
    values = std::move(moved);
  };
  const std::integral_constant<std::size_t, 1> one;
  permute(bodies, one);
  permute(materials, one);
  permute(rows, one);
  permute(gas_velocities, one);
  permute(drag_impulses, one);
  permute(exposed_shares, one);
  permute(contents, contents_width);
  if (center >= 0) {
    const auto found = std::ranges::find(order, center);
    center = found == order.end() ? -1 : static_cast<std::int32_t>(found - order.begin());
  }
}

void choose_center(Grains& grains, const Physics& physics, std::optional<std::int64_t> id) {
  const auto rank = [&](std::int32_t grain) {
    return std::pair(grains.bodies[grain].radius, ~grains.id(grain));
  };
  for (std::int32_t grain = 0; grain < std::ssize(grains); ++grain) {
    if (id ? grains.id(grain) == id : grains.center < 0 || rank(grain) > rank(grains.center)) {
      grains.center = grain;
    }
  }
  if (grains.center >= 0 && physics.model.attraction->pinned) {
    grains.weigh(grains.center, physics);
    grains.bodies[grains.center].velocity = grains.bodies[grains.center].spin = {};
  }
}

double median_of(Radii radii) {
  std::vector<double> sample;
  for (std::size_t grain = 0; grain < radii.size(); grain += radii.size() / 1000 + 1) {
    sample.push_back(radii[grain]);
  }
  std::ranges::sort(sample);
  return sample.empty() ? 1 : sample[sample.size() / 2];
}

Grains grains_of(const Frame& frame, const Physics& physics) {
  search::Query(frame.centers, frame.radii, physics.lattice.box(), 0, 1)
      .check_grains(0, frame.size());
  check_frame(frame);
  require_room(frame.size(), bytes_per_grain, "grains");
  Grains grains;
  grains.rows.resize(frame.size());
  std::ranges::iota(grains.rows, 0);
  grains.ids = frame.ids;
  if (frame.ids.empty()) {
    grains.ids.assign(grains.rows.begin(), grains.rows.end());
  }
  grains.types = frame.types;
  grains.type_names = frame.type_names;
  grains.materials = physics.materials_of(frame, grains.ids);
  grains.drag_impulses.assign(physics.model.gas ? frame.size() : 0, Impulse{});
  grains.contents_width = physics.evolves() ? physics.gas() + 1 : 0;
  grains.contents.assign(frame.size() * grains.contents_width, 0);
  grains.bodies.resize(frame.size());
  for (std::size_t grain = 0; grain < frame.size(); ++grain) {
    const auto or_zero = [&](const Array<Vec3>& all) { return all.empty() ? Vec3{} : all[grain]; };
    const Body& body = grains.bodies[grain] = {
        frame.centers[grain], 0, or_zero(frame.velocities), 0, or_zero(frame.angular_velocities),
        frame.radii[grain]};
    if (body.radius < min_radius || body.radius > max_radius) {
      throw Error(fmt::format("grain {} has a radius of {}; the solver takes {} to {} m",
                              grains.id(grain), body.radius, min_radius, max_radius));
    }
    if (!is_finite(body.velocity) || !is_finite(body.spin)) {
      throw Error(fmt::format("grain {} has a velocity or an angular velocity that is missing or "
                              "not finite",
                              grains.id(grain)));
    }
    if (const std::size_t material = grains.materials[grain]; physics.evolves()) {
      grains.contents_of(grain)[material] =
          sphere_volume(body.radius) * physics.model.materials[material].density;
    }
    grains.weigh(grain, physics);
  }
  return grains;
}

} // namespace graintouch::dem
