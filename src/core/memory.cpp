#include "core/memory.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string_view>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/limits.hpp"
#include "graintouch/error.hpp"

namespace graintouch {
namespace {

constexpr std::size_t huge_page = std::size_t{1} << 21;
constexpr std::align_val_t cache_line{64};

#ifdef GRAINTOUCH_SANITIZE
constexpr bool is_mapped(std::size_t /*bytes*/) { return false; } // The sanitizer guards the heap.
#else
constexpr bool is_mapped(std::size_t bytes) { return bytes >= huge_page / 2; }
#endif

constexpr std::size_t round_to_huge_pages(std::size_t bytes) {
  return (bytes + huge_page - 1) & ~(huge_page - 1);
}

/// The number that follows the word `key` in a file, or that starts the file if `key` is empty.
std::optional<std::uint64_t> number_in(const std::filesystem::path& path,
                                       std::string_view key = "") {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The least room under the limits of this process's control group and its parents.
std::uint64_t room_in_control_groups() {
  struct Hierarchy {
    std::string_view marker, root, limit, used;
  };
  constexpr std::array<Hierarchy, 2> hierarchies{
      {{"0::/", "/sys/fs/cgroup", "memory.max", "anon"},
       {":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"}}};
  std::uint64_t room = std::numeric_limits<std::uint64_t>::max();
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    for (const Hierarchy& hierarchy : hierarchies) {
      const std::size_t at = line.find(hierarchy.marker);
      if (at == std::string::npos) {
        continue;
      }
      std::filesystem::path folder = hierarchy.root;
      for (const auto& part :
           "." / std::filesystem::path(line.substr(at + hierarchy.marker.size()))) {
        folder /= part;
        if (const auto limit = number_in(folder / hierarchy.limit)) {
          const auto used = number_in(folder / "memory.stat", hierarchy.used).value_or(0);
          room = std::min(room, *limit - std::min(*limit, used));
        }
      }
    }
  }
  return room;
}

} // namespace

void* detail::allocate_pages(std::size_t bytes) {
  if (!is_mapped(bytes)) {
    return ::operator new(bytes, cache_line);
  }
  const std::size_t size = round_to_huge_pages(bytes);
  void* mapping =
      mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    throw std::bad_alloc();
  }
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t lead = round_to_huge_pages(address) - address;
  char* aligned = static_cast<char*>(mapping) + lead;
  munmap(mapping, lead);
  munmap(aligned + size, huge_page - lead);
#ifdef MADV_HUGEPAGE
  madvise(aligned, size, MADV_HUGEPAGE);
#endif
  return aligned;
}

void detail::free_pages(void* memory, std::size_t bytes) noexcept {
  if (is_mapped(bytes)) {
    munmap(memory, round_to_huge_pages(bytes));
  } else {
    ::operator delete(memory, cache_line);
  }
}

std::uint64_t available_memory() {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const std::uint64_t installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * page;
  const std::uint64_t unused =
      number_in("/proc/meminfo", "MemAvailable:").value_or(installed / 1024) * 1024;
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  const std::uint64_t limit = address_space.rlim_cur;
  const std::uint64_t mapped = number_in("/proc/self/statm").value_or(0) * page;
  return std::min({unused, room_in_control_groups(), limit - std::min(limit, mapped)});
}

void require_room(std::size_t count, std::size_t bytes_each, const char* things) {
  const std::size_t bytes = count * bytes_each;
  if (bytes > always_affordable && bytes > available_memory()) {
    throw ResultTooLarge(fmt::format("{} {} need {} of memory, and {} is free", count, things,
                                     format_bytes(double(bytes)),
                                     format_bytes(double(available_memory()))));
  }
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) {
    bytes /= 1000;
  }
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

} // namespace graintouch
