#pragma once

#include <filesystem>

#include "dem/engine.hpp"
#include "pack/recipe.hpp"

namespace graintouch::runner {

constexpr std::uint64_t max_case_bytes = 1U << 20;

/// A case file (docs/case.md). Its paths are resolved.
struct Case {
  std::filesystem::path file;
  std::string text;
  Model model;

  /// Empty if the recipe gives the grains.
  std::filesystem::path grains_file;
  std::optional<packing::Recipe> recipe;
  std::string columns;
  std::string frame = "last";
  std::optional<double> scale;
  bool relax = false;

  bool has_box = false;
  std::optional<Vec3> lower, upper;
  std::optional<std::array<bool, 3>> periodic;

  std::optional<std::int64_t> steps;
  std::optional<double> duration;

  std::filesystem::path folder;
  std::optional<std::int64_t> checkpoint_steps, frame_steps, series_steps;
  std::vector<std::string> formats{"dump", "vtp"};
  double oxide_shell = 0;
};

/// Throws `Error` with the file, the line and the cause.
Case read_case(const std::filesystem::path& file);

/// The first key that a resumed run may not change, and in which the case differs from this text.
std::optional<std::string> changed_key(const Case& now, std::string_view earlier);

using Note = std::function<void(const std::string&)>;

/// Reads the grains and sets them up.
dem::Engine start_case(const Case& setup, int threads, const Note& note);

} // namespace graintouch::runner
