#include "io/file_bytes.hpp"

#include <cerrno>
#include <system_error>

#include "io/input.hpp"
#include "io/problem.hpp"

namespace graintouch::io {
namespace {

[[noreturn]] void refuse_with_errno(std::string_view what) {
  const int cause = errno;
  Problem problem(fmt::format("cannot be {}: {}", what, std::generic_category().message(cause)),
                  Problem::whole_file);
  problem.system_error = cause;
  throw Problem(problem);
}

int close_unless_standard(std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }

} // namespace

FileBytes::FileBytes(const std::filesystem::path& file)
    : file_(file == "-" ? stdin : std::fopen(file.c_str(), "rb"), close_unless_standard) {
  if (!file_) {
    refuse_with_errno("opened");
  }
  if (std::error_code error; file != "-" && std::filesystem::is_regular_file(file, error)) {
    size_ = std::filesystem::file_size(file, error);
  }
  constexpr int gzip_first_byte = 0x1f;
  gzip_ = std::ungetc(std::fgetc(file_.get()), file_.get()) == gzip_first_byte;
  if (gzip_) {
    packed_.resize(std::size_t{1} << 16);
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) {
      throw std::bad_alloc();
    }
  }
}

FileBytes::~FileBytes() { inflateEnd(&stream_); }

std::size_t FileBytes::read(std::span<char> into) {
  return gzip_ ? read_gzip(into) : read_stored(into);
}

std::size_t FileBytes::read_stored(std::span<char> into) {
  const std::size_t got = std::fread(into.data(), 1, into.size(), file_.get());
  if (std::ferror(file_.get()) != 0) {
    refuse_with_errno("read");
  }
  stored_read_ += got;
  return got;
}

std::size_t FileBytes::read_gzip(std::span<char> into) {
  stream_.next_out = reinterpret_cast<Bytef*>(into.data());
  stream_.avail_out = static_cast<uInt>(into.size());
  while (stream_.avail_out > 0) {
    if (stream_.avail_in == 0) {
      stream_.avail_in = static_cast<uInt>(read_stored(packed_));
      stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
    }
    if (stream_.avail_in == 0 && !inside_member_) {
      break;
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    inside_member_ = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(&stream_); // An appended run adds another member.
    } else if (status != Z_OK) {
      throw Problem("the gzip data is cut short or damaged; copy the file again",
                    Problem::whole_file);
    }
  }
  const std::size_t got = into.size() - stream_.avail_out;
  expanded_ += got;
  check_expansion(double(stored_read_), double(expanded_));
  return got;
}

void FileBytes::seek(std::uint64_t offset) {
  if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0) {
    refuse_with_errno("read");
  }
  stored_read_ = offset;
}

std::optional<double> FileBytes::progress() const {
  return size_ ? std::optional(double(stored_read_) / double(*size_ + 1)) : std::nullopt;
}

std::string read_whole(const std::filesystem::path& file, std::uint64_t most,
                       std::string_view start) {
  return located(file.string(), std::nullopt, [&] {
    FileBytes bytes(file);
    std::string contents;
    std::vector<char> piece(std::size_t{1} << 16);
    for (std::size_t got = piece.size(); got == piece.size();) {
      got = bytes.read(piece);
      contents.append(piece.data(), got);
      if (contents.size() > most) {
        refuse("it is longer than the limit of {} bytes", most);
      }
      if (!contents.starts_with(start)) {
        break;
      }
      contents.reserve(std::min(bytes.plain_size().value_or(0), most));
    }
    return contents;
  });
}

} // namespace graintouch::io
