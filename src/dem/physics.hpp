#pragma once

#include <numeric>
#include <span>

#include "core/lattice.hpp"
#include "dem/laws.hpp"
#include "graintouch/frame.hpp"

namespace graintouch::dem {

/// Where each part of a contact's history starts among its numbers, or -1 if no law needs it.
struct HistoryLayout {
  int sliding = -1;
  int rolling = -1;
  int twisting = -1;
  /// 1 while a JKR neck holds.
  int neck = -1;
  /// How long the grains have touched, or -1 once they have been considered for merging.
  int age = -1;
  /// The overlap that a merge or a breakup made. It bears no force, and goes as the grains part.
  int excess = -1;
  int width = 0;

  static constexpr int max_width = 10;
};

/// A checked model in its box, in the form that the steps read.
struct Physics {
  /// Throws `Error` for a bad model, or one that does not suit the box.
  Physics(const Model& given, const Box& box);

  Model model;
  Lattice lattice;
  /// The model's, with directions of length 1.
  std::vector<Wall> walls;
  /// For each material, a row with each material and then each wall.
  std::vector<Coefficients> coefficients;
  HistoryLayout history;
  /// For each material.
  std::vector<bool> merges, breaks;
  /// The materials that burn.
  std::vector<std::size_t> fuels;
  /// A grain's contents are its mass of each material, its oxide, and the gas that it has given
  /// off. These are the volumes of a kilogram of each but the last.
  std::vector<double> volumes;

  [[nodiscard]] bool evolves() const { return model.merging || model.breakup || model.burning; }
  [[nodiscard]] std::size_t oxide() const { return model.materials.size(); }
  [[nodiscard]] std::size_t gas() const { return oxide() + 1; }

  [[nodiscard]] double mass_in(std::span<const double> contents) const {
    return std::accumulate(contents.begin(), contents.end() - 1, 0.0);
  }
  [[nodiscard]] double metal_in(std::span<const double> contents) const {
    double metal = 0;
    for (const std::size_t material : fuels) {
      metal += contents[material];
    }
    return metal;
  }

  [[nodiscard]] bool collides() const { return model.contact.normal != NormalLaw::none; }

  [[nodiscard]] std::size_t pair_kind(std::size_t material, std::size_t other) const {
    return material * (model.materials.size() + walls.size()) + other;
  }
  [[nodiscard]] std::size_t wall_kind(std::size_t material, std::size_t wall) const {
    return pair_kind(material, model.materials.size() + wall);
  }

  /// The widest gap that a neck can span, if the reduced radius is at most this.
  [[nodiscard]] double longest_neck(double radius) const;

  /// Gravity less buoyancy.
  [[nodiscard]] Vec3 fall(double radius, double mobility) const {
    const double displaced = model.gas ? model.gas->density * sphere_volume(radius) * mobility : 0;
    return (mobility > 0 ? 1 - displaced : 0) * model.gravity;
  }

  /// Each grain's position in `model.materials`. Throws `Error` for a type that has none.
  [[nodiscard]] Array<std::uint8_t> materials_of(const Frame& frame,
                                                 const Array<std::int64_t>& ids) const;

private:
  Coefficients stickiest_{};
};

} // namespace graintouch::dem
