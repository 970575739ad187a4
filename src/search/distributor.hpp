#pragma once

#include "search/router.hpp"
#include "search/tree.hpp"

namespace graintouch::search {

/// Checks the grains, brings them into a periodic box, and copies them into the tree's blocks.
/// Each block's leaves then hold plain records in input order, ready for `Tiler`.
template <class Real> class Distributor {
public:
  void distribute(const Query& query, Tree& tree);

private:
  /// What one thread learns about a stretch of the input.
  struct Chunk {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// First the count in each bucket, then the next free slot there.
    std::vector<std::uint32_t> cursors;
    /// These are for periodic boxes.
    double max_radius = 0;
    double max_wrapping_error = 0;
    Bounds<double> fractions;
    bool any_flagged = false;
  };

  void plan_buckets(const Query& query, const Precision& precision);
  void count(const Query& query, const Precision& precision, Chunk& chunk);
  void lay_out_blocks(Tree& tree);
  template <bool Periodic> void scatter(const Query& query, double reach, Chunk& chunk, Tree& tree);

  Router<Real> router_;
  std::vector<Record<Real>> sample_;
  std::vector<Chunk> chunks_;
  Array<std::uint32_t> bucket_of_;
};

} // namespace graintouch::search
