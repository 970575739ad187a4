#include "dem/checkpoint.hpp"

#include "dem/model_settings.hpp"

namespace graintouch::dem {
namespace {

/// The parts that are stored as they are held. `Archive` reads or writes them.
template <class Archive, class SomeClock, class SomeGrains>
void transfer(Archive& archive, SomeClock& clock, SomeGrains& grains, Box& box,
              Histories& histories) {
  archive.value("step", clock.step);
  archive.value("time_step", clock.time_step);
  archive.value("last_step", clock.last_step);
  archive.value("epoch_step", clock.epoch_step);
  archive.value("epoch_time", clock.epoch_time);
  archive.value("coupling_time", clock.coupling_time);
  archive.value("caution", clock.caution);
  archive.value("burn_time", clock.burn_time);
  archive.value("recast_step", clock.recast_step);
  archive.value("pairs_per_grain", clock.pairs_per_grain);
  archive.value("growth", clock.growth);
  archive.value("skin", clock.skin);
  archive.value("search_step", clock.search_step);
  archive.value("allowance", clock.allowance);
  archive.value("move_error", clock.move_error);
  archive.value("origin", box.origin);
  archive.value("cell", box.cell);
  archive.value("periodic", box.periodic);
  archive.array("ids", grains.ids);
  archive.array("types", grains.types);
  archive.array("rows", grains.rows);
  archive.array("materials", grains.materials);
  archive.array("anchors", grains.anchors);
  archive.array("gas_velocities", grains.gas_velocities);
  archive.array("drag_impulses", grains.drag_impulses);
  archive.array("contents", grains.contents);
  archive.array("exposed_shares", grains.exposed_shares);
  archive.value("center", grains.center);
  static_assert(sizeof(Row) == 12);
  archive.array("contacts", histories.rows);
  archive.array("histories", histories.values);
}

template <class Archive, class SomeBooks, class SomePairs>
void transfer(Archive& archive, SomeBooks& books, SomePairs& ripe) {
  archive.value("gas_mass", books.gas_mass);
  archive.value("burnt", books.burnt);
  archive.value("earlier_drag", books.earlier_drag);
  archive.value("merging_energy", books.merging_energy);
  archive.value("breakup_energy", books.breakup_energy);
  archive.value("reshaping_energy", books.reshaping_energy);
  archive.value("merges", books.merges);
  archive.value("breakups", books.breakups);
  archive.value("burnouts", books.burnouts);
  archive.value("next_id", books.next_id);
  archive.value("first_radius", books.first_radius);
  static_assert(sizeof(Lineage) == 48);
  archive.array("lineage", books.lineage);
  archive.array("ripe", ripe.rows);
}

template <class Visit> void each_body_member(const Visit& visit) {
  visit("centers", &Body::center);
  visit("velocities", &Body::velocity);
  visit("spins", &Body::spin);
  visit("radii", &Body::radius);
}

void check_sizes(const io::ArchiveReader& archive, const Physics& physics, const Grains& grains,
                 const Histories& histories) {
  const std::size_t count = grains.size();
  const auto all_or_none = [&](std::size_t size) { return size == 0 || size == count; };
  archive.expect(grains.ids.size() == count && grains.materials.size() == count &&
                     grains.anchors.size() == count && all_or_none(grains.types.size()) &&
                     all_or_none(grains.gas_velocities.size()) &&
                     grains.drag_impulses.size() == (physics.model.gas ? count : 0) &&
                     grains.contents.size() == count * grains.contents_width &&
                     grains.exposed_shares.size() == (physics.model.burning ? count : 0) &&
                     grains.center < (physics.model.attraction ? std::ssize(grains) : 0) &&
                     histories.values.size() == histories.rows.size() * physics.history.width,
                 "count of grains");
  const auto within = [](std::int64_t number, std::size_t limit) {
    return std::size_t(number) < limit;
  };
  archive.expect(std::ranges::all_of(grains.rows, [&](auto row) { return within(row, count); }) &&
                     std::ranges::all_of(
                         grains.materials,
                         [&](auto one) { return within(one, physics.model.materials.size()); }) &&
                     std::ranges::all_of(histories.rows,
                                         [&](const Row& row) {
                                           return within(row.i, count) &&
                                                  within(row.j,
                                                         row.wall ? physics.walls.size() : count);
                                         }),
                 "numbering");
}

} // namespace

void save_engine(const Engine& engine, io::ArchiveWriter& archive) {
  engine.check_health();
  const Grains& grains = engine.grains();
  Box box = engine.physics().lattice.box();
  Histories histories = histories_of(engine.blocks(), engine.physics(), engine.threads());
  transfer(archive, engine.books(), engine.ripe());
  archive.array("model", toml_of(engine.physics().model));
  transfer(archive, engine.clock(), grains, box, histories);
  each_body_member([&]<class Value>(const char* name, Value Body::* member) {
    Array<Value> values(grains.size());
    for (std::size_t grain = 0; grain < grains.size(); ++grain) {
      values[grain] = grains.bodies[grain].*member;
    }
    archive.array(name, values);
  });
  for (std::size_t number = 0; const std::string& name : grains.type_names) {
    archive.array("type_name_" + std::to_string(++number), name);
  }
}

Engine load_engine(const io::ArchiveReader& archive, int threads) {
  Clock clock;
  Grains grains;
  Box box;
  Histories histories;
  transfer(archive, clock, grains, box, histories);
  Physics physics(parse_model(archive.part("model")), box);
  Books books;
  Histories ripe;
  transfer(archive, books, ripe);
  grains.contents_width = physics.evolves() ? physics.gas() + 1 : 0;
  check_sizes(archive, physics, grains, histories);
  grains.bodies.resize(grains.size());
  each_body_member([&]<class Value>(const char* name, Value Body::* member) {
    Array<Value> values;
    archive.array(name, values);
    archive.expect(values.size() == grains.size(), "count of grains");
    for (std::size_t grain = 0; grain < grains.size(); ++grain) {
      grains.bodies[grain].*member = values[grain];
    }
  });
  for (std::string name;
       archive.has(name = "type_name_" + std::to_string(grains.type_names.size() + 1));) {
    grains.type_names.emplace_back(archive.part(name));
  }
  for (std::size_t grain = 0; grain < grains.size(); ++grain) {
    grains.weigh(grain, physics);
  }
  return {std::move(physics), std::move(grains), histories, clock,
          std::move(books),   std::move(ripe),   threads};
}

} // namespace graintouch::dem
