#include "pack/recipe.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace graintouch::packing {

void Recipe::read(io::Settings& table) {
  table.choice("shape", shape, {"periodic", "cloud"});
  table.needed("count", count, {1, double(max_grains), "from 1 to 2e9"});
  table.key("seed", seed);
  table.tables(
      "species", species,
      [](io::Settings& one, Species& kind) {
        kind.sizes.read(one);
        one.key("mass_share", kind.mass_share, io::positive);
        one.key("number_share", kind.number_share, io::positive);
        one.key("density", kind.density, io::positive);
        one.require(!kind.mass_share || !kind.number_share, "number_share",
                    "and mass_share cannot both be given");
      },
      &Species::name);
  table.require(!species.empty(), "species", "needs a table, as in [pack.species.aluminium]");
  const auto all_have = [&](std::optional<double> Species::* value) {
    return std::ranges::all_of(species,
                               [&](const Species& kind) { return (kind.*value).has_value(); });
  };
  table.require(species.size() == 1 || all_have(&Species::mass_share) ||
                    all_have(&Species::number_share),
                "species", "must all have a mass_share, or all a number_share");
  table.require(all_have(&Species::density) ||
                    std::ranges::none_of(
                        species, [](const Species& kind) { return kind.density.has_value(); }),
                "species", "must all have a density, or none");
  if (shape == Shape::periodic) {
    table.needed("fraction", fraction, {1e-12, 1, "above 0 and at most 1"});
    table.key("aspect", aspect, {1e-3, 1e3, "from 0.001 to 1000"});
    return;
  }
  table.needed("spread", spread, {1e-15, 1e15, "from 1e-15 to 1e15"});
  table.key("centre_diameter", centre_diameter, {1e-15, 1e15, "from 1e-15 to 1e15"});
  centre_species = species.size() == 1 ? species[0].name : "";
  table.key("centre_species", centre_species);
  table.require(!centre_diameter || std::ranges::contains(species, centre_species, &Species::name),
                "centre_species", "must name one of the species");
}

} // namespace graintouch::packing
