#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graintouch/box.hpp"

namespace graintouch {

/// How two surfaces meet. A pair or a wall outranks the materials, which outrank `ContactModel`.
/// Two materials mix by the geometric mean. The members are the case file's keys (docs/case.md).
struct Surface {
  std::optional<double> restitution{};
  std::optional<double> friction{};
  std::optional<double> tangential_damping{};
  std::optional<double> rolling_friction{};
  std::optional<double> rolling_stiffness{};
  std::optional<double> rolling_damping{};
  std::optional<double> twisting_friction{};
  std::optional<double> surface_energy{};
  std::optional<double> stiffness{};
  std::optional<double> tangential_stiffness{};
};

struct Material {
  std::string name;
  double density = 0;
  std::optional<double> youngs_modulus{};
  std::optional<double> poisson_ratio{};
  /// The grain types that it applies to, as numbers or names, beside a type of its own name.
  std::vector<std::string> types{};
  /// Its grains keep their velocity and spin, whatever pushes them.
  bool fixed = false;
  Surface surface{};
};

enum class NormalLaw : std::uint8_t { none, hooke, hertz, dmt, jkr };

/// Where a JKR neck breaks: where no longer one exists, or at its peak tension as in LAMMPS.
enum class NeckBreak : std::uint8_t { theory, peak };

struct MaterialPair {
  std::vector<std::string> materials;
  Surface surface{};
};

struct ContactModel {
  NormalLaw normal = NormalLaw::hertz;
  Surface surface{};
  /// Keep damping from pulling grains together. That raises the restitution.
  bool clip_damping = false;
  NeckBreak neck_break = NeckBreak::theory;
  std::vector<MaterialPair> pairs{};
};

/// An endless plane or cylinder.
struct Wall {
  enum class Shape : std::uint8_t { plane, cylinder };

  Shape shape = Shape::plane;
  /// On the plane, or on the cylinder's axis, at time 0.
  Vec3 point{};
  /// A plane's normal, which points to the grains, or a cylinder's axis.
  Vec3 direction{};
  double radius = 0;
  /// The grains are outside the cylinder.
  bool outside = false;
  Vec3 velocity{};
  /// A cylinder's angular velocity about its axis.
  double spin = 0;
  /// Without one, the wall is rigid and has the surface of each grain that it meets.
  std::string material{};
  Surface surface{};
};

/// The gas at `x` moves with `velocity + velocity_gradient x`.
struct Gas {
  double density = 0;
  double viscosity = 0;
  Vec3 velocity{};
  std::array<Vec3, 3> velocity_gradient{};
};

/// One grain that pulls on all others. They do not pull on each other.
struct Attraction {
  /// The acceleration is `strength`, `strength * d`, or `strength / d^2`.
  enum class Law : std::uint8_t { constant, linear, inverse_square };

  Law law = Law::constant;
  double strength = 0;
  /// The pull fades within about this distance of the centre.
  double softening = 0;
  /// The centre grain's id. Without one, it is the largest grain.
  std::optional<std::int64_t> grain{};
  /// It stays at rest, and does not take the reaction.
  bool pinned = false;
};

struct Merging {
  enum class Rule : std::uint8_t { contact, dwell, overlap, weber };

  Rule rule = Rule::contact;
  double dwell_time = 0;
  /// As a share of the smaller radius.
  double overlap = 0;
  /// Grains merge if they meet at no more than this collision Weber number.
  double weber = 0;
  double surface_tension = 0;
  /// Without any, it applies to all that are not fixed. So it is for breakup and burning.
  std::vector<std::string> materials{};
};

struct Breakup {
  double surface_tension = 0;
  double weber = 12;
  /// The least number. There are more if each would still be past `weber`.
  std::int64_t fragments = 2;
  /// The default is a tenth of the smallest diameter at the start.
  std::optional<double> min_diameter{};
  std::vector<std::string> materials{};
};

/// Metal burns at `flux * (diameter / reference_diameter)^exponent` for each exposed square metre.
struct Burning {
  double flux = 0;
  double exponent = 0;
  std::optional<double> reference_diameter{};
  /// The share of the burnt mass that stays on the grain as oxide. The rest leaves as gas.
  double oxide_share = 0;
  double oxide_density = 3950;
  /// As in `AnalysisOptions`.
  double oxide_shell = 0;
  /// The exposed shares are measured every so many steps.
  std::int64_t area_steps = 200;
  /// A grain that burns down to this turns to gas. The default is as for `Breakup`.
  std::optional<double> min_diameter{};
  std::vector<std::string> materials{};
};

/// The physics of a simulation, in SI units.
struct Model {
  std::vector<Material> materials;
  ContactModel contact{};
  Vec3 gravity{};
  std::vector<Wall> walls{};
  std::optional<Gas> gas{};
  std::optional<Attraction> attraction{};
  std::optional<Merging> merging{};
  std::optional<Breakup> breakup{};
  std::optional<Burning> burning{};
  /// Without one, the solver chooses a step, and shortens it if the contacts stiffen.
  std::optional<double> time_step{};
};

/// From a case file's tables, without `grains`, `pack`, `box`, `output` and the length of the run.
Model parse_model(std::string_view toml);

} // namespace graintouch
