#pragma once

#include <span>

#include "graintouch/contacts.hpp"
#include "graintouch/frame.hpp"

namespace graintouch {

/// A view of grains in their box: a `Frame`, or `{centers, radii, box}`. It copies no array.
struct Cloud {
  Cloud(Centers centers, Radii radii, const Box& box = {})
      : centers(centers), radii(radii), box(box) {}
  Cloud(const Frame& frame)
      : centers(frame.centers), radii(frame.radii), box(frame.box), ids(frame.ids),
        slack(frame.slack), masses(frame.masses), densities(frame.densities) {}

  Centers centers;
  Radii radii;
  Box box;
  /// What the results call the grains. Without them, positions from 0.
  std::span<const std::int64_t> ids;
  /// How far rounding can have moved each grain's surface.
  std::span<const double> slack;
  /// Without `slack`, it follows from the relative spacing of the type that the numbers were kept
  /// in.
  double epsilon = 0x1p-52;
  /// Without masses, they follow from the densities, and without those from a density of 1.
  std::span<const double> masses;
  std::span<const double> densities;
  /// Pairs that are linked across a gap, with their shifts and overlaps.
  const Contacts* necks = nullptr;

  [[nodiscard]] std::size_t size() const { return radii.size(); }
  [[nodiscard]] std::int64_t id(std::size_t grain) const {
    return ids.empty() ? static_cast<std::int64_t>(grain) : ids[grain];
  }
};

} // namespace graintouch
