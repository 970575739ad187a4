#include "io/archive.hpp"

#include <bit>

#include "graintouch/error.hpp"
#include "io/file_bytes.hpp"
#include "io/problem.hpp"

namespace graintouch::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view signature = "graintouch checkpoint\n";
constexpr std::uint32_t version = 1;

std::uint32_t checksum_of(const void* bytes, std::size_t count, std::uint32_t before = 0) {
  return count == 0 ? before : crc32_z(before, static_cast<const Bytef*>(bytes), count);
}

} // namespace

ArchiveWriter::ArchiveWriter(const std::filesystem::path& file) : file_(file), out_(file) {
  write(signature.data(), signature.size());
  write(&version, sizeof version);
}

void ArchiveWriter::write(const void* bytes, std::size_t count) {
  checksum_ = checksum_of(bytes, count, checksum_);
  out_.write({static_cast<const char*>(bytes), count});
}

void ArchiveWriter::add(std::string_view name, std::span<const std::byte> bytes) {
  for (const auto& piece : {std::as_bytes(std::span(name)), bytes}) {
    const std::uint64_t size = piece.size();
    write(&size, sizeof size);
    write(piece.data(), piece.size());
  }
}

void ArchiveWriter::commit() {
  const std::uint32_t checksum = checksum_;
  write(&checksum, sizeof checksum);
  out_.commit();
  flush_to_disk(file_);
  flush_to_disk(absolute(file_).parent_path());
}

ArchiveReader::ArchiveReader(const std::filesystem::path& file)
    : name_(file.string()), contents_(read_whole(file, ~std::uint64_t{0}, signature)) {
  std::string_view rest = contents_;
  if (!rest.starts_with(signature)) {
    throw Error(fmt::format("{}: this is not a graintouch checkpoint", name_));
  }
  const auto take = [&](std::size_t count) {
    expect(count <= rest.size(), "length");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  };
  const auto take_number = [&](auto number) {
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  };
  take(signature.size());
  if (const auto found = take_number(version); found > version) {
    throw Error(fmt::format("{}: the checkpoint has format {}, and this release reads up to {}",
                            name_, found, version));
  }
  while (rest.size() > sizeof(std::uint32_t)) {
    const std::string name(take(take_number(std::uint64_t{})));
    parts_[name] = take(take_number(std::uint64_t{}));
  }
  const std::uint32_t checksum = checksum_of(contents_.data(), contents_.size() - rest.size());
  expect(take_number(checksum) == checksum, "checksum");
}

std::string_view ArchiveReader::part(const std::string& name) const {
  expect(has(name), name);
  return parts_.at(name);
}

void ArchiveReader::expect(bool sound, const std::string& name) const {
  if (!sound) {
    throw Error(fmt::format("{}: the checkpoint is damaged: its {} is wrong", name_, name));
  }
}

} // namespace graintouch::io
