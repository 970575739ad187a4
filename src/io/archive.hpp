// Named runs of bytes in one checksummed file (docs/run.md, "Checkpoints").
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "io/output_file.hpp"

namespace graintouch::io {

class ArchiveWriter {
public:
  explicit ArchiveWriter(const std::filesystem::path& file);

  template <class Values> void array(std::string_view name, const Values& values) {
    add(name, std::as_bytes(std::span(values)));
  }
  template <class Value> void value(std::string_view name, const Value& value) {
    array(name, std::span(&value, 1));
  }

  /// The file is whole and on disk when this returns.
  void commit();

private:
  void add(std::string_view name, std::span<const std::byte> bytes);
  void write(const void* bytes, std::size_t count);

  std::filesystem::path file_;
  OutputFile out_;
  std::uint32_t checksum_ = 0;
};

/// Every call throws `Error` for a file that is damaged, or is from a later release.
class ArchiveReader {
public:
  explicit ArchiveReader(const std::filesystem::path& file);

  [[nodiscard]] bool has(const std::string& name) const { return parts_.contains(name); }

  template <class Values> void array(const std::string& name, Values& values) const {
    const std::string_view bytes = part(name);
    expect(bytes.size() % sizeof values[0] == 0, name);
    values.resize(bytes.size() / sizeof values[0]);
    std::ranges::copy(bytes, reinterpret_cast<char*>(values.data()));
  }
  template <class Value> void value(const std::string& name, Value& value) const {
    expect(part(name).size() == sizeof value, name);
    std::memcpy(&value, part(name).data(), sizeof value);
  }

  [[nodiscard]] std::string_view part(const std::string& name) const;
  void expect(bool sound, const std::string& name) const;

private:
  std::string name_;
  std::string contents_;
  std::map<std::string, std::string_view> parts_;
};

} // namespace graintouch::io
