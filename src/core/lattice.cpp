#include "core/lattice.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace graintouch {
namespace {

/// Whether the duals invert the edges well enough to bound the images that a grain can touch.
bool inverts(const std::array<Vec3, 3>& duals, const Box& box) {
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const double identity = row == column && box.periodic[row] ? 1 : 0;
      if (!(std::abs(dot(duals[row], box.cell[column]) - identity) <= 1e-7 &&
            dot(magnitudes(duals[row]), magnitudes(box.cell[column])) <= 1e6)) {
        return false;
      }
    }
  }
  return true;
}

Vec3 unit(const Vec3& v) { return (1 / length(v)) * v; }

/// Fills the open axes with unit vectors at right angles to the rest.
void complete_basis(std::array<Vec3, 3>& basis, std::array<bool, 3> known) {
  for (int axis = 0; axis < 3; ++axis) {
    if (known[axis]) {
      continue;
    }
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    if (known[next] && known[last]) {
      basis[axis] = unit(cross(basis[next], basis[last]));
    } else {
      const Vec3& only = basis[known[next] ? next : last];
      basis[axis] = unit(cross(only, std::abs(only[0]) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    }
    known[axis] = true;
  }
}

} // namespace

Lattice::Lattice(const Box& box) {
  if (!box.any_periodic()) {
    return;
  }
  if (!(sum_of_magnitudes(box.origin) <= max_length)) {
    throw Error(fmt::format("the periodic box's origin ({}) must be finite and within {}",
                            fmt::join(box.origin, ", "), max_length));
  }
  box_.origin = box.origin;
  box_.periodic = box.periodic;
  std::array<Vec3, 3> directions{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.periodic[axis]) {
      continue;
    }
    const Vec3& edge = box.cell[axis];
    if (!(length(edge) >= min_length && length(edge) <= max_length)) {
      throw Error(fmt::format("the box is periodic in {}, so its edge ({}) needs a length from {} "
                              "to {}",
                              "xyz"[axis], fmt::join(edge, ", "), min_length, max_length));
    }
    box_.cell[axis] = edge;
    edge_magnitudes_[axis] = sum_of_magnitudes(edge);
    directions[axis] = unit(edge);
  }
  complete_basis(directions, box.periodic);
  const double volume = dot(directions[0], cross(directions[1], directions[2]));
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) {
      duals_[axis] = (1 / (volume * length(box.cell[axis]))) *
                     cross(directions[(axis + 1) % 3], directions[(axis + 2) % 3]);
    }
    edges_per_length_ = edges_per_length_ + magnitudes(duals_[axis]);
    skew_ += length(duals_[axis]) * edge_magnitudes_[axis];
    const bool moved = std::ranges::any_of(box_.cell, [&](const Vec3& e) { return e[axis] != 0; });
    moved_axes_[axis] = moved ? 1 : 0;
  }
  if (!inverts(duals_, box_)) {
    throw Error("the box's periodic edges are parallel or lie in one plane, or nearly so");
  }
}

Vec3 Lattice::span_in_edges(const Vec3& half_widths, double reach) const {
  Vec3 span{};
  std::ranges::transform(duals_, span.begin(), [&](const Vec3& dual) {
    return dot(magnitudes(dual), half_widths) + length(dual) * reach;
  });
  return span;
}

} // namespace graintouch
