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
constexpr std::size_t bytes_per_grain = 600;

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

void Grains::weigh(const Physics& physics) {
  for (std::size_t grain = 0; grain < size(); ++grain) {
    Body& body = bodies[grain];
    const Material& material = physics.model.materials[materials[grain]];
    body.mobility = material.fixed ? 0 : 1 / (material.density * sphere_volume(body.radius));
    body.reach = body.radius + physics.longest_neck(body.radius) / 2;
  }
}

void Grains::reorder(const Array<std::int32_t>& order, int threads) {
  const auto permute = [&]<class Value>(Array<Value>& values) {
    Array<Value> moved;
    moved.reserve(values.size() + values.size() / 16); // The blocks' copies will follow.
    moved.resize(std::min(values.size(), order.size()));
    parallel_ranges(threads, moved.size(), 1U << 13, [&](std::size_t begin, std::size_t end) {
      for (std::size_t grain = begin; grain < end; ++grain) {
        moved[grain] = values[order[grain]];
      }
    });
    values = std::move(moved);
  };
  permute(bodies);
  permute(materials);
  permute(rows);
  permute(gas_velocities);
  permute(drag_impulses);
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
  std::iota(grains.rows.begin(), grains.rows.end(), 0);
  grains.ids = frame.ids;
  if (frame.ids.empty()) {
    grains.ids.assign(grains.rows.begin(), grains.rows.end());
  }
  grains.types = frame.types;
  grains.type_names = frame.type_names;
  grains.materials = physics.materials_of(frame, grains.ids);
  grains.drag_impulses.assign(physics.model.gas ? frame.size() : 0, Vec3{});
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
  }
  grains.weigh(physics);
  return grains;
}

} // namespace graintouch::dem
