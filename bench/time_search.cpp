// Times one search engine on one cloud, and prints the figures as JSON.
#include <fstream>
#include <iostream>

#include <CLI/CLI.hpp>
#include <hwy/targets.h>
#include <nlohmann/json.hpp>

#include "graintouch/analysis.hpp"
#include "peers.hpp"
#include "stopwatch.hpp"

namespace {

struct Settings {
  std::string engine;
  std::string file;
  int threads = 1;
  double seconds = 1;
  double periodic_edge = 0;
  double skin = 0;
  bool avx2 = false;
  graintouch::Outputs outputs;
};

double status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; word != key && status >> word;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes * 1024;
}

nlohmann::json measure(const Settings& settings) {
  const Cloud cloud = read_rows(settings.file);
  const double edge = settings.periodic_edge;
  const auto box =
      graintouch::Box::orthogonal({}, {edge, edge, edge}, {edge > 0, edge > 0, edge > 0});
  graintouch::ContactFinder finder(settings.threads, settings.skin);
  std::vector<graintouch::Pair> pairs;
  graintouch::Statistics statistics;
  const auto search = [&] {
    if (settings.engine == "graintouch") {
      return finder.find(cloud.centers, cloud.radii, box, 0, settings.outputs).pairs.size();
    }
    if (settings.engine == "analyze") {
      statistics = graintouch::analyze({cloud.centers, cloud.radii, box},
                                       {.listed_links = 3, .threads = settings.threads})
                       .statistics;
      return static_cast<std::size_t>(statistics.contacts);
    }
    (settings.engine == "cgal" ? cgal_search : nanoflann_search)(cloud, pairs);
    return pairs.size();
  };

  const double resident_before = status_bytes("VmRSS:");
  std::vector<double> times;
  std::size_t contacts = 0;
  double spent = 0;
  while (times.size() < 3 || spent < 1000 * settings.seconds) {
    spent += times.emplace_back(milliseconds([&] { contacts = search(); }));
  }
  return {{"contacts", contacts},
          {"exposed_area", statistics.exposed_area},
          {"volume", statistics.volume},
          {"first_ms", times.front()},
          {"ms", median({times.begin() + 1, times.end()})},
          {"working_bytes", status_bytes("VmHWM:") - resident_before -
                                static_cast<double>(contacts * sizeof(graintouch::Pair))},
          {"instruction_set", graintouch::instruction_set()}};
}

} // namespace

int main(int argc, char** argv) try {
  Settings settings;
  CLI::App app("Times a contact search. `ms` is the median of the calls after the first.");
  app.add_option("engine", settings.engine)
      ->required()
      ->check(CLI::IsMember({"graintouch", "analyze", "nanoflann", "cgal"}));
  app.add_option("file", settings.file, "Rows of x, y, z and radius as raw doubles")
      ->required()
      ->check(CLI::ExistingFile);
  app.add_option("--threads", settings.threads);
  app.add_option("--seconds", settings.seconds, "How long to keep repeating");
  app.add_option("--periodic-edge", settings.periodic_edge, "A periodic cube from the origin");
  app.add_option("--skin", settings.skin);
  app.add_flag("--avx2", settings.avx2, "Use nothing newer than AVX2");
  app.add_flag("--shifts", settings.outputs.shifts);
  app.add_flag("--overlaps", settings.outputs.overlaps);
  app.add_flag("--sorted", settings.outputs.sorted);
  CLI11_PARSE(app, argc, argv);
  if (settings.avx2) {
    hwy::DisableTargets(HWY_AVX2 - 1);
  }
  std::cout << measure(settings) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
