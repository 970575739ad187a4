#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "core/vec3.hpp"
#include "graintouch/contacts.hpp"

namespace graintouch::agglomerate {

/// The points `x` of the unit sphere with `axis . x > height`.
struct Cap {
  Cap(const Vec3& axis, double height)
      : axis(axis), height(height), rim_radius(std::sqrt((1 - height) * (1 + height))) {}

  Vec3 axis;
  double height;
  double rim_radius;
};

/// False only if two caps certainly share no point.
inline bool may_meet(const Cap& a, const Cap& b) {
  const double cosine_of_sum = a.height * b.height - a.rim_radius * b.rim_radius;
  return std::max(dot(a.axis, b.axis) - cosine_of_sum, -a.height - b.height) > -0x1p-46;
}

/// Finds the caps that may meet a cap, so that a core under many fines costs linear time.
class CapNeighbours {
public:
  /// Puts many caps in order from wide to narrow: the wide ones cover most, and so end a visit
  /// soon.
  void index(std::span<Cap> caps);

  /// Calls `visit` on each other cap that may meet cap `a`, until it returns false.
  template <class Visit> bool each(std::size_t a, const Visit& visit) const {
    if (caps_.size() <= few) {
      std::uint32_t rest = masks_[a];
      while (rest != 0 && visit(std::countr_zero(rest))) {
        rest &= rest - 1;
      }
      return rest == 0;
    }
    const Cap& cap = caps_[a];
    const auto goes_on = [&](std::size_t b) {
      return !may_meet(cap, caps_[b]) || b == a || visit(b);
    };
    const bool narrow = a >= wide_;
    for (std::size_t b = 0; b < (narrow ? wide_ : caps_.size()); ++b) {
      if (!goes_on(b)) {
        return false;
      }
    }
    return !narrow ||
           std::all_of(&listed_[first_[a - wide_]], &listed_[first_[a - wide_ + 1]], goes_on);
  }

private:
  static constexpr std::size_t few = 24;

  void mark_pairs();
  void search_narrow_caps();

  std::span<const Cap> caps_;
  /// For each of a few caps, a bit for each other that it may meet.
  std::array<std::uint32_t, few> masks_{};
  /// The first so many caps are tried against all, and the rest are searched among themselves.
  std::size_t wide_ = 0;
  std::optional<ContactFinder> finder_;
  std::vector<double> balls_;
  std::vector<std::size_t> first_;
  std::vector<std::int32_t> listed_;
};

} // namespace graintouch::agglomerate
