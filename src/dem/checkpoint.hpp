#pragma once

#include "dem/engine.hpp"
#include "io/archive.hpp"

namespace graintouch::dem {

/// The lists are not saved. They follow from the anchors.
void save_engine(const Engine& engine, io::ArchiveWriter& archive);
Engine load_engine(const io::ArchiveReader& archive, int threads);

} // namespace graintouch::dem
