#include "agglomerate/caps.hpp"

#include <random>
#include <utility>

#include "core/interrupt.hpp"
#include "core/sphere.hpp"

namespace graintouch::agglomerate {
namespace {

/// Axes with `1 - |cosine|` below this are parallel. Their difference would be rounding alone.
constexpr double parallel_below = 1e-26;

/// How the rim of cap `a` meets cap `b`. It is built from differences and from the smaller rim, so
/// it stays accurate for rims that nearly coincide and for tiny ones. `discriminant` has the same
/// bits with the caps swapped.
struct Meeting {
  Meeting(const Cap& a, const Cap& b) {
    const double side = dot(a.axis, b.axis) < 0 ? -1 : 1;
    toward = b.axis - side * a.axis;
    double versine = dot(toward, toward) / 2;
    versine = versine < parallel_below ? 0 : versine;
    const double height = side * b.height;
    const double rise = height - a.height;
    const double own = rise + a.height * versine;
    const bool smaller = std::abs(a.height) >= std::abs(b.height);
    const double offset = smaller ? own : height * versine - rise;
    const double radius = smaller ? a.rim_radius : b.rim_radius;
    discriminant = versine * (2 - versine) * radius * radius - offset * offset;
    clearance = side * own;
    turn_cosine = side * ((1 - versine) * radius * radius - (smaller ? a.height : height) * offset);
  }

  /// From the axis of `a` towards that of `b`, once it is projected onto the rim's plane.
  Vec3 toward{};
  /// Positive if the rims cross. Its root is the sine that goes with both cosines below.
  double discriminant;
  /// In proportion to the cosine of half the covered angle of the rim.
  double clearance;
  double turn_cosine;
};

/// Two unit vectors that make a right-handed frame with an axis.
struct Plane {
  Plane() = default;
  explicit Plane(const Vec3& axis) {
    const double sign = std::copysign(1.0, axis[2]);
    const double scale = -1 / (sign + axis[2]);
    const double mixed = axis[0] * axis[1] * scale;
    u = {1 + sign * axis[0] * axis[0] * scale, sign * mixed, -sign * axis[0]};
    v = {mixed, sign + axis[1] * axis[1] * scale, -axis[1]};
  }

  Vec3 u{}, v{};
};

/// From -2 to 2, in the order of `atan2(y, x)`.
double quarters_of(double x, double y) {
  return std::copysign(1 - x / (std::abs(x) + std::abs(y)), y);
}

/// The unit vector at from -2 to 10 quarter turns.
std::array<double, 2> direction_at(double quarters) {
  quarters -= quarters > 6 ? 8 : quarters > 2 ? 4 : 0;
  const double x = 1 - std::abs(quarters);
  const double y = std::copysign(1 - std::abs(x), quarters);
  const double scale = 1 / std::sqrt(x * x + y * y);
  return {scale * x, scale * y};
}

/// The angle of a direction that is known to be about so many quarter turns. `atan2` takes several
/// times as long.
double angle_near(double quarters, double x, double y) {
  const bool steep = std::abs(y) > std::abs(x);
  const double rest = std::atan((steep ? -x : y) / (steep ? y : x));
  const double odd = steep ? 1 : 0;
  const auto half_turns = static_cast<std::int64_t>((quarters - odd) / 2 + 1.5) - 1;
  return rest + (2 * static_cast<double>(half_turns) + odd) * (pi / 2);
}

double area_of(const Cap& cap) { return 2 * pi * (1 - cap.height); }

/// The area is known up to a multiple of the whole sphere, and the caps' own areas settle which.
double settle_area(double area, std::span<const Cap> caps) {
  double summed = 0;
  double largest = 0;
  for (const Cap& cap : caps) {
    summed += area_of(cap);
    largest = std::max(largest, area_of(cap));
  }
  const double least = std::max(0.0, 4 * pi - summed);
  const double most = 4 * pi - largest;
  area += 4 * pi * std::round(((least + most) / 2 - area) / (4 * pi));
  return std::clamp(area, least, most);
}

} // namespace

/// One cap's rim while the other caps cover it. Its exposed arcs are the last of the solver's.
class CapSolver::Rim {
public:
  Rim(CapSolver& solver, std::span<const Cap> caps, std::size_t own)
      : arcs_(solver.arcs_), clipped_(solver.clipped_), caps_(caps), own_(own),
        first_(arcs_.size()) {}

  /// Returns whether any of the rim is left.
  bool cover_with(std::size_t other) {
    const Meeting meeting(caps_[own_], caps_[other]);
    if (meeting.discriminant <= 0) {
      // Of two equal caps the first keeps its rim. Two that share a rim from both sides leave none.
      const bool yields = other < own_ || meeting.turn_cosine < 0;
      const bool covered = meeting.clearance < 0 || (meeting.clearance == 0 && yields);
      if (covered) {
        arcs_.resize(first_);
      }
      return !covered;
    }
    if (whole()) {
      plane_ = Plane(caps_[own_].axis);
      arcs_.push_back(arc_outside(meeting, other));
    } else {
      keep_within(arc_outside(meeting, other));
    }
    return !whole();
  }

