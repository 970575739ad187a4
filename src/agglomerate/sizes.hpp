// Statistics of the sizes of agglomerates and lone grains.
#pragma once

#include "core/pool.hpp"
#include "graintouch/analysis.hpp"

namespace graintouch::agglomerate {

/// Fills the percentiles, D32 and D43. It reorders the equivalent diameters.
void describe_sizes(std::span<double> diameters, Pool& pool, Statistics& statistics);

std::optional<FractalFit> fit_fractal(std::span<const Agglomerate> agglomerates, Pool& pool);

} // namespace graintouch::agglomerate
