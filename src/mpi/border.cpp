// A grain travels only as far as twice its own radius and the gap, because a pair belongs to the
// rank of its smaller grain. So a giant goes to the ranks that it reaches, and pulls in nothing.
#include "mpi/border.hpp"

#include <fmt/core.h>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "search/regions.hpp"
#include "search/rows.hpp"

namespace graintouch::mpi {
namespace {

using search::Region;

struct Ghost {
  Vec3 center;
  double radius;
  std::int64_t id;
  std::int32_t rank, position;
};

struct Introduction {
  Region region;
  Box box;
  double gap;
};

struct Fringe {
  /// The own grains that another rank's may touch.
  std::vector<std::int32_t> grains;
  /// Those of them that can be the larger of such a pair, with the rank that needs them.
  std::vector<std::pair<int, std::int32_t>> ghosts;
};

class Border {
public:
  Border(Team& team, const search::Query& query, Workspace& work)
      : team_(team), query_(query), work_(work), tree_(work.within.tree()),
        blocks_(query.size() == 0 ? 0 : tree_.blocks.size()) {
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      blocks_[block] = search::region_of_block(query, tree_, block);
    }
  }

  void find(std::span<const std::int64_t> ids, Contacts& found) {
    const Mail<Region> foreign = swap_regions();
    std::vector<Fringe> fringes(blocks_.size());
    parallel_for(query_.threads, blocks_.size(), [&](std::size_t block, int /*worker*/) {
      fringes[block] = fringe_of(block, foreign);
    });
    Array<std::int32_t>& own = work_.near;
    own.clear();
    Parcels<Ghost> parcels(team_.size());
    for (const Fringe& fringe : fringes) {
      own.insert(own.end(), fringe.grains.begin(), fringe.grains.end());
      for (const auto& [rank, grain] : fringe.ghosts) {
        parcels[rank].push_back({query_.centers[grain], query_.radii[grain],
                                 ids.empty() ? 0 : ids[grain], team_.rank(), grain});
      }
    }
    const Array<Ghost> ghosts = team_.send(parcels).items;
    team_.traffic.ghosts_received += ghosts.size();
    found.ghosts = {};
    if (!ghosts.empty()) {
      match(own, ghosts, found);
    }
  }

private:
  [[nodiscard]] bool may_touch(const Region& a, const Region& b) const {
    return may_reach(a, b, a.radius() + b.radius() + query_.gap, query_.lattice);
  }

  /// Each rank gets the outlines of the blocks that may touch its own.
  Mail<Region> swap_regions() {
    const Introduction own{search::region_of_all(query_, tree_), query_.lattice.box(), query_.gap};
    const std::vector<Introduction> all = team_.all(own);
    if (own.box != all[0].box || own.gap != all[0].gap) {
      throw Error(fmt::format("rank {} has another box or gap than rank 0", team_.rank()));
    }
    Parcels<Region> parcels(team_.size());
    std::vector<std::vector<Region>> outlines(blocks_.size());
    for (int rank = 0; rank < team_.size(); ++rank) {
      if (rank != team_.rank() && may_touch(own.region, all[rank].region)) {
        for (std::size_t block = 0; block < blocks_.size(); ++block) {
          if (may_touch(blocks_[block], all[rank].region)) {
            if (outlines[block].empty()) {
              outlines[block] = search::outline_of_block(query_, tree_, block);
            }
            std::ranges::copy(outlines[block], std::back_inserter(parcels[rank]));
          }
        }
      }
    }
    return team_.send(parcels);
  }

  [[nodiscard]] Fringe fringe_of(std::size_t block, const Mail<Region>& foreign) const {
    std::vector<std::pair<int, const Region*>> near;
    for (int rank = 0; rank < team_.size(); ++rank) {
      for (const Region& region : foreign.from(rank)) {
        if (may_touch(blocks_[block], region)) {
          near.emplace_back(rank, &region);
        }
      }
    }
    Fringe fringe;
    // The regions near the last box that was asked about, which is a grain's leaf.
    auto nearer = near;
    const auto is_wanted = [&](const Region& region) {
      nearer.clear();
      std::ranges::copy_if(near, std::back_inserter(nearer),
                           [&](const auto& one) { return may_touch(region, *one.second); });
      return !nearer.empty();
    };
    search::each_grain_in(
        query_, tree_, block, is_wanted, [&](std::int32_t grain, const Region& point) {
          bool is_fringe = false;
          int served = -1;
          for (const auto& [rank, region] : nearer) {
            if (rank != served && may_touch(point, *region)) {
              is_fringe = true;
              if (region->radius() <= 1.001 * point.radius() ||
                  may_reach(point, *region, 2 * point.radius() + query_.gap, query_.lattice)) {
                fringe.ghosts.emplace_back(served = rank, grain);
              }
            }
          }
          if (is_fringe) {
            fringe.grains.push_back(grain);
          }
        });
    return fringe;
  }

  void match(std::span<const std::int32_t> own, const Array<Ghost>& ghosts, Contacts& found) {
    Array<Vec3>& centers = work_.centers;
    Array<double>& radii = work_.radii;
    search::check_size(own.size() + ghosts.size());
    resize_discarding(centers, own.size() + ghosts.size());
    resize_discarding(radii, centers.size());
    parallel_ranges(query_.threads, centers.size(), 1 << 14, [&](auto begin, auto end) {
      for (std::size_t at = begin; at < end; ++at) {
        centers[at] = at < own.size() ? query_.centers[own[at]] : ghosts[at - own.size()].center;
        radii[at] = at < own.size() ? query_.radii[own[at]] : ghosts[at - own.size()].radius;
      }
    });
    search::Query border = query_;
    border.centers = centers;
    border.radii = radii;
    graintouch::Contacts& near = work_.contacts;
    work_.across.find(border, 2 * search::bytes_per_row(border, {}), near);
    std::vector<std::int32_t> numbers(ghosts.size(), -1);
    for (std::size_t row = 0; row < near.pairs.size(); ++row) {
      const auto [i, j] = near.pairs[row];
      if (i >= std::ssize(own) || j < std::ssize(own)) {
        continue;
      }
      const Ghost& ghost = ghosts[j - own.size()];
      if (std::pair(radii[i], team_.rank()) > std::pair(ghost.radius, ghost.rank)) {
        continue;
      }
      std::int32_t& number = numbers[j - own.size()];
      if (Ghosts& kept = found.ghosts; number < 0) {
        search::check_size(query_.size() + kept.ids.size() + 1);
        number = std::int32_t(query_.size() + kept.ids.size());
        kept.centers.push_back(ghost.center);
        kept.radii.push_back(ghost.radius);
        kept.ids.push_back(ghost.id);
        kept.ranks.push_back(ghost.rank);
        kept.positions.push_back(ghost.position);
      }
      found.pairs.push_back({own[i], number});
      if (query_.with_shifts) {
        found.shifts.push_back(near.shifts[row]);
      }
    }
  }

  Team& team_;
  const search::Query& query_;
  Workspace& work_;
  const search::Tree& tree_;
  std::vector<Region> blocks_;
};

} // namespace

void find_across(Team& team, const search::Query& query, std::span<const std::int64_t> ids,
                 Workspace& work, Contacts& found) {
  Border(team, query, work).find(ids, found);
}

} // namespace graintouch::mpi
