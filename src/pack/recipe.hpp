#pragma once

#include "graintouch/frame.hpp"
#include "pack/sizes.hpp"

namespace graintouch::packing {

struct Species {
  std::string name;
  Sizes sizes;
  std::optional<double> mass_share, number_share, density;
};

/// The `[pack]` table of a case file.
struct Recipe {
  enum class Shape : std::uint8_t { periodic, cloud };

  Shape shape = Shape::periodic;
  std::int64_t count = 0;
  std::int64_t seed = 1;
  double fraction = 0;
  Vec3 aspect{1, 1, 1};
  double spread = 0;
  std::optional<double> centre_diameter;
  std::string centre_species;
  std::vector<Species> species;

  void read(io::Settings& table);
};

Frame pack(const Recipe& recipe, int threads);

} // namespace graintouch::packing
