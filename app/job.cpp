#include "job.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "progress_line.hpp"

namespace graintouch::app {
namespace {

bool is_numbered(const std::string& output) { return output.contains('*'); }

std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_of(const char* file) {
  struct stat status{};
  if (stat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return std::pair(status.st_dev, status.st_ino);
}

} // namespace

Job::Job(const Common& common)
    : common_(common), trajectory_({common.files.begin(), common.files.end()}, common.read) {
  protect(trajectory_.files());
}

void Job::protect(const std::vector<std::filesystem::path>& inputs) {
  for (const std::filesystem::path& input : inputs) {
    if (const auto identity = identity_of(input == "-" ? "/dev/stdin" : input.c_str())) {
      inputs_.insert(*identity);
    }
  }
}

void Job::add_outputs(const std::vector<std::string>& outputs) {
  std::set<std::filesystem::path> distinct;
  for (const std::string& output : outputs) {
    if (output.empty() || !common_.processes.leads()) {
      continue;
    }
    output_is_taken_ = output_is_taken_ || output == "-" || output == "/dev/stdout";
    std::error_code ignored;
    if (!distinct.insert(weakly_canonical(std::filesystem::absolute(output), ignored)).second) {
      throw Error(fmt::format("{}: two outputs have this name", output));
    }
    if (!is_numbered(output)) {
      open(output, output); // A bad name shows before the work is done.
    }
  }
}

void Job::open(const std::string& output, const std::string& file) {
  if (const auto identity = identity_of(file.c_str()); identity && inputs_.contains(*identity)) {
    throw Error(fmt::format("{}: this is an input, and the output would replace it", file));
  }
  writers_.try_emplace(output, file, common_.read.threads);
}

Writer* Job::writer(const std::string& output) {
  if (output.empty() || !common_.processes.leads()) {
    return nullptr;
  }
  if (!writers_.contains(output)) {
    open(output,
         std::string(output).replace(output.rfind('*'), 1, std::to_string(frame_.source.frame)));
  }
  return &writers_.at(output);
}

bool Job::reports_each_frame() const {
  return !common_.report.empty() && (!is_range() || is_numbered(common_.report));
}

void Job::add_report(const Report& report, Summary& summary) {
  writer(common_.report)->add_page(report.html());
  summary.add("report", common_.report);
}

Table Job::dated(Table table) {
  if (is_range()) {
    const auto [timestep, time] =
        moments_ ? *moments_
                 : moments_.emplace(frame_.timestep.has_value(), frame_.time.has_value());
    const auto prepend = [&](const char* name, auto value) {
      table.insert(table.begin(),
                   column_of(name, std::vector(table[0].size(), value), std::identity()));
    };
    if (time) {
      prepend("time", frame_.time.value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    if (timestep) {
      prepend("timestep", frame_.timestep.value_or(-1));
    }
    prepend("frame", frame_.source.frame);
  }
  return table;
}

void Job::add_rows(const std::string& output, Table table) {
  if (!output.empty()) {
    common_.processes.each_batch(std::move(table),
                                 [&](Table rows) { add_totals(output, std::move(rows)); });
  }
}

void Job::add_totals(const std::string& output, Table row) {
  if (Writer* const open = writer(output)) {
    open->add_table(dated(std::move(row)));
  }
}

void Job::add_grains(const std::string& output, const Table& results) {
  if (!output.empty()) {
    common_.processes.write_grains(frame_, results, writer(output));
  }
}

void Job::commit(bool numbered) {
  for (auto entry = writers_.begin(); entry != writers_.end();) {
    if (is_numbered(entry->first) == numbered) {
      entry->second.commit();
      entry = writers_.erase(entry);
    } else {
      ++entry;
    }
  }
}

void Job::run(const std::function<void(const Frame&, Summary&)>& work,
              const std::function<void(Summary&)>& close) {
  const ProgressLine progress(trajectory_.is_range() && common_.processes.leads());
  for (bool first = true; trajectory_.next(frame_); first = false) {
    common_.processes.complete(common_.read, frame_);
    Summary summary(frame_, common_.processes.total(frame_.size()), common_.gap);
    try {
      work(frame_, summary);
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}, frame {}: {}", frame_.source.file, frame_.source.frame, error.what()));
    }
    if (!common_.processes.leads()) {
      continue;
    }
    commit(true);
    if (!trajectory_.is_range()) {
      commit(false);
    }
    progress.wipe();
    std::fputs(first || common_.json ? "" : "\n", output_is_taken_ ? stderr : stdout);
    summary.print(common_.json, output_is_taken_);
    const std::optional<double> share = trajectory_.progress();
    progress.show(fmt::format("frame {} done{}", frame_.source.frame,
                              share ? fmt::format(", {:.0f}% read", 100 * *share) : ""));
  }
  Summary closing;
  if (close && is_range()) {
    close(closing);
  }
  commit(false);
  if (!closing.empty() && !common_.json) {
    progress.wipe();
    std::fputs("\n", output_is_taken_ ? stderr : stdout);
    closing.print(false, output_is_taken_);
  }
}

} // namespace graintouch::app
