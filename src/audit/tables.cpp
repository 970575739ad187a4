// The names that an audit's results have in files, in JSON and in Python.
#include "graintouch/audit.hpp"

namespace graintouch {
namespace {

const std::vector<std::string> place_names{"home", "face", "edge", "corner", "beyond", "unknown"};

/// Builds a table of one row.
struct Row {
  template <class Value> void add(std::string name, Value value) {
    table.push_back(column_of(std::move(name), std::array{value}, std::identity()));
  }

  void add(const std::string& suffix, const Census& census, double exposed_area) {
    add("agglomerates" + suffix, census.agglomerates);
    add("lone_grains" + suffix, census.lone_grains);
    add("largest_agglomerate" + suffix, census.largest_agglomerate);
    add("exposed_area" + suffix, exposed_area);
  }

  void add(const std::string& prefix, const GridWork& work) {
    add(prefix + "distance_checks", work.distance_checks);
    add_count(prefix + "lookups", work.lookups);
  }

  /// As an integer, unless it is too large for one.
  void add_count(std::string name, double count) {
    count < 0x1p63 ? add(std::move(name), static_cast<std::int64_t>(count))
                   : add(std::move(name), count);
  }

  Table table;
};

} // namespace

Table table_of(const Audit& audit) {
  Row row;
  row.add("passed", audit.passed);
  row.add("grains", audit.grains);
  row.add("contacts", audit.contacts);
  row.add("found", audit.found);
  row.add("missed", audit.missed);
  if (const auto& grid = audit.grid) {
    row.add("guaranteed", grid->guaranteed);
    row.add("d_max", grid->d_max);
    row.add_count("required_shell", grid->required_shell);
    row.add("oversized", grid->oversized);
    row.add("", GridWork(*grid));
    for (const Place place :
         {Place::home, Place::face, Place::edge, Place::corner, Place::beyond}) {
      row.add("missed_" + place_names[static_cast<int>(place)],
              audit.missed_at[static_cast<int>(place)]);
    }
  }
  if (const auto& advice = audit.advice) {
    row.add("outliers", advice->outliers);
    row.add("d_max_without_outliers", advice->d_max_without_outliers);
    row.add("recommended_cell_size", advice->grid.cell_size);
    row.add("recommended_shell", advice->grid.shell);
    row.add("recommended_split_largest", advice->grid.split_largest);
    row.add("recommended_", GridWork(*advice));
  }
  if (const auto& list = audit.list) {
    row.add("listed", list->listed);
    row.add("extra", list->extra);
    row.add("repeated", list->repeated);
    row.add("undecided", list->undecided);
    row.add("ignored", list->ignored);
    row.add("full_list", list->full_list);
    row.add("counts_from_one", list->counts_from_one);
  }
  const auto& damage = audit.damage;
  row.add("split_agglomerates", std::ssize(audit.splits()));
  row.add("burn_rate_error", damage ? damage->burn_rate_error : 0);
  if (damage) {
    row.add("", damage->census, damage->exposed_area);
    row.add("_without_missed", damage->census_without_missed, damage->exposed_area_without_missed);
  }
  return std::move(row.table);
}

Table table_of(std::span<const Finding> rows) {
  return {column_of("i", rows, &Finding::i), column_of("j", rows, &Finding::j),
          column_of("finding", rows, &Finding::kind, {"missed", "extra", "repeated", "undecided"}),
          column_of("place", rows, &Finding::place, place_names),
          column_of("overlap", rows, &Finding::overlap)};
}

Table table_of(std::span<const Split> rows) {
  return {column_of("first_id", rows, &Split::first_id), column_of("grains", rows, &Split::grains),
          column_of("pieces", rows, &Split::pieces),
          column_of("largest_piece", rows, &Split::largest_piece)};
}

} // namespace graintouch
