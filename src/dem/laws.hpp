// The contact laws. Each is a pure function without branches that a compiler could not turn into
// selects, so that a loop over them fills the vector unit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/sphere.hpp"
#include "core/vec3.hpp"
#include "dem/plain_math.hpp"
#include "graintouch/model.hpp"

namespace graintouch::dem {

/// The constants of two surfaces that meet.
struct alignas(32) Coefficients {
  double modulus;
  /// Hooke's. At 0 it follows from the modulus.
  double stiffness;
  /// Hooke's, where 0 is 2/7 of the normal one, or else Mindlin's 8G*.
  double tangential_stiffness;
  /// The dashpot over the root of mass times secant stiffness.
  double damping;
  double tangential_damping;
  double friction;
  double surface_energy;
  /// JKR's sqrt(pi * surface_energy / modulus).
  double adhesion;
  double rolling_friction;
  /// If negative, these two are the sliding ones.
  double rolling_stiffness;
  double rolling_damping;
  double twisting_friction;
};

inline double dot(double a, double b) { return a * b; }
using graintouch::dot;
inline double pick(bool first, double a, double b) { return first ? a : b; }
inline Vec3 pick(bool first, const Vec3& a, const Vec3& b) {
  return {first ? a[0] : b[0], first ? a[1] : b[1], first ? a[2] : b[2]};
}

inline double radius_of_volume(double volume) { return cube_root(0.75 / pi * volume); }

/// Whether two grains overlap by this share of the smaller radius.
inline bool is_deep_enough(double share, double overlap, double radius_i, double radius_j) {
  return larger(overlap, 0) >= share * smaller(radius_i, radius_j);
}

/// The undamped part of a normal law.
struct Elastic {
  double contact_radius;
  double force;
  /// Force over overlap, without cohesion. It sets the dashpot.
  double secant_stiffness;
  double tangent_stiffness;
  double tangential_stiffness;
  /// The greatest tension that the contact bears.
  double pull_off = 0;
};

/// Grains that touch by less than rounding still have a stiffness.
inline double hertz_radius(double overlap, double radius) {
  return std::sqrt(radius * larger(overlap, 0x1p-60 * radius));
}

inline Elastic hooke(double overlap, double radius, const Coefficients& law) {
  // The default is Hertz's secant at an overlap of 1% of the reduced radius.
  const double stiffness = law.stiffness > 0 ? law.stiffness : 0.4 / 3 * law.modulus * radius;
  return {hertz_radius(overlap, radius), stiffness * overlap, stiffness, stiffness,
          law.tangential_stiffness > 0 ? law.tangential_stiffness : 2.0 / 7 * stiffness};
}

inline Elastic hertz_at(double contact_radius, double overlap, const Coefficients& law) {
  const double secant = 4.0 / 3 * law.modulus * contact_radius;
  return {contact_radius, secant * overlap, secant, 1.5 * secant,
          law.tangential_stiffness * contact_radius};
}

inline Elastic hertz(double overlap, double radius, const Coefficients& law) {
  return hertz_at(hertz_radius(overlap, radius), overlap, law);
}

inline Elastic dmt(double overlap, double radius, const Coefficients& law) {
  Elastic elastic = hertz(overlap, radius, law);
  elastic.pull_off = 4 * pi * law.surface_energy * radius;
  elastic.force -= elastic.pull_off;
  return elastic;
}

/// The root of the smallest contact radius that JKR allows. With `s` the root of the contact
/// radius, `overlap * radius = s^4 - 4 * fold^3 * s`.
inline double jkr_fold(double radius, const Coefficients& law) {
  return cube_root(0.5 * law.adhesion * radius);
}

/// How far a neck stretches, times the reduced radius.
inline double jkr_stretch(double fold, NeckBreak rule) {
  constexpr double cube_root_of_3 = 1.4422495703074083;
  return (rule == NeckBreak::theory ? 3 : cube_root_of_3) * (fold * fold) * (fold * fold);
}

/// With `s = fold + w`, the overlap gives `w^2 (w^2 + 4 fold w + 6 fold^2)`, which stays well
/// conditioned where the neck breaks. The first guess is within 5%, and Halley's method cubes that.
class JkrRoot {
public:
  JkrRoot(double overlap, double radius, double fold)
      : fold_(fold), fold2_(fold * fold),
        target_(larger(overlap * radius + 3 * fold2_ * fold2_, 0x1p-60 * radius * radius)) {}

  [[nodiscard]] double guess() const {
    const double half = 1.19 * fold_;
    return larger(std::sqrt(half * half + std::sqrt(target_)) - half, 0x1p-40 * fold_);
  }

