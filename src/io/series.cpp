#include "io/series.hpp"

#include <algorithm>
#include <cstring>

#include <glob.h>

#include "graintouch/error.hpp"
#include "io/problem.hpp"
#include "io/text.hpp"

namespace graintouch::io {
namespace {

/// Pads each run of digits, so that plain order is numeric order.
std::string numeric_key(const std::filesystem::path& file) {
  constexpr std::ptrdiff_t width = 20;
  const std::string name = file.string();
  std::string key;
  for (auto at = name.begin(); at != name.end();) {
    const auto digits = std::find_if(at, name.end(), is_digit);
    const auto end = std::find_if_not(digits, name.end(), is_digit);
    const bool fraction = digits - name.begin() >= 2 && digits[-1] == '.' && is_digit(digits[-2]);
    key.append(at, digits);
    key.append(fraction || digits == end ? 0 : std::max<std::ptrdiff_t>(width - (end - digits), 0),
               '0');
    key.append(digits, end);
    at = end;
  }
  return key;
}

} // namespace

std::vector<std::filesystem::path> list_series(const std::vector<std::filesystem::path>& names) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& name : names) {
    if (std::error_code error; !name.native().contains('*') || exists(name, error)) {
      files.push_back(name);
      continue;
    }
    glob_t matches{};
    const int status = glob(name.c_str(), GLOB_NOSORT, nullptr, &matches);
    files.insert(files.end(), matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    globfree(&matches);
    if (status != 0) {
      throw FileError(fmt::format("{}: no file matches this pattern", name.string()),
                      make_error_code(std::errc::no_such_file_or_directory));
    }
  }
  if (files.empty()) {
    throw Error("no file was given");
  }
  std::ranges::sort(files, {}, numeric_key);
  return files;
}

FrameChoice::FrameChoice(const std::string& text) {
  const std::string plain = text == "all"     ? ":"
                            : text == "last"  ? "-1"
                            : text == "first" ? "0"
                                              : text;
  auto parts = split(plain, ':');
  is_range = plain.contains(':');
  const bool readable = std::ranges::all_of(
      parts, [](auto part) { return part.empty() || (to_integer(part) && part.size() < 16); });
  const bool fits = !parts.empty() && parts.size() <= 3;
  parts.resize(3);
  start = to_integer(parts[0]).value_or(0);
  stop = to_integer(parts[1]);
  step = to_integer(parts[2]).value_or(1);
  if (!readable || !fits || step < 1) {
    throw Error(fmt::format("'{}' is no choice of frames. Give last, all, a number from 0, or "
                            "start:stop:step",
                            excerpt(text)));
  }
  if (!is_range && start != -1) {
    stop = start + 1;
  }
}

void FrameChoice::resolve(std::int64_t frames) {
  if (start < 0) {
    stop = !is_range && start + frames < 0 ? -frames : stop;
    start = std::max<std::int64_t>(start + frames, 0);
  }
  if (stop && *stop < 0) {
    *stop += frames;
  }
}

} // namespace graintouch::io
