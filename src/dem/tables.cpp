// The names that the solver's results have in files, in JSON and in Python.
#include "dem/composition.hpp"

namespace graintouch {
namespace {

/// A column of words counts them with 32 bits.
enum class EventNumber : std::uint8_t {};

void add_ledger(const Ledger& ledger, Table& table) {
  const std::span row(&ledger, 1);
  const auto add = [&](std::string name, const auto& value) {
    table.push_back(column_of(std::move(name), row, value));
  };
  add("mass", &Ledger::mass);
  for (const auto& species : ledger.species) {
    add(dem::species_column(species.first, table),
        [&](const Ledger& /*row*/) { return species.second; });
  }
  add("metal_mass", &Ledger::metal_mass);
  add("oxide_mass", &Ledger::oxide_mass);
  add("gas_mass", &Ledger::gas_mass);
  add("burn_rate", &Ledger::burn_rate);
  add("merges", &Ledger::merges);
  add("breakups", &Ledger::breakups);
  add("burnouts", &Ledger::burnouts);
  add_axes(table, "burnt_momentum_", row, &Ledger::burnt_momentum);
  add_axes(table, "burnt_angular_momentum_", row, &Ledger::burnt_angular_momentum);
  add_axes(table, "drag_momentum_", row, &Ledger::drag_momentum);
  add_axes(table, "drag_angular_momentum_", row, &Ledger::drag_angular_momentum);
  add("merging_energy", &Ledger::merging_energy);
  add("breakup_energy", &Ledger::breakup_energy);
  add("burning_energy", &Ledger::burning_energy);
  add("reshaping_energy", &Ledger::reshaping_energy);
}

} // namespace

Table table_of(const Totals& totals) {
  const std::span row(&totals, 1);
  Table table{column_of("step", row, &Totals::step),
              column_of("time", row, &Totals::time),
              column_of("time_step", row, &Totals::time_step),
              column_of("kinetic_energy", row, &Totals::kinetic_energy),
              column_of("rotational_energy", row, &Totals::rotational_energy),
              column_of("contact_energy", row, &Totals::contact_energy),
              column_of("potential_energy", row, &Totals::potential_energy),
              column_of("total_energy", row, [](const Totals& all) {
                return all.kinetic_energy + all.rotational_energy + all.contact_energy +
                       all.potential_energy;
              })};
  add_axes(table, "momentum_", row, &Totals::momentum);
  add_axes(table, "angular_momentum_", row, &Totals::angular_momentum);
  for (std::size_t number = 0; const Vec3& force : totals.wall_forces) {
    add_axes(table, "wall_" + std::to_string(++number) + "_force_", std::span(&force, 1),
             std::identity());
  }
  if (totals.ledger) {
    add_ledger(*totals.ledger, table);
  }
  return table;
}

Table table_of(std::span<const Lineage> lineage) {
  return {column_of("step", lineage, &Lineage::step),
          column_of("time", lineage, &Lineage::time),
          column_of("event", lineage, [](const Lineage& row) { return EventNumber(row.kind); },
                    {"merge", "breakup", "burnout"}),
          column_of("parent", lineage, &Lineage::parent),
          column_of("child", lineage, &Lineage::child),
          column_of("mass", lineage, &Lineage::mass)};
}

} // namespace graintouch
