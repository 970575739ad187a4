#include "search/precision.hpp"

#include <span>

namespace graintouch::search {
namespace {

constexpr std::size_t sample_size = 33;

double quantile(std::span<double> values, double share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * double(values.size()));
  std::ranges::nth_element(values, at);
  return *at;
}

} // namespace

Precision Precision::choose(const Query& query) {
  if (query.size() < 4 * sample_size) {
    return {};
  }
  std::array<std::array<double, sample_size>, 4> columns{};
  for (std::size_t row = 0; row < sample_size; ++row) {
    const std::size_t grain = query.sampled_grain(row, sample_size);
    if (!query.valid(grain)) {
      return {};
    }
    const Vec3 center = query.centers[grain] - query.lattice.offset(query.home_cell(grain));
    for (int field = 0; field < 4; ++field) {
      columns[field][row] = record_of(center, query.radii[grain])[field];
    }
  }
  Precision precision;
  double spread = 0;
  for (int axis = 0; axis < 3; ++axis) {
    precision.origin[axis] = quantile(columns[axis], 0.5);
    for (double& value : columns[axis]) {
      value = std::abs(value - precision.origin[axis]);
    }
    spread += quantile(columns[axis], 0.8);
  }
  const double reach = quantile(columns[3], 0.8) + query.gap;
  const double unit = spread + reach;
  if (!(unit >= Lattice::min_length && unit <= Lattice::max_length) ||
      (reach > 0 && reach < 8 * rounding * spread)) {
    return {};
  }
  precision.floats = true;
  precision.scale = std::ldexp(1.0, -std::ilogb(unit));
  precision.pad_per_coordinate = (query.lattice.periodic() ? 3.25 : 1.125) * rounding;
  return precision;
}

double Precision::sure_depth(const Bounds<double>& bounds, const Vec3& offset) const {
  if (!floats) {
    return 0;
  }
  double farthest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    farthest += std::max(-bounds.low[axis], bounds.high[axis]);
  }
  const double partner_farthest = farthest + sum_of_magnitudes(offset) + 4 * bounds.radius();
  const double both_pads = pad_per_coordinate * (farthest + partner_farthest) +
                           2 * (pad_per_radius * bounds.radius() + wrapping_pad + least_pad);
  return 2 * both_pads; // The pads themselves, and the rounding that they stand for.
}

} // namespace graintouch::search
