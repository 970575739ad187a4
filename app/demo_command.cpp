#include <chrono>

#include <fmt/core.h>

#include "audit_text.hpp"
#include "plain_searches.hpp"

namespace graintouch::app {
namespace {

constexpr char reference_cloud[] =
#include "reference_cloud.inc"
    ;

/// The best of a few runs, in seconds.
template <class Search> double time_of(const Search& search) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int run = 0; run < 9; ++run) {
    const auto start = std::chrono::steady_clock::now();
    search();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

/// The table of searches, as text and as JSON.
class Race {
public:
  Race(const Frame& frame, std::int64_t contacts) : frame_(frame), contacts_(contacts) {
    add_line("search", "cell size", "shell", "stencil", "split", "checks", "lookups", "missed",
             "guaranteed", "time");
  }

  void run_all_pairs() {
    Tally tally;
    const double seconds = time_of([&] { tally = search_all_pairs(frame_); });
    add("all pairs", nullptr, &tally, tally.found, true, seconds);
  }

  void run_sectors(const SectorGrid& grid) {
    Tally tally;
    const double seconds = time_of([&] { tally = search_sectors(frame_, grid); });
    add("sectors", &grid, &tally, tally.found, audit(frame_, {.grid = grid}).grid->guaranteed,
        seconds);
  }

  void run_graintouch() {
    ContactFinder finder(1);
    std::int64_t found = 0;
    const double seconds =
        time_of([&] { found = std::ssize(finder.find(frame_.centers, frame_.radii).pairs); });
    add("graintouch", nullptr, nullptr, found, true, seconds);
  }

  std::string text;
  Json rows = Json::array();

private:
  template <class... Cells> void add_line(const Cells&... cells) {
    text +=
        fmt::format("{:10} {:>10} {:>5} {:>7} {:>5} {:>10} {:>10} {:>6} {:>10} {:>9}\n", cells...);
  }

  void add(const char* search, const SectorGrid* grid, const Tally* tally, std::int64_t found,
           bool guaranteed, double seconds) {
    Json row{{"search", search}};
    if (grid != nullptr) {
      row.update({{"cell_size", grid->cell_size},
                  {"shell", grid->shell},
                  {"stencil", tally->lookups / (std::ssize(frame_) - grid->split_largest)},
                  {"split_largest", grid->split_largest},
                  {"lookups", tally->lookups}});
    }
    if (tally != nullptr) {
      row["distance_checks"] = tally->distance_checks;
    }
    row.update({{"found", found},
                {"missed", contacts_ - found},
                {"guaranteed", guaranteed},
                {"seconds", seconds}});
    const auto cell = [&](const char* key) { return row.contains(key) ? as_text(row[key]) : "-"; };
    add_line(search, cell("cell_size"), cell("shell"), cell("stencil"), cell("split_largest"),
             cell("distance_checks"), cell("lookups"), cell("missed"), cell("guaranteed"),
             fmt::format("{:.3f} ms", 1e3 * seconds));
    rows.push_back(row);
  }

  const Frame& frame_;
  std::int64_t contacts_;
};

} // namespace

int run_demo(const Common& common) {
  const Frame frame = parse({reference_cloud, sizeof reference_cloud - 1}, "the reference cloud");
  const SectorGrid too_fine{0.015};
  const AuditOptions audited{.grid = too_fine, .threads = common.read.threads};
  const Audit lossy = audit(frame, audited);
  const AnalysisOptions analyzed = for_report({.threads = common.read.threads}, frame.radii);
  const Analysis analysis = analyze(frame, analyzed);

  Race race(frame, lossy.contacts);
  race.run_all_pairs();
  for (const SectorGrid& grid :
       {{0.06}, {0.03}, too_fine, {0.015, 4}, lossy.advice->grid, {0.06, 1, 19}}) {
    race.run_sectors(grid);
  }
  race.run_graintouch();

  Report report(frame.source);
  report.add_analysis(frame, analysis, analyzed);
  report.add_audit(frame, audited, lossy);
  const std::string page =
      std::filesystem::absolute(common.report.empty() ? "graintouch-demo.html" : common.report);
  write(page, report);

  Summary summary(frame, frame.size(), 0);
  summary.record("report", page);
  summary.add("contacts", lossy.contacts);
  summary.add("instruction_set", instruction_set());
  summary.record("searches", race.rows);
  summary.record(table_of(std::array{analysis.statistics}));
  summary.record("too_fine", rows_as_json(table_of(lossy))[0]);
  summary.print(common.json);
  if (!common.json) {
    fmt::print("\nEach search on one thread, best of nine runs:\n\n{}\nSectors of {} miss {} "
               "contacts, and no residual shows it:\n\n",
               race.text, too_fine.cell_size, lossy.missed);
    Summary damage;
    describe_damage(*lossy.damage, damage);
    damage.print(false);
    fmt::print("\nTo see the agglomerates and try other sectors, open {}\n", page);
  }
  return 0;
}

} // namespace graintouch::app