  /// Two of these steps give `w` in full.
  [[nodiscard]] double refine(double w) const {
    const double s = fold_ + w;
    const double excess = w * w * (w * (w + 4 * fold_) + 6 * fold2_) - target_;
    const double slope = 4 * w * (w * (w + 3 * fold_) + 3 * fold2_);
    return w - excess * slope / (slope * slope - 6 * s * s * excess);
  }

private:
  double fold_, fold2_, target_;
};

inline Elastic jkr(double root, double radius, const Coefficients& law) {
  Elastic elastic = hertz_at(root * root, 0, law);
  const double cube = root * root * root;
  elastic.force = 4 * law.modulus * cube * (cube / (3 * radius) - law.adhesion);
  elastic.pull_off = 3 * pi * law.surface_energy * radius;
  return elastic;
}

/// The integral of the elastic force over the overlap. JKR's includes the surface energy.
inline double normal_energy(NormalLaw kind, double overlap, double radius, double contact_radius,
                            const Coefficients& law) {
  if (kind == NormalLaw::hooke) {
    return 0.5 * hooke(overlap, radius, law).force * overlap;
  }
  if (kind == NormalLaw::jkr) {
    const double x = contact_radius * std::sqrt(contact_radius) / radius;
    return law.modulus * contact_radius * contact_radius *
           (8.0 / 15 * x * x - 8.0 / 3 * law.adhesion * x + 2 * law.adhesion * law.adhesion);
  }
  const double pull_off = kind == NormalLaw::dmt ? dmt(overlap, radius, law).pull_off : 0;
  return (0.4 * hertz(overlap, radius, law).force - pull_off) * overlap;
}

/// `Coefficients::damping` for a restitution. Both forms are exact for a head-on impact.
inline double damping_for(NormalLaw kind, double restitution) {
  const double logarithm = std::log(restitution);
  const double ratio = restitution > 0 ? -logarithm / std::hypot(logarithm, pi) : 1;
  return (kind == NormalLaw::hooke ? 2 : std::sqrt(5.0)) * ratio;
}

/// `mobility` is the inverse of the reduced mass.
inline double dashpot(double secant_stiffness, double mobility, const Coefficients& law) {
  return law.damping * std::sqrt(secant_stiffness / mobility);
}

/// The normal force that friction is in proportion to.
inline double friction_load(double elastic_force, double pull_off, double damped_force) {
  return std::abs(pull_off > 0 ? elastic_force + 2 * pull_off : damped_force);
}

inline Vec3 in_plane(const Vec3& v, const Vec3& normal) { return v - dot(v, normal) * normal; }

/// Turns a vector from the last step's contact plane into this one's. The normal at mid-step
/// bisects the two, so mirroring in its plane is that rotation.
inline Vec3 turned(const Vec3& v, const Vec3& mid_normal, const Vec3& normal) {
  return in_plane(v - 2 * dot(v, mid_normal) * mid_normal, normal);
}

/// A spring and a dashpot side by side, behind a slider.
struct Slider {
  double stiffness;
  double dashpot;
  double limit;

  /// The force if the slider holds.
  template <class Value> [[nodiscard]] Value stuck(const Value& stretch, const Value& rate) const {
    return -stiffness * stretch - dashpot * rate;
  }

  struct Slip {
    /// The share of the stuck force that is left, and the spring's compliance, or 0 if it holds.
    double share, compliance;
  };

  template <class Value> [[nodiscard]] Slip slip(const Value& stuck) const {
    const double size = std::sqrt(dot(stuck, stuck));
    const double inverse = 1 / (size * stiffness);
    return {size > limit ? limit * stiffness * inverse : 1, size > limit ? size * inverse : 0};
  }

  /// The force. If the slider gives way, the spring's `stretch` is cut back to match.
  template <class Value>
  Value resist(Value& stretch, const Value& rate, const Value& stuck, const Slip& slip) const {
    const Value force = slip.share * stuck;
    stretch = pick(slip.compliance != 0, -slip.compliance * (force + dashpot * rate), stretch);
    return force;
  }
};

inline Slider rolling_slider(const Slider& sliding, double load, const Coefficients& law) {
  return {law.rolling_stiffness < 0 ? sliding.stiffness : law.rolling_stiffness,
          law.rolling_damping < 0 ? sliding.dashpot : law.rolling_damping,
          law.rolling_friction * load};
}

/// Marshall's: the sliding constants, spread over the contact's disc.
inline Slider twisting_slider(const Slider& sliding, double load, double contact_radius,
                              const Coefficients& law) {
  const double moment = 0.5 * contact_radius * contact_radius;
  return {moment * sliding.stiffness, moment * sliding.dashpot,
          2.0 / 3 * contact_radius * law.twisting_friction * load};
}

} // namespace graintouch::dem
