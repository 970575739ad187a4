#include "dem/composition.hpp"

#include "dem/burning.hpp"
#include "io/text.hpp"

namespace graintouch::dem {

std::optional<Ledger> ledger_of(const Engine& engine, const Array<Impulse>& drag_impulses) {
  const Physics& physics = engine.physics();
  if (!physics.evolves()) {
    return std::nullopt;
  }
  const Grains& grains = engine.grains();
  const Books& books = engine.books();
  std::vector<Sum> sums(grains.contents_width);
  Impulse drag = books.earlier_drag;
  for (std::size_t grain = 0; grain < grains.size(); ++grain) {
    for (std::size_t at = 0; at < sums.size(); ++at) {
      sums[at] += grains.contents_of(grain)[at];
    }
    drag.add(drag_impulses.empty() ? Impulse{} : drag_impulses[grain]);
  }
  std::vector<double> all(sums.size());
  std::ranges::transform(sums, all.begin(), &Sum::value);
  std::vector<std::pair<std::string, double>> species;
  species.reserve(physics.model.materials.size());
  for (const Material& material : physics.model.materials) {
    species.emplace_back(material.name, all[species.size()]);
  }
  return Ledger{.mass = physics.mass_in(all),
                .species = species,
                .metal_mass = physics.metal_in(all),
                .oxide_mass = all[physics.oxide()],
                .gas_mass = books.gas_mass.value(),
                .burn_rate = burn_rate(grains, physics),
                .merges = books.merges,
                .breakups = books.breakups,
                .burnouts = books.burnouts,
                .burnt_momentum = books.burnt.momentum,
                .burnt_angular_momentum = books.burnt.angular_momentum,
                .drag_momentum = drag.linear,
                .drag_angular_momentum = drag.angular,
                .merging_energy = books.merging_energy,
                .breakup_energy = books.breakup_energy,
                .burning_energy = books.burnt.energy,
                .reshaping_energy = books.reshaping_energy};
}

std::string species_column(const std::string& material, const Table& table) {
  std::string name = "mass_of_" + io::lowercase(material);
  std::ranges::replace_if(
      name, [](char letter) { return !io::is_digit(letter) && (letter < 'a' || letter > 'z'); },
      '_');
  while (std::ranges::contains(table, name, &Column::name)) {
    name += '_';
  }
  return name;
}

Table composition_of(const Engine& engine, const Analysis* analysis) {
  engine.check_health();
  const Physics& physics = engine.physics();
  const Grains& grains = engine.grains();
  if (analysis != nullptr && analysis->grains.agglomerate.size() != grains.size()) {
    throw Error("the analysis is not of these grains");
  }
  Table table;
  const auto add = [&](std::string name, const auto& mass_in) {
    std::vector<double> masses(analysis != nullptr ? analysis->agglomerates.size() : grains.size());
    for (std::size_t grain = 0; grain < grains.size(); ++grain) {
      const std::int32_t row = analysis != nullptr
                                   ? analysis->grains.agglomerate[grains.rows[grain]]
                                   : grains.rows[grain];
      if (row >= 0) {
        masses.at(row) += mass_in(grains.contents_of(grain));
      }
    }
    table.push_back(column_of(std::move(name), masses, std::identity()));
  };
  if (physics.evolves()) {
    for (std::size_t at = 0; at < physics.oxide(); ++at) {
      add(species_column(physics.model.materials[at].name, table),
          [&](auto contents) { return contents[at]; });
    }
    add("metal_mass", [&](auto contents) { return physics.metal_in(contents); });
    add("oxide_mass", [&](auto contents) { return contents[physics.oxide()]; });
    add("gas_mass", [&](auto contents) { return contents[physics.gas()]; });
  }
  return table;
}

} // namespace graintouch::dem
