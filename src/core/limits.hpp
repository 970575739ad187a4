#pragma once

#include <cstddef>

namespace graintouch {

/// Positions in the input fit in 31 bits, with room for the search's padding.
constexpr std::size_t max_grains = 2'000'000'000;

/// Asking the system for its free memory would slow a small job, which needs less than this.
constexpr std::size_t always_affordable = std::size_t{1} << 26;

} // namespace graintouch
