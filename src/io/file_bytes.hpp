#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <zlib.h>

namespace graintouch::io {

/// The bytes of a file or pipe, with gzip undone. zlib's own `gzread` cannot tell how much of a
/// pipe it has read, which the limit on expansion needs.
class FileBytes {
public:
  /// "-" is standard input.
  explicit FileBytes(const std::filesystem::path& file);
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;
  ~FileBytes();

  /// Returns fewer bytes than fit only at the end.
  std::size_t read(std::span<char> into);

  /// The size of a regular file that is not compressed. Only such a file can `seek`.
  [[nodiscard]] std::optional<std::uint64_t> plain_size() const {
    return gzip_ ? std::nullopt : size_;
  }
  void seek(std::uint64_t offset);

  /// The share of a regular file that has been read.
  [[nodiscard]] std::optional<double> progress() const;

private:
  std::size_t read_stored(std::span<char> into);
  std::size_t read_gzip(std::span<char> into);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<std::uint64_t> size_;
  std::uint64_t stored_read_ = 0;
  std::uint64_t expanded_ = 0;
  bool gzip_ = false;
  bool inside_member_ = false;
  z_stream stream_{};
  std::vector<char> packed_;
};

/// A whole file, which throws `Error` past `most` bytes. It stops early if the file does not start
/// with `start`.
std::string read_whole(const std::filesystem::path& file, std::uint64_t most,
                       std::string_view start = "");

} // namespace graintouch::io
