#pragma once

#include "search/tree.hpp"

namespace graintouch::search {

/// The most periodic images that one grain may reach.
constexpr double max_images = 1 << 24;

/// The shifts from `low` to `high` on each axis, inclusive.
struct ShiftRange {
  Shift low{};
  Shift high{};
};

/// Every shift at which a grain within `bounds` can touch a grain of the tree that is no larger.
ShiftRange reachable_images(const Query& query, const Tree& tree, const Bounds& bounds);

/// Throws `Error` if the largest grain reaches more than `max_images`.
void check_image_count(const Query& query, const Tree& tree);

} // namespace graintouch::search
