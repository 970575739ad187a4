#include "dem/physics.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "dem/model_settings.hpp"
#include "graintouch/error.hpp"

namespace graintouch::dem {
namespace {

/// One side of a contact. A rigid wall has no material.
struct Side {
  const Material* material;
  const Surface* wall = nullptr;
};

Coefficients mix(const ContactModel& contact, const Material& grain, const Side& side) {
  const Material& other = side.material != nullptr ? *side.material : grain;
  const auto pair = std::ranges::find_if(contact.pairs, [&](const MaterialPair& one) {
    return side.material != nullptr &&
           std::ranges::is_permutation(one.materials, std::array{grain.name, other.name});
  });
  const auto value = [&](std::optional<double> Surface::* key, double otherwise) {
    if (side.wall != nullptr && side.wall->*key) {
      return *(side.wall->*key);
    }
    if (pair != contact.pairs.end() && pair->surface.*key) {
      return *(pair->surface.*key);
    }
    const double common = (contact.surface.*key).value_or(otherwise);
    const double a = (grain.surface.*key).value_or(common);
    const double b = (other.surface.*key).value_or(common);
    const bool one_is_derived = otherwise < 0 && std::min(a, b) < 0;
    return a == b || one_is_derived ? std::max(a, b) : std::sqrt(a * b);
  };
  double compliance = 0;
  double shear_compliance = 0;
  for (const Material* material : {&grain, side.material}) {
    if (material != nullptr && material->youngs_modulus) {
      const double ratio = *material->poisson_ratio;
      compliance += (1 - ratio * ratio) / *material->youngs_modulus;
      shear_compliance += 2 * (2 - ratio) * (1 + ratio) / *material->youngs_modulus;
    }
  }
  const double surface_energy = value(&Surface::surface_energy, 0);
  return {.modulus = compliance > 0 ? 1 / compliance : 0,
          .stiffness = std::max(0.0, value(&Surface::stiffness, -1)),
          .tangential_stiffness = contact.normal == NormalLaw::hooke
                                      ? std::max(0.0, value(&Surface::tangential_stiffness, -1))
                                      : 8 / shear_compliance,
          .damping = damping_for(contact.normal, value(&Surface::restitution, 1)),
          .tangential_damping = value(&Surface::tangential_damping, 0.5),
          .friction = value(&Surface::friction, 0),
          .surface_energy = surface_energy,
          .adhesion = std::sqrt(pi * surface_energy * compliance),
          .rolling_friction = value(&Surface::rolling_friction, 0),
          .rolling_stiffness = value(&Surface::rolling_stiffness, -1),
          .rolling_damping = value(&Surface::rolling_damping, -1),
          .twisting_friction = value(&Surface::twisting_friction, 0)};
}

HistoryLayout lay_out_history(const Model& model, const std::vector<Coefficients>& all) {
  HistoryLayout layout;
  const auto add = [&](int& start, int numbers, double Coefficients::* needed_by) {
    if (std::ranges::any_of(all, [&](const Coefficients& law) { return law.*needed_by > 0; })) {
      start = std::exchange(layout.width, layout.width + numbers);
    }
  };
  add(layout.sliding, 3, &Coefficients::friction);
  add(layout.rolling, 3, &Coefficients::rolling_friction);
  add(layout.twisting, 1, &Coefficients::twisting_friction);
  layout.neck = model.contact.normal == NormalLaw::jkr ? layout.width++ : -1;
  layout.age = model.merging ? layout.width++ : -1;
  layout.excess = model.merging || model.breakup ? layout.width++ : -1;
  return layout;
}

/// What lies in a periodic box must look the same from each image.
void check_periodicity(const Physics& physics) {
  const Box& box = physics.lattice.box();
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.periodic[axis]) {
      continue;
    }
    const Vec3 edge = 1 / length(box.cell[axis]) * box.cell[axis];
    for (std::size_t number = 1; const Wall& wall : physics.walls) {
      if ((wall.shape == Wall::Shape::plane ? std::abs(dot(wall.direction, edge))
                                            : length(cross(wall.direction, edge))) > 1e-12) {
        throw Error(fmt::format("wall {} must run along {}, because the box is periodic that way",
                                number, "xyz"[axis]));
      }
      ++number;
    }
    for (const Vec3& row : physics.model.gas.value_or(Gas{}).velocity_gradient) {
      if (std::abs(dot(row, edge)) > 1e-12 * length(row)) {
        throw Error(fmt::format("the gas velocity cannot change along {}, because the box is "
                                "periodic that way",
                                "xyz"[axis]));
      }
    }
  }
}

} // namespace

