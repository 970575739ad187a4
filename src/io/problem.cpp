#include "io/problem.hpp"

#include "core/limits.hpp"
#include "core/memory.hpp"
#include "io/text.hpp"

namespace graintouch::io {

std::string excerpt(std::string_view text, std::size_t most) {
  std::string safe(text.substr(0, most));
  for (char& letter : safe) {
    letter = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f' ? '?' : letter;
  }
  return text.size() > most ? safe + "..." : safe;
}

std::size_t checked_count(std::string_view text) {
  const auto count = to_integer(text);
  if (!count || *count < 0 || *count > std::int64_t{max_grains}) {
    refuse("the count '{}' is not a whole number from 0 to {}; the file is damaged", excerpt(text),
           max_grains);
  }
  return static_cast<std::size_t>(*count);
}

void require_memory(double bytes) {
  if (bytes > always_affordable && bytes > static_cast<double>(available_memory())) {
    refuse("reading on needs {} of memory, and {} is free", format_bytes(bytes),
           format_bytes(static_cast<double>(available_memory())));
  }
}

void check_expansion(double compressed, double expanded) {
  constexpr double max_ratio = 200;
  if (expanded > always_affordable && expanded > max_ratio * compressed) {
    refuse("{} of compressed data expand to {} or more, and the limit is {} times. If the file is "
           "real, decompress it first",
           format_bytes(compressed), format_bytes(expanded), max_ratio);
  }
}

} // namespace graintouch::io
