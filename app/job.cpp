#include "job.hpp"

#include <set>

#include <fmt/core.h>
#include <unistd.h>

namespace graintouch::app {
namespace {

bool is_numbered(const std::string& output) { return output.find('*') != std::string::npos; }

/// A line on the terminal that the next output wipes.
class ProgressLine {
public:
  explicit ProgressLine(bool wanted) : shown_(wanted && isatty(STDERR_FILENO) != 0) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  void show(std::size_t frame, std::optional<double> share) const {
    if (shown_) {
      fmt::print(stderr, "frame {} done{}", frame,
                 share ? fmt::format(", {:.0f}% read", 100 * *share) : "");
    }
  }

  void wipe() const { std::fputs(shown_ ? "\r\033[K" : "", stderr); }

private:
  bool shown_;
};

} // namespace

Job::Job(const Common& common, const std::vector<std::string>& outputs,
         const std::vector<std::string>& other_inputs)
    : common_(common), trajectory_({common.files.begin(), common.files.end()}, common.read),
      inputs_(trajectory_.files()) {
  inputs_.insert(inputs_.end(), other_inputs.begin(), other_inputs.end());
  std::set<std::filesystem::path> distinct;
  for (const std::string& output : outputs) {
    if (output.empty()) {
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
  for (const std::filesystem::path& input : inputs_) {
    if (std::error_code missing; equivalent(input == "-" ? "/dev/stdin" : input, file, missing)) {
      throw Error(fmt::format("{}: this is an input, and the output would replace it", file));
    }
  }
  writers_.try_emplace(output, file, common_.read.threads);
}

Writer& Job::writer(const std::string& output) {
  if (!writers_.contains(output)) {
    open(output,
         std::string(output).replace(output.rfind('*'), 1, std::to_string(frame_.source.frame)));
  }
  return writers_.at(output);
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

void Job::run(const std::function<void(const Frame&, Summary&)>& work) {
  const ProgressLine progress(is_range());
  for (bool first = true; trajectory_.next(frame_); first = false) {
    Summary summary(frame_, common_.gap);
    try {
      work(frame_, summary);
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}, frame {}: {}", frame_.source.file, frame_.source.frame, error.what()));
    }
    commit(true);
    if (!is_range()) {
      commit(false);
    }
    progress.wipe();
    std::fputs(first || common_.json ? "" : "\n", output_is_taken_ ? stderr : stdout);
    summary.print(common_.json, output_is_taken_);
    progress.show(frame_.source.frame, trajectory_.progress());
  }
  commit(false);
}

} // namespace graintouch::app
