#include "core/parallel.hpp"
#include "io/frame_file.hpp"
#include "io/series.hpp"

namespace graintouch {

struct Trajectory::State {
  State(std::vector<std::filesystem::path> files, ReadOptions options,
        const io::FrameChoice& choice)
      : files(std::move(files)), options(std::move(options)), choice(choice) {}

  std::vector<std::filesystem::path> files;
  ReadOptions options;
  io::FrameChoice choice;
  std::optional<io::FrameFile> open;
  std::size_t files_opened = 0;
  /// The number of the frame that comes next.
  std::int64_t position = 0;
  bool gave_any = false;

  bool has_frame() {
    while (!open || !open->has_frame()) {
      if (files_opened == files.size()) {
        return false;
      }
      open.emplace(files[files_opened++]);
    }
    return true;
  }

  void pass() {
    open->pass();
    ++position;
  }

  void count_frames() {
    for (const std::filesystem::path& file : files) {
      if (std::error_code error;
          file == "-" || (exists(file, error) && !is_regular_file(file, error))) {
        throw Error("a pipe can be read only once, so its frames cannot be counted from the end. "
                    "Give last, or numbers from 0");
      }
    }
    while (has_frame()) {
      pass();
    }
    choice.resolve(position);
    open.reset();
    files_opened = 0;
    position = 0;
  }

  bool read_last(Frame& frame) {
    while (has_frame() && files_opened < files.size()) {
      pass();
    }
    if (!has_frame()) {
      return false;
    }
    const std::size_t frames = open->read_last(frame, options);
    frame.source.frame = static_cast<std::size_t>(position) + frames - 1;
    return true;
  }

  bool read_next(Frame& frame) {
    while (position < choice.stop.value_or(position + 1) && has_frame()) {
      if (position >= choice.start && (position - choice.start) % choice.step == 0) {
        open->read(frame, options);
        frame.source.frame = static_cast<std::size_t>(position++);
        return true;
      }
      pass();
    }
    while (!gave_any && has_frame()) {
      pass(); // The message gives the count.
    }
    return false;
  }
};

Trajectory::Trajectory(const std::vector<std::filesystem::path>& files, ReadOptions options) {
  options.threads = resolve_threads(options.threads);
  const io::FrameChoice choice(options.frames);
  state_ = std::make_unique<State>(io::list_series(files), std::move(options), choice);
  if (choice.counts_from_end() && !choice.is_last()) {
    state_->count_frames();
  }
}

Trajectory::Trajectory(Trajectory&&) noexcept = default;
Trajectory& Trajectory::operator=(Trajectory&&) noexcept = default;
Trajectory::~Trajectory() = default;

bool Trajectory::next(Frame& frame) {
  State& state = *state_;
  const bool found = state.choice.is_last() ? state.read_last(frame) : state.read_next(frame);
  if (!found && !state.gave_any) {
    throw Error(fmt::format("{}: there is no frame '{}'. The frames are numbered from 0 to {}",
                            state.files.front().string(), state.options.frames,
                            state.position - 1));
  }
  state.gave_any = true;
  return found;
}

bool Trajectory::is_range() const { return state_->choice.is_range; }

std::optional<double> Trajectory::progress() const {
  const State& state = *state_;
  const auto within = state.open ? state.open->progress() : std::nullopt;
  if (!within) {
    return std::nullopt;
  }
  return (double(state.files_opened - 1) + *within) / double(state.files.size());
}

const std::vector<std::filesystem::path>& Trajectory::files() const { return state_->files; }

std::optional<std::array<bool, 3>> periodic_axes(std::string_view letters) {
  if (letters != "none" && letters.find_first_not_of("xyzXYZ,") != std::string::npos) {
    return std::nullopt;
  }
  const auto has = [&](const char* either) {
    return letters.find_first_of(either) != std::string::npos;
  };
  return std::array{has("xX"), has("yY"), has("zZ")};
}

Frame read(const std::filesystem::path& file, const ReadOptions& options) {
  Frame frame;
  Trajectory({file}, options).next(frame);
  return frame;
}

Frame parse(std::string_view contents, const std::string& name, const ReadOptions& options) {
  ReadOptions resolved = options;
  resolved.threads = resolve_threads(options.threads);
  Frame frame;
  io::FrameFile(contents, name).read(frame, resolved);
  return frame;
}

} // namespace graintouch