  /// Whether no cap has crossed it, provided that some of it is left.
  [[nodiscard]] bool whole() const { return arcs_.size() == first_; }

private:
  [[nodiscard]] Arc arc_outside(const Meeting& meeting, std::size_t other) const {
    const double sine = std::sqrt(meeting.discriminant);
    const double cosine = meeting.clearance;
    const double x = dot(meeting.toward, plane_.u);
    const double y = dot(meeting.toward, plane_.v);
    const double start = quarters_of(x * cosine - y * sine, y * cosine + x * sine);
    double width = quarters_of(x * cosine + y * sine, y * cosine - x * sine) - start;
    // The cosine's sign tells nearly all of the rim from nearly none, where rounding could not.
    width += width < (cosine > 0 ? 1 : -1) ? 4 : 0;
    width += width < (cosine > 0 ? 1 : -1) ? 4 : 0;
    width -= width > (cosine > 0 ? 5 : 3) ? 4 : 0;
    const auto cap = static_cast<std::int32_t>(other);
    return {start, start + std::clamp(width, 0.0, 4.0), cap, cap, sine, meeting.turn_cosine};
  }

  void keep_within(const Arc& kept) {
    clipped_.assign(arcs_.begin() + static_cast<std::ptrdiff_t>(first_), arcs_.end());
    arcs_.resize(first_);
    const double lap = kept.start > clipped_[0].start + 4   ? -8
                       : kept.start > clipped_[0].start     ? -4
                       : kept.start > clipped_[0].start - 4 ? 0
                                                            : 4;
    for (const Arc& arc : clipped_) {
      for (const double turns : {lap, lap + 4}) {
        const double start = kept.start + turns;
        const double end = kept.end + turns;
        if (std::max(start, arc.start) >= std::min(end, arc.end)) {
          continue;
        }
        Arc& piece = arcs_.emplace_back(end < arc.end ? kept : arc);
        piece.end = std::min(end, arc.end);
        piece.start = std::max(start, arc.start);
        piece.from = start > arc.start ? kept.from : arc.from;
      }
    }
  }

  std::vector<Arc>& arcs_;
  std::vector<Arc>& clipped_;
  std::span<const Cap> caps_;
  std::size_t own_;
  std::size_t first_;
  Plane plane_;
};

/// Gauss-Bonnet for each loop of arcs. Returns false if rounding has left an arc with no successor.
bool CapSolver::close_loops(std::span<const Cap> caps, Exposure& exposure) {
  constexpr std::int32_t used = -1;
  for (std::size_t first_cap = 0; first_cap < caps.size(); ++first_cap) {
    for (std::size_t first = first_arc_[first_cap]; first < first_arc_[first_cap + 1]; ++first) {
      if (arcs_[first].into == used) {
        continue;
      }
      double area = 2 * pi;
      auto own = static_cast<std::int32_t>(first_cap);
      Arc* arc = &arcs_[first];
      do {
        const Cap& cap = caps[own];
        const auto [x0, y0] = direction_at(arc->start);
        const auto [x1, y1] = direction_at(arc->end);
        const double angle =
            angle_near(arc->end - arc->start, x0 * x1 + y0 * y1, x0 * y1 - y0 * x1);
        area += cap.height * angle - angle_near(quarters_of(arc->turn_cosine, arc->turn_sine),
                                                arc->turn_cosine, arc->turn_sine);
        const Plane plane(cap.axis);
        const Vec3 swept = cap.rim_radius * angle * cap.axis +
                           cap.height * ((x1 - x0) * plane.v - (y1 - y0) * plane.u);
        exposure.normal = exposure.normal - cap.rim_radius / 2 * swept;

        const std::int32_t next = std::exchange(arc->into, used);
        Arc* const end = arcs_.data() + first_arc_[next + 1];
        arc = std::ranges::find(arcs_.data() + first_arc_[next], end, own, &Arc::from);
        if (arc == end || (arc->into == used && arc != &arcs_[first])) {
          return false;
        }
        own = next;
      } while (arc != &arcs_[first]);
      exposure.area += area - (area > 2 * pi ? 4 * pi : 0);
    }
  }
  return true;
}

bool CapSolver::trace(std::span<const Cap> caps, Exposure& exposure) {
  exposure = {};
  arcs_.clear();
  first_arc_.resize(caps.size() + 1);
  for (std::size_t own = 0; own < caps.size(); ++own) {
    if (own % 256 == 255) {
      check_interrupt();
    }
    Rim rim(*this, caps, own);
    if (neighbours_.each(own, [&](std::size_t other) { return rim.cover_with(other); }) &&
        rim.whole()) {
      const Cap& cap = caps[own];
      exposure.area -= area_of(cap);
      exposure.normal = exposure.normal - pi * cap.rim_radius * cap.rim_radius * cap.axis;
    }
    first_arc_[own + 1] = arcs_.size();
  }
  return arcs_.empty() || close_loops(caps, exposure);
}

Exposure CapSolver::expose(std::span<Cap> caps) {
  neighbours_.index(caps);
  Exposure exposure;
  // Where three rims pass through one point, rounding can order them differently on each. A nudge
  // of the heights parts them, and moves the area by no more than the nudge times the arcs' angles.
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): results must repeat.
  for (double nudge = 0x1p-48; !trace(caps, exposure); nudge *= 2) {
    if (nudge > 0x1p-32) {
      throw Error("the caps on a grain form no closed boundary; please report this input");
    }
    for (Cap& cap : caps) {
      const double height = cap.height + nudge * (static_cast<double>(random()) * 0x1p-30 - 1);
      cap = Cap(cap.axis, std::abs(height) < 1 ? height : cap.height);
    }
    neighbours_.index(caps);
  }
  exposure.area = settle_area(exposure.area, caps);
  return exposure;
}

} // namespace graintouch::agglomerate
