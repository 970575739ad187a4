#include "mpi/patch.hpp"

#include "mpi/border.hpp"

namespace graintouch::mpi {

/// A pair across the border is found on one rank, and each of its grains is needed on the other's.
Mail<std::int32_t> Patch::grains_to_lend(const Array<Grain>& own, const Box& box, double reach,
                                         int threads) {
  Array<double> widened(own.size());
  std::ranges::transform(own, widened.begin(),
                         [](const Grain& one) { return one.radius + one.slack; });
  const search::Query query(centers_of(own), widened, box, reach, threads);
  Workspace work;
  work.within.index(query);
  Contacts across;
  find_across(team_, query, {}, work, across);
  Parcels<std::int32_t> lent(team_.size()), wanted(team_.size());
  for (const auto [i, j] : across.pairs) {
    lent[across.ghosts.ranks[j - own.size()]].push_back(i);
  }
  for (std::size_t ghost = 0; ghost < across.ghosts.ranks.size(); ++ghost) {
    wanted[across.ghosts.ranks[ghost]].push_back(across.ghosts.positions[ghost]);
  }
  const Mail<std::int32_t> asked = team_.send(wanted);
  Mail<std::int32_t> all{{}, {0}};
  for (int rank = 0; rank < team_.size(); ++rank) {
    std::vector<std::int32_t>& some = lent[rank];
    std::ranges::copy(asked.from(rank), std::back_inserter(some));
    std::ranges::sort(some);
    std::ranges::unique_copy(some, std::back_inserter(all.items));
    all.starts.push_back(all.items.size());
  }
  return all;
}

Patch::Patch(Team& team, Array<Grain> own, const Box& box, double gap, double reach, int threads)
    : team_(team), lent_(grains_to_lend(own, box, std::max(gap, reach), threads)) {
  Array<Grain> outgoing(lent_.items.size());
  std::ranges::transform(lent_.items, outgoing.begin(), [&](auto grain) { return own[grain]; });
  const Array<Grain> arrived = team.reply(outgoing, lent_.starts);
  Array<Grain> sorted = arrived;
  std::ranges::sort(sorted, {}, &Grain::position);
  Array<Grain> grains(own.size() + sorted.size());
  std::ranges::merge(own, sorted, grains.begin(), {}, &Grain::position, &Grain::position);
  own = Array<Grain>();

  ids_ = values_of(grains, &Grain::id);
  positions_ = values_of(grains, &Grain::position);
  const auto place_of = [&](const Grain& grain) {
    return std::int32_t(std::ranges::lower_bound(positions_, grain.position) - positions_.begin());
  };
  std::ranges::transform(outgoing, lent_.items.begin(), place_of);
  std::ranges::transform(arrived, std::back_inserter(ghosts_), place_of);

  const Array<double> radii = values_of(grains, &Grain::radius);
  const Array<double> slack = values_of(grains, &Grain::slack);
  const Array<double> masses = values_of(grains, &Grain::mass);
  Cloud cloud(centers_of(grains), radii, box);
  cloud.ids = ids_;
  cloud.slack = slack;
  cloud.masses = masses;
  network_.emplace(cloud, gap, reach, threads, Device::cpu);
  network_->ghosts.assign(grains.size(), false);
  for (const std::int32_t grain : ghosts_) {
    network_->ghosts[network_->node_of[grain]] = true;
  }
}

} // namespace graintouch::mpi
