#pragma once

#include "dem/physics.hpp"
#include "dem/surroundings.hpp"

namespace graintouch::dem {

/// A solid sphere's moment of inertia over its mass and squared radius.
constexpr double inertia_ratio = 0.4;
constexpr std::size_t bytes_per_grain = 600;
/// Sums go by tasks of this size, so that they do not depend on the thread count.
constexpr std::size_t grains_per_task = 1U << 11;

/// What a contact reads of a grain, as three rows that each load as one vector.
struct alignas(32) Body {
  Vec3 center;
  /// The radius, and half of the longest neck.
  double reach;
  /// Half a step behind the centre, like the spin.
  Vec3 velocity;
  /// The inverse of the mass, or 0 for a fixed grain.
  double mobility;
  Vec3 spin;
  double radius;
};

/// What the contacts add up for a grain. All is zero between steps.
struct alignas(64) Load {
  Vec3 force;
  /// Over the mass, it tells how near the step is to instability, which sets in at about 4.
  double stiffness;
  Vec3 torque;
  double unused;

  void add(const Vec3& push, double stiffer, const Vec3& turn) {
    *this = {force + push, stiffness + stiffer, torque + turn, 0};
  }
};

struct Impulse {
  Vec3 linear;
  /// About the origin.
  Vec3 angular;

  void add(const Impulse& other, double share = 1) {
    *this = {linear + share * other.linear, angular + share * other.angular};
  }
};

/// The solver's grains, in an order that keeps neighbours near in memory.
struct Grains {
  /// These two go on past `size()` with the blocks' copies of each other's grains.
  Array<Body> bodies;
  Array<Load> loads;
  Array<std::uint8_t> materials;
  /// Each grain's position in the frame.
  Array<std::int32_t> rows;
  /// The centres at the last search.
  Array<Vec3> anchors;
  /// A host's, or none.
  Array<Vec3> gas_velocities;
  /// What drag has given each grain, if there is a gas.
  Array<Impulse> drag_impulses;
  /// If grains can change, `contents_width` masses for each. See `Physics::volumes`.
  Array<double> contents;
  std::size_t contents_width = 0;
  /// If grains burn.
  Array<double> exposed_shares;
  /// The grain that attracts, or -1.
  std::int32_t center = -1;

  /// These stay in the order of the frame.
  Array<std::int64_t> ids;
  Array<std::int32_t> types;
  std::vector<std::string> type_names;

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] std::int64_t id(std::size_t grain) const { return ids[rows[grain]]; }

  /// Adds zero loads until each body has one.
  void make_loads();

  [[nodiscard]] std::span<const double> contents_of(std::size_t grain) const {
    return {contents.data() + grain * contents_width, contents_width};
  }
  std::span<double> contents_of(std::size_t grain) {
    return {contents.data() + grain * contents_width, contents_width};
  }
  [[nodiscard]] double mass_of(std::size_t grain, const Physics& physics) const {
    return contents.empty() ? physics.model.materials[materials[grain]].density *
                                  sphere_volume(bodies[grain].radius)
                            : physics.mass_in(contents_of(grain));
  }
  [[nodiscard]] Vec3 flow_at(std::size_t grain, const Gas& gas) const {
    return gas_velocities.empty() ? dem::flow_at(gas, bodies[grain].center) : gas_velocities[grain];
  }
  [[nodiscard]] double smallest_radius() const;

  /// Sets what follows from a grain's radius and mass.
  void weigh(std::size_t grain, const Physics& physics) {
    const bool fixed = physics.model.materials[materials[grain]].fixed ||
                       (std::int32_t(grain) == center && physics.model.attraction->pinned);
    Body& body = bodies[grain];
    body.mobility = fixed ? 0 : 1 / larger(mass_of(grain, physics), 1e-200);
    body.reach = body.radius + physics.longest_neck(body.radius) / 2;
  }
  /// Sets the radius from the contents, and weighs. What has burnt away whole keeps a speck's size.
  void resize(std::size_t grain, const Physics& physics) {
    const double volume = std::inner_product(physics.volumes.begin(), physics.volumes.end(),
                                             contents_of(grain).begin(), 0.0);
    bodies[grain].radius = larger(radius_of_volume(volume), 1e-6 * bodies[grain].radius);
    weigh(grain, physics);
  }
  /// Adds what one grain holds to another's.
  void pour(std::size_t from, std::size_t to);
  /// Adds a grain with a share of what `whole` holds, and returns its number.
  std::size_t add_part_of(std::size_t whole, double share, std::int64_t id, const Body& body,
                          const Physics& physics);
  /// Puts the grain `order[k]` at `k`, and drops those that it leaves out.
  void reorder(const Array<std::int32_t>& order, int threads);
};

/// Throws `Error` for a grain that cannot be simulated.
Grains grains_of(const Frame& frame, const Physics& physics);

/// Makes the grain with this id the centre, if there is one. Without an id it takes the largest.
void choose_center(Grains& grains, const Physics& physics, std::optional<std::int64_t> id);

/// Of a sample, or 1 if there are none.
double median_of(Radii radii);

inline Centers centers_of(const Grains& grains) {
  return Centers::interleaved(reinterpret_cast<const double*>(grains.bodies.data()), grains.size(),
                              sizeof(Body) / sizeof(double));
}

inline Radii sizes_of(const Grains& grains, double Body::* size) {
  return {grains.size() == 0 ? nullptr : &(grains.bodies[0].*size), grains.size(),
          sizeof(Body) / sizeof(double)};
}

} // namespace graintouch::dem
