#pragma once

#include <filesystem>
#include <string_view>

#include "graintouch/error.hpp"
#include "graintouch/frame.hpp"

namespace graintouch {

/// Builds grains that do not overlap, from the `[pack]` table of a case file (docs/pack.md). The
/// types are the species. The result does not depend on the thread count. Throws `Error` for bad
/// input, and if the target is out of reach.
Frame pack(const std::filesystem::path& case_file, int threads = 0);

/// The same from a case's text.
Frame pack_text(std::string_view toml, int threads = 0);

} // namespace graintouch
