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

/// The physics of a simulation, in SI units.
struct Model {
  std::vector<Material> materials;
  ContactModel contact{};
  Vec3 gravity{};
  std::vector<Wall> walls{};
  std::optional<Gas> gas{};
  /// Without one, the solver chooses a step, and shortens it if the contacts stiffen.
  std::optional<double> time_step{};
};

/// From the `material`, `contact`, `gravity`, `wall`, `gas` and `time.step` parts of a case file.
Model parse_model(std::string_view toml);

} // namespace graintouch
