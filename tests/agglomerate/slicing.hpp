#pragma once

#include "search/scene.hpp"

namespace graintouch::tests {

/// The share of a grain's surface that lies in no other grain of an open box. It integrates the
/// exposed angle of slices, piece by smooth piece, and shares no code with the library.
double exposed_share_by_slicing(const Scene& scene, std::size_t grain);

} // namespace graintouch::tests
