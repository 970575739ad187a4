#pragma once

#include "search/tree.hpp"

namespace graintouch::search {

/// How many periodic images may lie within one grain's reach.
constexpr double max_images = 1 << 24;
/// A float's pad must not add many images to try.
constexpr double max_float_images = 1000;

/// The shifts from `low` to `high` on each axis, inclusive.
struct ShiftRange {
  Shift low{};
  Shift high{};
};

/// Every shift at which a grain within `bounds` can touch a grain of the tree that is no larger.
ShiftRange reachable_images(const Query& query, const Tree& tree, const Bounds<double>& bounds);

/// The largest shift on each axis at which two points in the box can be within `reach`.
Shift farthest_images(const Lattice& lattice, double reach);

/// The centre distance below which such grains can touch, in the caller's unit.
double reach_of(const Query& query, const Tree& tree, const Bounds<double>& bounds);

/// About how many periodic images lie within `reach` of a point.
double count_images(const Lattice& lattice, double reach);

/// Throws `ResultTooLarge`, naming the largest grain, if too many images lie within `reach`.
void check_image_count(const Query& query, double reach);
[[noreturn]] void refuse_images(std::size_t grain, double radius, double gap, double images);

} // namespace graintouch::search
