// Times each C++ call on the folder's cloud.dump, under the names of survey_calls.py.
#include <fstream>
#include <functional>

#include <fmt/core.h>

#include "graintouch/graintouch.hpp"
#include "stopwatch.hpp"

namespace {

using namespace graintouch;

void time(const std::string& name, const std::function<void()>& call) {
  std::vector<double> times;
  for (double spent = 0; spent < 100;) {
    spent += times.emplace_back(milliseconds(call));
  }
  fmt::print("{{\"call\":\"{}\",\"ms\":{}}}\n", name, std::ranges::min(times));
}

void time_searches(const Frame& frame) {
  const auto find = [&](Outputs outputs) {
    outputs.shifts = frame.box.any_periodic();
    return find_contacts(frame.centers, frame.radii, frame.box, 0, 0, outputs);
  };
  time("find_contacts", [&] { find({}); });
  time("sorted, with overlaps", [&] { find({.overlaps = true, .sorted = true}); });
  time("count_contacts", [&] { count_contacts(frame.centers, frame.radii, frame.box); });
  for (const double skin : {0.0, 0.1}) {
    ContactFinder finder(0, skin);
    const auto again = [&] {
      finder.find(frame.centers, frame.radii, frame.box, 0, {.shifts = frame.box.any_periodic()});
    };
    again();
    time(skin == 0 ? "finder" : "finder with a skin", again);
  }
  const Contacts found = find({.overlaps = true});
  time("coordination", [&] { coordination(found, frame.size()); });
  for (const std::string name : {"pairs.csv", "pairs.vtp"}) {
    time("write " + name, [&] {
      Writer writer(name);
      writer.add_contacts(frame, found);
      writer.commit();
    });
  }
}

void time_analyses(const Frame& frame) {
  time("analyze", [&] { analyze(frame); });
  time("analyze with a sweep", [&] { analyze(frame, {.sweep = 0.1}); });
  time("analyze with a shell", [&] { analyze(frame, {.oxide_shell = 0.02}); });
  const Analysis analysis = analyze(frame);
  EventTracker tracker;
  tracker.next(frame, analysis);
  time("EventTracker.next", [&] { tracker.next(frame, analysis); });
  const double largest = std::ranges::max(frame.radii);
  time("audit, safe", [&] { audit(frame, {.grid = SectorGrid{2.01 * largest}}); });
  const double usual = median({frame.radii.begin(), frame.radii.end()});
  time("audit, lossy", [&] { audit(frame, {.grid = SectorGrid{usual}}); });
  time("audit of pairs", [&] {
    const std::optional<PairList> list = PairReader("pairs.csv").list_for(frame);
    audit(frame, {.pairs = &*list});
  });
}

void time_files(const Frame& frame) {
  for (const std::string name : {"a.csv", "a.dump", "a.xyz", "a.vtp", "a.csv.gz"}) {
    time("write " + name, [&] { write(name, frame); });
    time("read " + name, [&] { read(name); });
  }
  time("read a.npy", [&] { read("a.npy"); });
}

void time_solver(const Frame& frame) {
  std::ifstream file("model.toml");
  const Model model = parse_model(std::string(std::istreambuf_iterator<char>(file), {}));
  time("Simulation", [&] { const Simulation simulation(frame, model); });
  Simulation simulation(frame, model);
  time("advance(10)", [&] { simulation.advance(10); });
  time("Simulation.frame", [&] { std::ignore = simulation.frame(); });
  time("Simulation.totals", [&] { std::ignore = simulation.totals(); });
  time("Simulation.contacts", [&] { std::ignore = simulation.contacts(); });
  time("Simulation.analyze", [&] { std::ignore = simulation.analyze(); });
  time("Simulation.verify", [&] { simulation.verify(); });
  const std::vector<Vec3> flow(frame.size());
  time("set_gas_velocities", [&] { simulation.set_gas_velocities(flow); });
  time("gas_reactions", [&] { std::ignore = simulation.gas_reactions(); });
  const Frame now = simulation.frame();
  time("set_grains", [&] { simulation.set_grains(now); });
  time("save", [&] { simulation.save("a.gt"); });
  time("load", [&] { Simulation::load("a.gt"); });
}

} // namespace

int main(int argc, char** /*argv*/) {
  const Frame frame = read("cloud.dump");
  time_searches(frame);
  time_analyses(frame);
  time_files(frame);
  if (argc > 1) {
    time_solver(frame);
  }
}