Physics::Physics(const Model& given, const Box& box)
    : model(checked(given)), lattice(box), walls(model.walls) {
  std::vector<Side> sides;
  for (const Material& material : model.materials) {
    const auto applies = [&](const auto& process) {
      return process && !material.fixed &&
             (process->materials.empty() ||
              std::ranges::contains(process->materials, material.name));
    };
    if (applies(model.burning)) {
      fuels.push_back(sides.size());
    }
    merges.push_back(applies(model.merging));
    breaks.push_back(applies(model.breakup));
    volumes.push_back(1 / material.density);
    sides.push_back({&material});
  }
  volumes.push_back(1 / model.burning.value_or(Burning()).oxide_density);
  for (Wall& wall : walls) {
    wall.direction = 1 / length(wall.direction) * wall.direction;
    const auto named = std::ranges::find(model.materials, wall.material, &Material::name);
    sides.push_back({named == model.materials.end() ? nullptr : &*named, &wall.surface});
  }
  for (const Material& material : model.materials) {
    for (const Side& side : sides) {
      coefficients.push_back(mix(model.contact, material, side));
    }
  }
  stickiest_ = std::ranges::max(coefficients, {}, &Coefficients::adhesion);
  if (collides()) {
    history = lay_out_history(model, coefficients);
  }
  check_periodicity(*this);
}

double Physics::longest_neck(double radius) const {
  if (model.contact.normal != NormalLaw::jkr) {
    return 0;
  }
  return 1.001 * jkr_stretch(jkr_fold(radius, stickiest_), model.contact.neck_break) / radius;
}

Array<std::uint8_t> Physics::materials_of(const Frame& frame,
                                          const Array<std::int64_t>& ids) const {
  const std::vector<Material>& all = model.materials;
  std::vector<std::uint8_t> for_grains;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (all.size() == 1 || !all[at].types.empty() ||
        !std::ranges::contains(walls, all[at].name, &Wall::material)) {
      for_grains.push_back(static_cast<std::uint8_t>(at));
    }
  }
  const auto material_of = [&](const std::string& type, std::size_t grain) {
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (std::ranges::contains(all[at].types, type)) {
        return static_cast<std::uint8_t>(at);
      }
    }
    if (const auto named = std::ranges::find(all, type, &Material::name); named != all.end()) {
      return static_cast<std::uint8_t>(named - all.begin());
    }
    if (for_grains.size() == 1 && (type.empty() || all[for_grains[0]].types.empty())) {
      return for_grains[0];
    }
    throw Error(type.empty() ? "there are several materials, so the grains need a type column"
                             : fmt::format("grain {} is of type {}, which no material lists in its "
                                           "types or has as its name",
                                           ids[grain], type));
  };
  Array<std::uint8_t> materials(frame.size());
  std::map<std::int32_t, std::uint8_t> known;
  for (std::size_t grain = 0; grain < frame.size(); ++grain) {
    const std::int32_t type = frame.types.empty() ? 0 : frame.types[grain];
    const auto [entry, fresh] = known.try_emplace(type);
    if (fresh) {
      const bool named = type >= 1 && type <= std::ssize(frame.type_names);
      entry->second = material_of(frame.types.empty() ? ""
                                  : named             ? frame.type_names[type - 1]
                                                      : std::to_string(type),
                                  grain);
    }
    materials[grain] = entry->second;
  }
  return materials;
}

} // namespace graintouch::dem
