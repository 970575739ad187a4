#include "graintouch/run.hpp"

#include <chrono>

#include <fmt/core.h>

#include "dem/checkpoint.hpp"
#include "dem/composition.hpp"
#include "dem/snapshot.hpp"
#include "graintouch/write.hpp"
#include "run/case.hpp"
#include "run/folder.hpp"
#include "run/log.hpp"

namespace graintouch {
namespace runner {
namespace {

namespace fs = std::filesystem;

constexpr double progress_seconds = 0.05;
constexpr double series_seconds = 2;
constexpr double checkpoint_seconds = 300;
constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A round number of steps that gives up to `parts` outputs. An output costs tens of steps, so a
/// large run takes them less often.
std::int64_t default_interval(double steps, double parts, std::size_t grains) {
  const double least = std::clamp(steps / parts, grains > 2000 ? 1000.0 : 1.0, 1e15);
  std::int64_t interval = 1;
  for (int turn = 0; double(interval) < least; ++turn) {
    interval = turn % 3 == 1 ? interval / 2 * 5 : interval * 2;
  }
  return interval;
}

Table joined(Table first, const Table& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Runner {
public:
  Runner(const fs::path& case_file, const RunOptions& options)
      : setup_(read_case(case_file)), options_(options), folder_(setup_.folder),
        note_(options.on_note ? options.on_note : [](const std::string&) {}) {}

  RunResult run() {
    const bool resumes = options_.resume && exists(folder_.checkpoint());
    if (resumes) {
      resume();
    } else {
      start();
    }
    folder_.remove_partial_files();
    const double steps = setup_.steps ? double(*setup_.steps) : *setup_.duration / first_time_step_;
    frame_steps_ =
        setup_.frame_steps.value_or(default_interval(steps, 50, engine_->grains().size()));
    series_steps_ =
        setup_.series_steps.value_or(default_interval(steps, 500, engine_->grains().size()));
    if (!resumes) {
      record();
      save_checkpoint();
    }
    bool finished = false;
    try {
      finished = advance();
    } catch (const Error& error) {
      write_series();
      throw Error(fmt::format("{}: {}", setup_.file.string(), error.what()));
    }
    write_series();
    if (finished) {
      write_final();
    }
    save_checkpoint();
    return {finished, setup_.folder, step(), ratio_of_work(), series_.table()};
  }

private:
  [[nodiscard]] std::int64_t step() const { return engine_->clock().step; }

  [[nodiscard]] bool is_done() const {
    return setup_.steps ? step() >= *setup_.steps : engine_->has_reached(*setup_.duration);
  }

  [[nodiscard]] double ratio_of_work() const {
    return stepping_seconds_ > 0 ? grain_steps_ / stepping_seconds_ : 0;
  }

  void start() {
    std::vector<fs::path> earlier = folder_.results();
    // A run that was killed before its first checkpoint has left its first frame at most.
    const std::vector<fs::path> frames = folder_.frames_after(options_.resume ? 0 : -1);
    earlier.insert(earlier.end(), frames.begin(), frames.end());
    if (!earlier.empty() && !options_.overwrite) {
      throw Error(
          fmt::format("{}: this folder holds the output of an earlier run{}, use --overwrite to "
                      "replace it, or name another output.directory",
                      setup_.folder.string(),
                      options_.resume ? " but no checkpoint. Move it away"
                                      : ". Use --resume to go on with it"));
    }
    for (std::error_code ignored; const fs::path& file : earlier) {
      if (equivalent(file, setup_.grains_file, ignored)) {
        throw Error(fmt::format(
            "{}: the run starts from this file, and its output would replace it", file.string()));
      }
    }
    if (options_.resume) {
      note_("there is no checkpoint, so the run starts from the beginning");
    }
    engine_.emplace(start_case(setup_, options_.threads, note_));
    first_time_step_ = engine_->clock().time_step;
    for (const fs::path& file : earlier) {
      remove(file);
    }
  }

  void resume() {
    const io::ArchiveReader archive(folder_.checkpoint());
    if (const auto key = changed_key(setup_, archive.part("case"))) {
      throw Error(
          fmt::format("{}: {} has changed since the checkpoint. A resumed run can change only "
                      "time.steps, time.duration and [output]. For other changes, start a new case "
                      "from a frame or from final.csv",
                      setup_.file.string(), *key));
    }
    engine_.emplace(dem::load_engine(archive, options_.threads));
    archive.value("first_time_step", first_time_step_);
    series_.load("series", archive);
    if (setup_.steps ? step() > *setup_.steps
                     : engine_->clock().time() > *setup_.duration + first_time_step_) {
      throw Error(
          fmt::format("{}: the checkpoint is at step {} and {:.6g} s, past the end of the case",
                      setup_.file.string(), step(), engine_->clock().time()));
    }
    saved_step_ = step();
    for (const fs::path& file : folder_.frames_after(step())) {
      remove(file);
    }
    if (!is_done()) {
      remove(folder_.final_grains());
      remove(folder_.agglomerates());
    }
  }

  /// Returns false if it was told to stop.
  bool advance() {
    const double started = seconds_now();
    const double first_share = share_done();
    double series_due = started + series_seconds;
    double checkpoint_due = started + checkpoint_seconds;
    double progress_due = started;
    for (std::int64_t burst = 1; !is_done();) {
      if (const double now = seconds_now(); now >= progress_due && options_.on_progress) {
        const double share = share_done();
        const double left =
            share > first_share ? (now - started) * (1 - share) / (share - first_share) : 0;
        if (!options_.on_progress({step(), engine_->clock().time(), share, left})) {
          return false;
        }
        progress_due = now + progress_seconds;
      }
      burst = take_steps(burst);
      record();
      if (!is_done() &&
          (is_due(setup_.checkpoint_steps.value_or(never)) || seconds_now() >= checkpoint_due)) {
        save_checkpoint();
        checkpoint_due = seconds_now() + checkpoint_seconds;
      }
      if (const double now = seconds_now(); now >= series_due) {
        write_series();
        series_due = seconds_now() + std::max(series_seconds, 50 * (seconds_now() - now));
      }
    }
    return true;
  }

  [[nodiscard]] double share_done() const {
    return is_done()      ? 1
           : setup_.steps ? double(step()) / double(*setup_.steps)
                          : engine_->clock().time() / *setup_.duration;
  }

  [[nodiscard]] bool is_due(std::int64_t interval) const {
    return step() % interval == 0 || is_done();
  }

  /// Stops short where something is due. Returns how many steps fit between two calls for progress.
  std::int64_t take_steps(std::int64_t burst) {
    const std::int64_t first = step();
    std::int64_t steps = std::min(burst, setup_.steps.value_or(never) - first);
    for (const std::int64_t interval :
         {frame_steps_, series_steps_, setup_.checkpoint_steps.value_or(never),
          options_.verify_steps > 0 ? options_.verify_steps : never}) {
      steps = std::min(steps, interval - first % interval);
    }
    forget();
    const double before = seconds_now();
    engine_->advance(steps, setup_.duration.value_or(std::numeric_limits<double>::infinity()));
    const double seconds = seconds_now() - before;
    stepping_seconds_ += seconds;
    grain_steps_ += double(step() - first) * double(engine_->grains().size());
    return std::int64_t(
        std::clamp(double(steps) * progress_seconds / seconds, 1.0, 2.0 * double(burst)));
  }

  const dem::Snapshot& look() {
    return snapshot_ ? *snapshot_ : snapshot_.emplace(dem::snapshot_of(*engine_));
  }

  const Analysis& analysis() {
    return analysis_
               ? *analysis_
               : analysis_.emplace(dem::analysis_of(look(), {.oxide_shell = setup_.oxide_shell,
                                                             .listed_links = 0,
                                                             .threads = options_.threads}));
  }

  void forget() {
    snapshot_.reset();
    analysis_.reset();
  }

  /// Parcels have no agglomerates, and may lie on each other in any number.
  Table grain_results() {
    Table table = engine_->physics().collides() ? table_of(analysis().grains) : Table();
    std::erase_if(table, [](const Column& column) { return column.name.starts_with("unwrapped"); });
    return joined(table, dem::composition_of(*engine_, nullptr));
  }

  Table statistics() {
    if (engine_->physics().collides()) {
      return table_of(std::span(&analysis().statistics, 1));
    }
    Statistics parcels;
    for (const double radius : look().frame.radii) {
      ++parcels.grains;
      parcels.d_max = std::max(parcels.d_max, 2 * radius);
      parcels.exposed_area += sphere_area(radius);
    }
    Table table = table_of(std::span(&parcels, 1));
    std::erase_if(table, [](const Column& column) {
      return column.name != "grains" && column.name != "d_max" && column.name != "exposed_area";
    });
    return table;
  }

  void record() {
    if (options_.verify_steps > 0 && is_due(options_.verify_steps)) {
      dem::verify(*engine_);
    }
    if (is_due(series_steps_)) {
      series_.add(joined(table_of(look().totals), statistics()));
    }
    for (const std::string& format : setup_.formats) {
      if (is_due(frame_steps_)) {
        write(unflushed_.emplace_back(folder_.frame(step(), format)), look().frame, grain_results(),
              options_.threads);
      }
    }
  }

  void save_checkpoint() {
    if (std::exchange(saved_step_, step()) == step()) {
      return;
    }
    // After a power cut, a checkpoint must not vouch for frames that never reached the disk.
    for (const fs::path& file : unflushed_) {
      io::flush_to_disk(file);
    }
    if (!unflushed_.empty()) {
      io::flush_to_disk(std::exchange(unflushed_, {})[0].parent_path());
    }
    forget();
    io::ArchiveWriter archive(folder_.checkpoint());
    dem::save_engine(*engine_, archive);
    archive.array("case", setup_.text);
    archive.value("first_time_step", first_time_step_);
    archive.value("oxide_shell", setup_.oxide_shell);
    series_.save("series", archive);
    archive.commit();
  }

  void write_table(const fs::path& file, const Table& table) const {
    Writer writer(file, options_.threads);
    writer.add_table(table);
    writer.commit();
  }

  void write_series() const {
    write_table(folder_.series(), series_.table());
    if (engine_->physics().evolves()) {
      write_table(folder_.events(), table_of(engine_->books().lineage));
    }
  }

  /// The types come after the fixed columns.
  void write_final() {
    if (engine_->physics().collides()) {
      write_table(folder_.agglomerates(), joined(table_of(analysis().agglomerates),
                                                 dem::composition_of(*engine_, &analysis())));
    }
    Table results = grain_results();
    Frame frame = snapshot_ ? std::move(snapshot_->frame) : dem::snapshot_of(*engine_).frame;
    snapshot_.reset();
    const Array<std::int32_t> types = std::exchange(frame.types, {});
    if (!types.empty()) {
      results.insert(results.begin(), {"type", types, std::exchange(frame.type_names, {})});
    }
    write(folder_.final_grains(), frame, results, options_.threads);
  }

  const Case setup_;
  const RunOptions& options_;
  const Folder folder_;
  const Note note_;
  std::optional<dem::Engine> engine_;
  std::optional<dem::Snapshot> snapshot_;
  std::optional<Analysis> analysis_;
  Log series_;
  std::vector<fs::path> unflushed_;
  double first_time_step_ = 0;
  std::int64_t frame_steps_ = 1;
  std::int64_t series_steps_ = 1;
  std::int64_t saved_step_ = -1;
  double stepping_seconds_ = 0;
  double grain_steps_ = 0;
};

} // namespace
} // namespace runner

RunResult run(const std::filesystem::path& case_file, const RunOptions& options) {
  if (options.verify_steps < 0 || (options.resume && options.overwrite)) {
    throw Error("a run cannot both resume and overwrite, nor verify at a negative interval");
  }
  return runner::Runner(case_file, options).run();
}

} // namespace graintouch
