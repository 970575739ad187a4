// What the page draws of an analysis, beyond its own tables.
#pragma once

#include "graintouch/analysis.hpp"

namespace graintouch::report {

/// The grains of the 3-D view. Lengths are whole numbers of `unit`, from the middle of the cloud.
struct Scene {
  Table grains;
  /// The eight corners of a periodic box. Bit `k` of a row's number steps along edge `k`.
  Table corners;
  double unit = 1;
};

/// Without an analysis, the grains have no agglomerate or exposed share.
Scene scene_of(const Cloud& cloud, const Analysis* analysis);

/// Shares by number and by volume in even steps of the diameter's logarithm, of the grains and of
/// the bodies, which are the agglomerates and the lone grains.
Table size_distributions(const Cloud& cloud, const Analysis& analysis);

/// How many grains have each number of links. The last row may stand for that many `or_more`.
Table coordination_counts(const GrainResults& grains);

} // namespace graintouch::report
