#include <fmt/core.h>

#include "job.hpp"
#include "output_folder.hpp"
#include "run/log.hpp"

namespace graintouch::app {
namespace {

constexpr std::size_t shown_links = 3;

std::string describe(const Percentiles& sizes) {
  return fmt::format("{:.5g}, {:.5g}, {:.5g}", sizes.d10, sizes.d50, sizes.d90);
}

void describe_groups(const Statistics& all, std::span<const FragileLink> links, Summary& summary) {
  summary.show("contacts");
  if (all.links != all.contacts) {
    summary.say("links",
                grouped(all.links) + ", with the pairs that only the file's rounding parts");
  }
  for (const auto& [label, count] : {std::pair("agglomerates", &Census::agglomerates),
                                     {"lone grains", &Census::lone_grains},
                                     {"largest agglomerate", &Census::largest_agglomerate}}) {
    summary.say(
        label, grouped(all.*count) + (count == &Census::largest_agglomerate ? " grains" : "") +
                   (all.by_contacts == all
                        ? ""
                        : fmt::format(" ({} by contacts alone)", grouped(all.by_contacts.*count))));
  }
  if (all.spanning_agglomerates > 0) {
    summary.show("spanning_agglomerates");
  }
  summary.show("mean_coordination");
  summary.show("agglomerated_mass_share");
  summary.show("fragile_links");
  for (const FragileLink& link : links) {
    summary.say("", fmt::format("({}, {}) holds {}, of mass {:.4g}", link.i, link.j,
                                counted(link.grains_at_stake, "grain"), link.mass_at_stake));
  }
}

void describe_sizes(const Statistics& all, Summary& summary) {
  summary.show("exposed_area");
  summary.show("covered_area");
  summary.say("volume",
              fmt::format("{:.7g} in union, {:.7g} summed", all.volume, all.summed_volume));
  if (all.summed_volume > 0) {
    summary.say("D10, D50, D90", describe(all.by_number) + " by number");
    summary.say("", describe(all.by_volume) + " by volume");
    summary.say("D32, D43", fmt::format("{:.5g}, {:.5g}", all.d32, all.d43));
  }
  if (const auto& fit = all.fractal) {
    summary.say("fractal dimension",
                fmt::format("{:.3f} +- {:.3f}, prefactor {:.3g}, from {}", fit->dimension,
                            fit->standard_error, fit->prefactor,
                            counted(fit->agglomerates, "agglomerate")));
  }
}

/// The summary holds even steps. The file has every gap at which something changes.
void describe_sweep(std::span<const SweepStep> steps, double limit, Summary& summary) {
  constexpr int parts = 10;
  std::vector<SweepStep> shown;
  for (int part = 0; part <= (limit > 0 ? parts : 0); ++part) {
    const double gap = limit * (static_cast<double>(part) / parts);
    SweepStep& step = shown.emplace_back(
        std::ranges::lower_bound(steps.subspan(1), gap, {}, &SweepStep::gap)[-1]);
    step.gap = gap;
    summary.say(part == 0 ? "gap sweep" : "",
                fmt::format("gap {:<10.4g} {:>22}, D43 {:.5g}", gap,
                            counted(step.agglomerates, "agglomerate"), step.d43));
  }
  summary.record("gap_sweep", rows_as_json(table_of(shown)));
}

/// Rows are the same grains from frame to frame only as long as none comes or goes.
class History {
public:
  explicit History(Processes& processes) : processes_(processes) {}

  std::vector<Event> next(const Frame& frame, const Analysis& analysis, Summary& summary) {
    const std::int64_t grains = analysis.statistics.grains;
    const bool lost_track = !frame.source.has_ids && grains_ && *grains_ != grains;
    if (lost_track) {
      summary.note("the grain count changed and the file has no ids, so this frame has no events");
    }
    std::vector<Event> events = processes_.events(frame, analysis, lost_track);
    if (grains_ && !lost_track) {
      summary.add("merges", processes_.total(count_wholes(events, Event::Kind::merge)));
      summary.add("splits", processes_.total(count_wholes(events, Event::Kind::split)));
    }
    grains_ = grains;
    return events;
  }

private:
  Processes& processes_;
  std::optional<std::int64_t> grains_;
};

} // namespace

int run_analyze(const Common& common, AnalyzeArguments arguments) {
  AnalysisOptions& options = arguments.options;
  options.gap = common.gap;
  options.threads = common.read.threads;
  options.device = common.device;
  options.listed_links = arguments.folder.empty() ? shown_links : options.listed_links;
  Job job(common);
  const bool series = job.is_range();
  Processes& processes = common.processes;
  OutputFolder folder(arguments.folder, processes.leads());
  const std::string grains = folder.file(series ? "grains_*.csv" : "grains.csv");
  const std::string agglomerates = folder.file("agglomerates.csv");
  const std::string links = folder.file("fragile_links.csv");
  const std::string statistics = folder.file(series ? "series.csv" : "summary.csv");
  const std::string sweep = options.sweep ? folder.file("gap_sweep.csv") : "";
  const std::string events = series ? folder.file("events.csv") : "";
  job.add_outputs({arguments.grains_file, grains, agglomerates, links, statistics, sweep, events,
                   common.report});

  History history(processes);
  const bool reports_last = !common.report.empty() && !job.reports_each_frame();
  runner::Log log;
  std::optional<Frame> last;
  const auto work = [&](const Frame& frame, Summary& summary) {
    const AnalysisOptions taken =
        job.reports_each_frame() ? for_report(options, frame.radii) : options;
    const Analysis analysis = processes.analyze(frame, taken);
    const Array<FragileLink> some_links =
        processes.gathered(at_most(shown_links, analysis.fragile_links));
    const std::span first_links = at_most(shown_links, some_links);
    const Table totals = table_of(std::array{analysis.statistics});
    summary.record(totals);
    if (options.oxide_shell > 0) {
      summary.add("oxide_shell", options.oxide_shell);
    }
    describe_groups(analysis.statistics, first_links, summary);
    describe_sizes(analysis.statistics, summary);
    summary.record("most_fragile_links", rows_as_json(table_of(first_links)));
    if (options.sweep && processes.leads()) {
      describe_sweep(analysis.gap_sweep, *options.sweep, summary);
    }
    if (series) {
      job.add_rows(events, table_of(history.next(frame, analysis, summary)));
    }
    for (const std::string& file : {grains, arguments.grains_file}) {
      if (!file.empty()) {
        job.add_grains(file, processes.grain_results(frame, analysis));
      }
    }
    if (!arguments.folder.empty()) {
      job.add_totals(statistics, totals);
      job.add_rows(agglomerates, processes.agglomerates(analysis));
      job.add_rows(links, table_of(analysis.fragile_links));
      job.add_rows(sweep, table_of(analysis.gap_sweep));
    }
    if (job.reports_each_frame()) {
      Report report(frame.source);
      report.add_analysis(frame, analysis, taken);
      job.add_report(report, summary);
    } else if (reports_last) {
      log.add(job.dated(totals));
      last = frame;
    }
  };
  job.run(work, [&](Summary& closing) {
    if (last) {
      const AnalysisOptions taken = for_report(options, last->radii);
      Report report(last->source);
      report.add_series(log.table());
      report.add_analysis(*last, analyze(*last, taken), taken);
      job.add_report(report, closing);
    }
  });
  return 0;
}

} // namespace graintouch::app
