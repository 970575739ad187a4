// The names that results have in files, in JSON and in Python.
#include "graintouch/events.hpp"

namespace graintouch {
namespace {

template <class Rows> void add_census(Table& table, const Rows& rows) {
  table.insert(table.end(), {column_of("agglomerates", rows, &Census::agglomerates),
                             column_of("lone_grains", rows, &Census::lone_grains),
                             column_of("largest_agglomerate", rows, &Census::largest_agglomerate)});
}

} // namespace

Table table_of(const GrainResults& grains) {
  Table table{{"agglomerate", grains.agglomerate},
              {"coordination", grains.coordination},
              {"exposed_area", grains.exposed_area}};
  if (!grains.unwrapped.empty()) {
    add_axes(table, "unwrapped_", grains.unwrapped, std::identity());
  }
  return table;
}

Table table_of(std::span<const Statistics> series) {
  Table table;
  const auto add = [&](std::string name, const auto& value) {
    table.push_back(column_of(std::move(name), series, value));
  };
  add("grains", &Statistics::grains);
  add("contacts", &Statistics::contacts);
  add("links", &Statistics::links);
  add_census(table, series);
  for (const auto& [name, count] : {std::pair("agglomerates", &Census::agglomerates),
                                    {"lone_grains", &Census::lone_grains},
                                    {"largest_agglomerate", &Census::largest_agglomerate}}) {
    add(name + std::string("_by_contacts"),
        [count = count](const Statistics& row) { return row.by_contacts.*count; });
  }
  add("spanning_agglomerates", &Statistics::spanning_agglomerates);
  add("fragile_links", &Statistics::fragile_links);
  add("mean_coordination", &Statistics::mean_coordination);
  add("agglomerated_mass_share", &Statistics::agglomerated_mass_share);
  add("exposed_area", &Statistics::exposed_area);
  add("covered_area", &Statistics::covered_area);
  add("volume", &Statistics::volume);
  add("summed_volume", &Statistics::summed_volume);
  add("d_max", &Statistics::d_max);
  for (const auto& [basis, by] :
       {std::pair("_by_number", &Statistics::by_number), {"_by_volume", &Statistics::by_volume}}) {
    for (const auto& [name, d] : {std::pair("d10", &Percentiles::d10),
                                  {"d50", &Percentiles::d50},
                                  {"d90", &Percentiles::d90}}) {
      add(name + std::string(basis),
          [by = by, d = d](const Statistics& row) { return row.*by.*d; });
    }
  }
  add("d32", &Statistics::d32);
  add("d43", &Statistics::d43);
  for (const auto& [name, value] : {std::pair("fractal_dimension", &FractalFit::dimension),
                                    {"fractal_dimension_error", &FractalFit::standard_error},
                                    {"fractal_prefactor", &FractalFit::prefactor}}) {
    add(name, [value = value](const Statistics& row) {
      return row.fractal ? *row.fractal.*value : std::numeric_limits<double>::quiet_NaN();
    });
  }
  return table;
}

Table table_of(std::span<const Agglomerate> rows) {
  Table table{column_of("agglomerate", rows, [&](const auto& row) { return &row - rows.data(); }),
              column_of("first_id", rows, &Agglomerate::first_id),
              column_of("grains", rows, &Agglomerate::grains),
              column_of("mass", rows, &Agglomerate::mass),
              column_of("volume", rows, &Agglomerate::volume),
              column_of("equivalent_diameter", rows, &Agglomerate::equivalent_diameter)};
  add_axes(table, "center_", rows, &Agglomerate::center);
  table.insert(table.end(),
               {column_of("radius_of_gyration", rows, &Agglomerate::radius_of_gyration),
                column_of("geometric_mean_radius", rows, &Agglomerate::geometric_mean_radius),
                column_of("exposed_area", rows, &Agglomerate::exposed_area),
                column_of("covered_area", rows, &Agglomerate::covered_area)});
  add_axes(table, "spans_", rows, &Agglomerate::spans);
  return table;
}

Table table_of(std::span<const FragileLink> rows) {
  return {column_of("i", rows, &FragileLink::i),
          column_of("j", rows, &FragileLink::j),
          column_of("agglomerate", rows, &FragileLink::agglomerate),
          column_of("mass_at_stake", rows, &FragileLink::mass_at_stake),
          column_of("grains_at_stake", rows, &FragileLink::grains_at_stake),
          column_of("overlap", rows, &FragileLink::overlap)};
}

Table table_of(std::span<const SweepStep> rows) {
  Table table{column_of("gap", rows, &SweepStep::gap)};
  add_census(table, rows);
  table.push_back(column_of("d43", rows, &SweepStep::d43));
  table.push_back(column_of("agglomerated_mass_share", rows, &SweepStep::agglomerated_mass_share));
  return table;
}

Table table_of(std::span<const Event> rows) {
  return {column_of("event", rows, &Event::kind, {"merge", "split"}),
          column_of("whole", rows, &Event::whole),
          column_of("whole_grains", rows, &Event::whole_grains),
          column_of("part", rows, &Event::part),
          column_of("part_grains", rows, &Event::part_grains)};
}

} // namespace graintouch
