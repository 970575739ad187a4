#pragma once

#include "graintouch/analysis.hpp"
#include "graintouch/pair_list.hpp"

namespace graintouch {

/// The search of most DEM codes: cubic sectors, and a look into those around each grain.
struct SectorGrid {
  double cell_size = 0;
  /// How many layers of sectors around a grain's own are searched.
  std::int64_t shell = 1;
  /// 27 is the whole shell. With one layer, 19 leaves out the corners and 7 the edges too.
  int stencil = 27;
  /// So many of the largest grains stay out of the grid, and are checked against all others.
  std::int64_t split_largest = 0;

  bool operator==(const SectorGrid&) const = default;
};

/// Give a grid, a list, or both. With both, the misses are the list's and the grid places them.
struct AuditOptions {
  std::optional<SectorGrid> grid{};
  const PairList* pairs = nullptr;
  /// Grains closer than this must be found too.
  double gap = 0;
  /// Pass over pairs with an id that no grain has. They are otherwise refused.
  bool ignore_unknown_ids = false;
  int threads = 0;
  /// Where the search runs. The rest is done on the CPU.
  Device device = Device::cpu;
};

/// What one search with a grid costs.
struct GridWork {
  /// The pairs whose sectors lie within the stencil, and those with a grain that is split off.
  std::int64_t distance_checks = 0;
  /// Grains in the grid times sectors in the stencil. It can pass the range of an integer.
  double lookups = 0;
};

struct GridVerdict : GridWork {
  /// Whether no arrangement of grains with these sizes could lose a contact.
  bool guaranteed = false;
  /// The largest diameter in the grid.
  double d_max = 0;
  double required_shell = 1;
  /// How many grains in the grid are too large for its shell.
  std::int64_t oversized = 0;
};

struct Advice : GridWork {
  /// How many grains stand apart from the rest in size, and so push `d_max` up by themselves.
  std::int64_t outliers = 0;
  double d_max_without_outliers = 0;
  /// The guaranteed setting with the fewest checks and lookups together.
  SectorGrid grid;
};

struct ListVerdict {
  std::int64_t listed = 0;
  std::int64_t extra = 0;
  std::int64_t repeated = 0;
  /// Pairs on which the list and the truth differ, but by less than the input's rounding.
  std::int64_t undecided = 0;
  /// Pairs that `ignore_unknown_ids` passed over.
  std::int64_t ignored = 0;
  /// Each pair is there once from each end. Such repeats do not fail the audit.
  bool full_list = false;
  /// The grains are numbered from 0, and the list numbers them from 1.
  bool counts_from_one = false;
};

/// Where one grain's sector lies from another's. `unknown` is for a pair that no grid holds.
enum class Place : std::uint8_t { home, face, edge, corner, beyond, unknown };

/// A pair that the audited search got wrong, or may have.
struct Finding {
  enum class Kind : std::uint8_t { missed, extra, repeated, undecided };

  /// The ids of its grains.
  std::int64_t i = 0;
  std::int64_t j = 0;
  Kind kind = Kind::missed;
  Place place = Place::unknown;
  double overlap = 0;
};

/// An agglomerate that falls apart without the missed contacts.
struct Split {
  std::int64_t first_id = 0;
  std::int64_t grains = 0;
  /// Lone grains count as pieces.
  std::int64_t pieces = 0;
  std::int64_t largest_piece = 0;
};

/// What the missed contacts do.
struct Damage {
  Census census;
  Census census_without_missed;
  double exposed_area = 0;
  double exposed_area_without_missed = 0;
  /// The relative error of the exposed area, and so of a burn rate in proportion to it.
  double burn_rate_error = 0;
  /// From the most grains to the fewest.
  Array<Split> splits;
};

struct Audit {
  /// A grid must be guaranteed, and a list must have no missed, extra or repeated pair.
  bool passed = false;
  std::int64_t grains = 0;
  std::int64_t contacts = 0;
  std::int64_t found = 0;
  std::int64_t missed = 0;
  /// The misses at each `Place`.
  std::array<std::int64_t, 6> missed_at{};
  /// Sorted by kind, then by `i` and `j`.
  Array<Finding> findings;
  std::optional<GridVerdict> grid;
  /// Comes with a grid's verdict, unless no grain has a size.
  std::optional<Advice> advice;
  std::optional<ListVerdict> list;
  /// Empty if nothing is missed.
  std::optional<Damage> damage;

  [[nodiscard]] std::span<const Split> splits() const {
    return damage ? damage->splits : std::span<const Split>();
  }
};

/// Judges another code's search against the exact one, in near-linear time however bad the setting
/// is. Throws `Error` for bad input.
Audit audit(const Cloud& cloud, const AuditOptions& options);

/// One row, with the columns that this kind of audit has.
Table table_of(const Audit& audit);
Table table_of(std::span<const Finding> findings);
Table table_of(std::span<const Split> splits);

} // namespace graintouch
