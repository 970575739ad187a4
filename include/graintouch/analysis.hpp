#pragma once

#include <limits>
#include <optional>

#include "graintouch/cloud.hpp"
#include "graintouch/error.hpp"
#include "graintouch/table.hpp"

namespace graintouch {

struct AnalysisOptions {
  /// Grains closer than this are in contact. It changes no area or volume.
  double gap = 0;
  /// Each grain's exposed share is taken with all radii enlarged by this, and applied to its own
  /// surface. It changes no link or volume.
  double oxide_shell = 0;
  /// Fill `Analysis::gap_sweep` for the gaps from 0 to this.
  std::optional<double> sweep{};
  /// How many of the fragile links to list. All are counted.
  std::size_t listed_links = std::numeric_limits<std::size_t>::max();
  int threads = 0;
  /// Where the search runs. The rest is done on the CPU.
  Device device = Device::cpu;
};

/// How the grains fall into groups.
struct Census {
  std::int64_t agglomerates = 0;
  std::int64_t lone_grains = 0;
  /// In grains, and 0 if there is no agglomerate.
  std::int64_t largest_agglomerate = 0;

  /// Counts one more group.
  void include(std::int64_t grains) {
    ++(grains > 1 ? agglomerates : lone_grains);
    largest_agglomerate = grains > 1 && grains > largest_agglomerate ? grains : largest_agglomerate;
  }

  bool operator==(const Census&) const = default;
};

/// Each is the least equivalent diameter that, with all smaller ones, holds that percentage.
struct Percentiles {
  double d10 = 0;
  double d50 = 0;
  double d90 = 0;
};

/// `grains = prefactor * (radius of gyration / geometric mean grain radius) ^ dimension`
struct FractalFit {
  double dimension = 0;
  double standard_error = 0;
  double prefactor = 0;
  /// How many agglomerates were fitted.
  std::int64_t agglomerates = 0;
};

/// The figures of a whole cloud. Sizes count lone grains too. What is undefined is NaN.
struct Statistics : Census {
  std::int64_t grains = 0;
  std::int64_t contacts = 0;
  /// Contacts, and pairs whose gap is within the rounding of the input. They make the agglomerates.
  std::int64_t links = 0;
  /// The groups that contacts alone would give.
  Census by_contacts;
  std::int64_t spanning_agglomerates = 0;
  std::int64_t fragile_links = 0;
  double mean_coordination = 0;
  double agglomerated_mass_share = 0;
  double exposed_area = 0;
  double covered_area = 0;
  /// Of the union of the grains.
  double volume = 0;
  double summed_volume = 0;
  /// The largest grain's diameter.
  double d_max = 0;
  Percentiles by_number;
  Percentiles by_volume;
  double d32 = 0;
  double d43 = 0;
  /// Empty unless the agglomerates' sizes support a fit.
  std::optional<FractalFit> fractal;
};

struct Agglomerate {
  /// The least id of its grains.
  std::int64_t first_id = 0;
  std::int64_t grains = 0;
  double mass = 0;
  /// Of the union of its grains.
  double volume = 0;
  /// Of one sphere with its grains' summed volume.
  double equivalent_diameter = 0;
  /// Of mass, and inside a periodic box.
  Vec3 center{};
  /// It includes each grain's own extent.
  double radius_of_gyration = 0;
  double geometric_mean_radius = 0;
  double exposed_area = 0;
  double covered_area = 0;
  /// The periodic axes along which it joins its own image. It then has no unwrapped shape, so its
  /// centre and radius of gyration are those of its grains as they lie in the box.
  std::array<bool, 3> spans{};
};

/// A link whose loss would split an agglomerate.
struct FragileLink {
  /// The ids of its grains. `j` is in the lighter piece, or of equal pieces the greater id.
  std::int64_t i = 0;
  std::int64_t j = 0;
  std::int32_t agglomerate = 0;
  /// Of the lighter piece.
  double mass_at_stake = 0;
  std::int64_t grains_at_stake = 0;
  double overlap = 0;
};

/// The groups for the gaps above this one, up to the next step's.
struct SweepStep : Census {
  double gap = 0;
  double d43 = 0;
  double agglomerated_mass_share = 0;
};

/// One value for each grain, in the order of the input.
struct GrainResults {
  /// A position in `Analysis::agglomerates`, or -1 for a lone grain.
  Array<std::int32_t> agglomerate;
  /// How many links it has.
  Array<std::int32_t> coordination;
  Array<double> exposed_area;
  /// Centres that keep each agglomerate in one piece. Empty in an open box.
  Array<Vec3> unwrapped;
};

struct Analysis {
  Statistics statistics;
  GrainResults grains;
  /// From the most grains to the fewest.
  Array<Agglomerate> agglomerates;
  /// From the most mass at stake to the least, and then by `j` and `i`.
  Array<FragileLink> fragile_links;
  Array<SweepStep> gap_sweep;
};

/// Finds the agglomerates, their sizes, and their exact areas and volumes, from one search.
/// The result does not depend on the thread count. Throws `Error` for bad input.
Analysis analyze(const Cloud& cloud, const AnalysisOptions& options = {});

/// The results as named columns, for `Writer`. That of `GrainResults` lasts as long as they do.
Table table_of(const GrainResults& grains);
Table table_of(std::span<const Statistics> series);
Table table_of(std::span<const Agglomerate> agglomerates);
Table table_of(std::span<const FragileLink> links);
Table table_of(std::span<const SweepStep> steps);

} // namespace graintouch
