#include <atomic>
#include <chrono>
#include <csignal>

#include <fmt/core.h>

#include "progress_line.hpp"
#include "run/case.hpp"
#include "summary.hpp"

namespace graintouch::app {
namespace {

using Clock = std::chrono::steady_clock;

/// A log file gets a line this often.
constexpr std::chrono::seconds log_interval(10);

std::atomic<int> caught_signal = 0;

/// A signal asks for a checkpoint. A second Ctrl-C ends the program at once.
void catch_signals() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  action.sa_flags |= SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
}

std::string describe(const RunProgress& progress) {
  const auto left = static_cast<std::int64_t>(std::min(progress.seconds_left + 0.5, 1e12));
  return fmt::format("step {}, {:.4g} s, {:.0f}% done, {}:{:02}:{:02} left", grouped(progress.step),
                     progress.time, 100 * progress.share, left / 3600, left / 60 % 60, left % 60);
}

void summarise(const RunResult& result, Summary& summary) {
  Table last = result.series;
  for (Column& column : last) {
    std::visit([](auto& values) { values = values.last(1); }, column.values);
  }
  summary.record(last);
  for (const char* key : {"step", "time", "time_step", "grains", "contacts", "agglomerates",
                          "largest_agglomerate", "mean_coordination", "kinetic_energy", "d_max",
                          "merges", "breakups", "burnouts", "gas_mass"}) {
    if (std::ranges::contains(last, key, &Column::name)) {
      summary.show(key);
    }
  }
  summary.add("grain_steps_per_second", result.grain_steps_per_second,
              fmt::format("{:.3g} million", result.grain_steps_per_second / 1e6));
  summary.add("directory", result.folder.string());
}

/// A bad name shows before a long run. The page may go into the folder that the run will make.
void check_report_path(const Common& common) {
  const std::filesystem::path page = std::filesystem::absolute(common.report);
  if (std::error_code ignored; equivalent(page, common.files.at(0), ignored)) {
    throw Error(
        fmt::format("{}: this is an input, and the output would replace it", common.report));
  }
  const std::filesystem::path folder = runner::read_case(common.files.at(0)).folder;
  if (weakly_canonical(page).parent_path() !=
      weakly_canonical(absolute(folder) / "x").parent_path()) {
    const Writer trial(common.report);
  }
}

} // namespace

int run_case(const Common& common, RunOptions options) {
  if (!common.report.empty()) {
    check_report_path(common);
  }
  catch_signals();
  const ProgressLine line;
  Summary summary;
  Json notes = Json::array();
  options.threads = common.read.threads;
  options.on_note = [&](const std::string& text) {
    fmt::print(stderr, "note: {}\n", text);
    notes.push_back(text);
  };
  options.on_progress = [&, log_due =
                                Clock::now() + log_interval](const RunProgress& progress) mutable {
    line.show(describe(progress));
    if (!line.is_shown() && Clock::now() >= log_due) {
      fmt::print(stderr, "{}\n", describe(progress));
      log_due = Clock::now() + log_interval;
    }
    return caught_signal == 0;
  };
  const RunResult result = graintouch::run(common.files.at(0), options);
  line.wipe();
  if (!result.finished) {
    fmt::print(stderr, "graintouch: stopped at step {}, with a checkpoint. Go on with --resume\n",
               result.step);
    return 128 + caught_signal;
  }
  summarise(result, summary);
  if (!common.report.empty()) {
    write(common.report, report_of_run(result.folder, options.threads));
    summary.add("report", common.report);
  }
  summary.record("notes", notes);
  summary.print(common.json);
  return 0;
}

} // namespace graintouch::app
