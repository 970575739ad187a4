#include "io/output_file.hpp"

#include <random>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "graintouch/error.hpp"

namespace graintouch::io {

namespace fs = std::filesystem;

void OutputFile::check(bool succeeded) const {
  if (!succeeded) {
    const std::error_code code(errno, std::generic_category());
    throw FileError(fmt::format("{}: cannot be written: {}", name_.string(), code.message()), code);
  }
}

fs::path OutputFile::partial_name() const {
  return target_.parent_path() / fmt::format(".graintouch-{:08x}.part", std::random_device()());
}

/// A file with no name leaves nothing behind if the process is killed. Not every file system has
/// them.
void OutputFile::open_hidden() {
#ifdef O_TMPFILE
  descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
  if (descriptor_ < 0) {
    partial_ = partial_name();
    descriptor_ = open(partial_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  }
}

OutputFile::OutputFile(const fs::path& file) : name_(file) {
  std::error_code ignored;
  if (file == "-" || file == "/dev/stdout") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists(file, ignored) && !is_regular_file(file, ignored)) {
    descriptor_ = open(file.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    check(!exists(file, ignored) || access(file.c_str(), W_OK) == 0);
    target_ = weakly_canonical(absolute(file), ignored); // A symbolic link stays one.
    open_hidden();
  }
  check(descriptor_ >= 0);
  if (file.extension() == ".gz") {
    gzip_ = gzdopen(dup(descriptor_), "wb1");
    check(gzip_ != nullptr);
  }
}

OutputFile::~OutputFile() {
  gzclose(gzip_);
  close(descriptor_);
  unlink(partial_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto some = static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1U << 30));
    const ssize_t written = gzip_ != nullptr ? gzwrite(gzip_, bytes.data(), some)
                                             : ::write(descriptor_, bytes.data(), some);
    check(written > 0 || (written < 0 && errno == EINTR));
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
}

void OutputFile::commit() {
  check(gzip_ == nullptr || gzclose(std::exchange(gzip_, nullptr)) == Z_OK);
  if (target_.empty()) {
    return;
  }
  if (struct stat earlier{}; stat(target_.c_str(), &earlier) == 0) {
    fchmod(descriptor_, earlier.st_mode & 0777);
    check(fsync(descriptor_) == 0); // The new bytes are on disk before the old ones go.
  }
  if (partial_.empty()) {
    partial_ = partial_name();
    check(linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", descriptor_).c_str(), AT_FDCWD,
                 partial_.c_str(), AT_SYMLINK_FOLLOW) == 0);
  }
  check(close(std::exchange(descriptor_, -1)) == 0);
  check(rename(partial_.c_str(), target_.c_str()) == 0);
  partial_.clear();
}

void flush_to_disk(const fs::path& path) {
  if (const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
      descriptor >= 0) {
    const std::error_code code(fsync(descriptor) == 0 ? 0 : errno, std::generic_category());
    close(descriptor);
    if (code && code != std::errc::invalid_argument) {
      throw FileError(fmt::format("{}: cannot be written: {}", path.string(), code.message()),
                      code);
    }
  }
}

} // namespace graintouch::io
