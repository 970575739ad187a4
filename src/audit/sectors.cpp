#include "audit/sectors.hpp"

namespace graintouch::audits {
namespace {

/// So that 3 sectors of 0.009 reach 0.027.
constexpr double tolerance = 1e-12;

Vec3 unit_along(int axis) {
  Vec3 unit{};
  unit[axis] = 1;
  return unit;
}

Vec3 at_right_angles(Vec3 vector, const std::vector<Vec3>& units) {
  for (const Vec3& unit : units) {
    vector = vector - dot(vector, unit) * unit;
  }
  return vector;
}

Vec3 normalized(const Vec3& v) { return {v[0] / length(v), v[1] / length(v), v[2] / length(v)}; }

} // namespace

Sectors::Sectors(const Lattice& lattice, double cell_size)
    : lattice_(lattice), cell_size_(cell_size) {
  std::vector<Vec3> taken;
  for (int axis = 0; axis < 3; ++axis) {
    if (lattice.box().periodic[axis]) {
      const double width = lattice.width(axis);
      counts_[axis] = std::max(1.0, std::floor(width / cell_size * (1 + tolerance / 2)));
      least_width_ = std::min(least_width_, width / counts_[axis]);
      taken.push_back(normalized(at_right_angles(lattice.box().cell[axis], taken)));
    }
  }
  least_width_ = taken.size() == 3 ? std::max(least_width_, cell_size) : cell_size;
  for (int axis = 0; axis < 3; ++axis) {
    for (int tried = axis; counts_[axis] == 0 && directions_[axis] == Vec3{}; ++tried) {
      if (const Vec3 rest = at_right_angles(unit_along(tried % 3), taken); length(rest) > 0.5) {
        directions_[axis] = taken.emplace_back(normalized(rest));
      }
    }
  }
}

Vec3 Sectors::locate(const Vec3& point) const {
  Vec3 location = lattice_.periodic() ? lattice_.fractions(point) : Vec3{};
  for (int axis = 0; axis < 3; ++axis) {
    location[axis] = counts_[axis] == 0 ? dot(directions_[axis], point)
                                        : location[axis] - std::floor(location[axis]);
  }
  return location;
}

double Sectors::layers_for(double reach) const {
  return std::max(1.0, std::ceil(reach / least_width_ * (1 - tolerance)));
}

Vec3 Sectors::periods() const {
  Vec3 periods{};
  for (int axis = 0; axis < 3; ++axis) {
    periods[axis] = counts_[axis] == 0 ? 0 : lattice_.width(axis);
  }
  return periods;
}

Vec3 Sectors::spacing() const {
  Vec3 spacing = periods();
  for (int axis = 0; axis < 3; ++axis) {
    spacing[axis] = counts_[axis] == 0 ? cell_size_ : spacing[axis] / counts_[axis];
  }
  return spacing;
}

Vec3 Sectors::across(const Vec3& d) const {
  Vec3 steps = lattice_.in_edges(d);
  for (int axis = 0; axis < 3; ++axis) {
    steps[axis] = counts_[axis] == 0 ? dot(directions_[axis], d) : steps[axis] * periods()[axis];
  }
  return steps;
}

Vec3 Sectors::coordinates(Vec3 point) const {
  lattice_.wrap(point);
  Vec3 coordinates = across(point - lattice_.box().origin);
  for (int axis = 0; axis < 3; ++axis) {
    coordinates[axis] = counts_[axis] == 0 ? dot(directions_[axis], point) : coordinates[axis];
  }
  return coordinates;
}

std::array<Vec3, 3> Sectors::projection() const {
  std::array<Vec3, 3> rows{};
  std::vector<Vec3> units;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 step =
        counts_[axis] == 0 ? directions_[axis] : (1 / periods()[axis]) * lattice_.box().cell[axis];
    units.push_back(normalized(at_right_angles(step, units)));
    for (int row = 0; row <= axis; ++row) {
      rows[row][axis] = dot(units[row], step);
    }
  }
  return rows;
}

} // namespace graintouch::audits
