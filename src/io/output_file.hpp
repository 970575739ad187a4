#pragma once

#include <filesystem>
#include <string_view>

#include <zlib.h>

namespace graintouch::io {

/// A file that appears whole at `commit`, or not at all. A name that ends in ".gz" is compressed.
/// "-", devices and pipes are written as the bytes come. Failures throw `Error`.
class OutputFile {
public:
  explicit OutputFile(const std::filesystem::path& file);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

private:
  void check(bool succeeded) const;
  void open_hidden();
  [[nodiscard]] std::filesystem::path partial_name() const;

  std::filesystem::path name_;
  /// Empty if the bytes go straight to their place.
  std::filesystem::path target_;
  /// Empty while the unfinished file has no name.
  std::filesystem::path partial_;
  int descriptor_ = -1;
  gzFile gzip_ = nullptr;
};

/// Waits until a file, or a folder's list of names, is on disk, where the file system can tell.
void flush_to_disk(const std::filesystem::path& path);

} // namespace graintouch::io
