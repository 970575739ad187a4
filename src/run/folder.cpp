#include "run/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "graintouch/error.hpp"
#include "io/text.hpp"

namespace graintouch::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view frame_prefix = "step_";

bool make_folder(const fs::path& path) {
  std::error_code code;
  const bool made = create_directories(path, code);
  if (code) {
    throw FileError(fmt::format("{}: the folder cannot be made: {}", path.string(), code.message()),
                    code);
  }
  return made;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), {}};
}

} // namespace

Folder::Folder(fs::path path)
    : path_(std::move(path)), made_(make_folder(path_)),
      lock_(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  // Some cluster file systems have no locks. A run goes ahead there.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw Error(fmt::format("{}: another run is writing to this folder", path_.string()));
  }
}

Folder::~Folder() {
  if (made_) {
    rmdir(path_.c_str());
  }
  close(lock_);
}

fs::path Folder::frame(std::int64_t step, const std::string& format) const {
  make_folder(path_ / "frames");
  return path_ / "frames" / fmt::format("{}{:09}.{}", frame_prefix, step, format);
}

std::vector<fs::path> Folder::frames_after(std::int64_t step) const {
  std::vector<fs::path> frames = files_in(path_ / "frames");
  std::erase_if(frames, [&](const fs::path& file) {
    const std::string name = file.filename().string();
    return !name.starts_with(frame_prefix) ||
           io::to_integer(name.substr(0, name.find('.')).substr(frame_prefix.size()))
                   .value_or(step) <= step;
  });
  return frames;
}

std::vector<fs::path> Folder::results() const {
  std::vector files{checkpoint(), final_grains(), series(), agglomerates(), events()};
  std::erase_if(files, [](const fs::path& file) { return !exists(file); });
  return files;
}

void Folder::remove_partial_files() const {
  for (const fs::path& folder : {path_, path_ / "frames"}) {
    for (const fs::path& file : files_in(folder)) {
      if (file.filename().string().starts_with(".graintouch-") && file.extension() == ".part") {
        remove(file);
      }
    }
  }
}

} // namespace graintouch::runner
