// The names that the solver's results have in files, in JSON and in Python.
#include "graintouch/simulation.hpp"

namespace graintouch {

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
  return table;
}

} // namespace graintouch
