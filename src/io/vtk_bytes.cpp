#include "io/vtk_bytes.hpp"

#include <zlib.h>

#include "io/arrays.hpp"
#include "io/problem.hpp"

namespace graintouch::io {
namespace {

[[noreturn]] void refuse_damage() { refuse("an array's binary data is cut short or damaged"); }

/// Hands out raw or base64 bytes. Padding may come between a header and its data.
class ByteSource {
public:
  ByteSource(std::string_view data, bool base64) : data_(data), base64_(base64) {}

  std::string take(double wanted) {
    if (wanted > double(data_.size() + 2)) {
      refuse_damage();
    }
    const auto count = static_cast<std::size_t>(wanted);
    std::string bytes;
    if (base64_) {
      bytes.reserve(count);
      decode(count, bytes);
    } else {
      bytes = data_.substr(0, count);
      data_.remove_prefix(bytes.size());
    }
    if (bytes.size() != count) {
      refuse_damage();
    }
    return bytes;
  }

private:
  void decode(std::size_t count, std::string& bytes) {
    static constexpr auto sextets = [] {
      std::array<int, 256> table{};
      table.fill(-1);
      int value = 0;
      for (const char letter :
           std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
        table[static_cast<unsigned char>(letter)] = value++;
      }
      return table;
    }();
    for (; bytes.size() < count && !data_.empty(); data_.remove_prefix(1)) {
      if (const int sextet = sextets[static_cast<unsigned char>(data_[0])]; sextet >= 0) {
        bits_ = bits_ << 6 | static_cast<unsigned>(sextet);
        held_ += 6;
      } else if (data_[0] == '=') {
        held_ = 0;
      } else if (!is_space(data_[0])) {
        refuse_damage();
      }
      if (held_ >= 8) {
        held_ -= 8;
        bytes.push_back(static_cast<char>(bits_ >> held_));
      }
    }
  }

  std::string_view data_;
  bool base64_;
  unsigned bits_ = 0;
  int held_ = 0;
};

} // namespace

std::string decode_vtk_array(std::string_view data, const VtkEncoding& encoding,
                             std::size_t expected) {
  ByteSource source(data, encoding.base64);
  const auto take_size = [&] {
    const std::string bytes = source.take(double(encoding.header_bytes));
    return number_at({{'u', encoding.header_bytes}, bytes, false, encoding.big_endian}, 0);
  };
  if (!encoding.compressed) {
    return source.take(take_size());
  }

  const double blocks = take_size();
  const double block_size = take_size();
  const double last_size = take_size();
  if ((blocks - 1) * block_size + (last_size == 0 ? block_size : last_size) != double(expected)) {
    refuse("an array's size does not match the number of points; the file is damaged");
  }
  std::vector<double> packed_sizes;
  double packed_total = 0;
  while (double(packed_sizes.size()) < blocks) {
    packed_total += packed_sizes.emplace_back(take_size());
  }
  const std::string all_packed = source.take(packed_total);
  std::string_view packed = all_packed;
  require_memory(double(expected));
  std::string bytes(expected, '\0');
  std::size_t done = 0;
  for (const double packed_size : packed_sizes) {
    uLongf size = expected - done;
    if (uncompress(reinterpret_cast<Bytef*>(&bytes[done]), &size,
                   reinterpret_cast<const Bytef*>(packed.data()), uLong(packed_size)) != Z_OK) {
      refuse_damage();
    }
    packed.remove_prefix(std::size_t(packed_size));
    done += size;
  }
  bytes.resize(done);
  return bytes;
}

} // namespace graintouch::io
