#include "graintouch/analysis.hpp"

#include "agglomerate/measures.hpp"
#include "agglomerate/sweep.hpp"
#include "core/parallel.hpp"

namespace graintouch {
namespace agglomerate {
namespace {

/// The steps from a network to an `Analysis`.
class Analyzer {
public:
  Analyzer(const Cloud& cloud, const AnalysisOptions& options)
      : cloud_(cloud), options_(options),
        network_(cloud, options.gap, reach_of(options), options.threads, options.device) {}

  Analysis run() && {
    measures_.emplace(network_, options_.oxide_shell,
                      std::initializer_list<std::function<void()>>{
                          [&] { rank_groups(); }, [&] { sweep(); }, [&] { count_by_contacts(); }});
    measures_->add_volume_terms(*groups_);
    describe_agglomerates();
    const std::array independent{&Analyzer::add_up, &Analyzer::list_grains,
                                 &Analyzer::rank_bridges};
    parallel_for(threads_for(network_.size()), independent.size(),
                 [&](std::size_t task, int /*worker*/) { (this->*independent[task])(); });
    return std::move(result_);
  }

private:
  [[nodiscard]] int threads_for(std::size_t work) const {
    return work < 4096 ? 1 : network_.threads;
  }

  [[nodiscard]] std::int64_t id(std::int32_t node) const { return cloud_.id(network_.grain[node]); }

  [[nodiscard]] std::int32_t agglomerate_of(std::size_t node) const {
    return groups_->group_of[node] < 0 ? -1 : ranks_[groups_->group_of[node]];
  }

  /// Orders the agglomerates by their grain count, and then by their first id.
  void rank_groups() {
    groups_.emplace(network_).bring_in_spanning(network_);
    const std::size_t count = groups_->groups.size();
    ranked_.reserve(count);
    for (std::size_t group = 0; group < count; ++group) {
      if (const auto nodes = groups_->nodes_of(group); nodes.size() > 1) {
        std::int64_t first_id = id(nodes[0]);
        for (const std::int32_t node : nodes) {
          first_id = std::min(first_id, id(node));
        }
        ranked_.push_back(
            {first_id, groups_->groups[group].size, static_cast<std::int32_t>(group)});
      }
    }
    std::ranges::sort(ranked_, [](const Ranked& a, const Ranked& b) { return ranks_before(a, b); });
    ranks_.assign(count, -1);
    for (std::size_t rank = 0; rank < ranked_.size(); ++rank) {
      ranks_[ranked_[rank].group] = static_cast<std::int32_t>(rank);
    }
  }

  void describe_agglomerates() {
    result_.agglomerates.resize(ranked_.size());
    if (network_.lattice.periodic()) {
      result_.grains.unwrapped.resize(network_.size());
    }
    parallel_ranges(network_.threads, ranks_.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t group = begin; group < end; ++group) {
        if (ranks_[group] >= 0) {
          describe(group, result_.agglomerates[ranks_[group]]);
        }
      }
    });
  }

  /// Also unwraps the grains, around the image of the centre that lies in the box.
  void describe(std::size_t group, Agglomerate& agglomerate) {
    agglomerate = measures_->describe(*groups_, group);
    agglomerate.first_id = ranked_[ranks_[group]].first_id;
    if (const Lattice& lattice = network_.lattice; lattice.periodic()) {
      const std::span nodes = groups_->nodes_of(group);
      const Shift cell = lattice.wrap(agglomerate.center);
      for (const std::int32_t node : nodes) {
        result_.grains.unwrapped[network_.grain[node]] =
            network_.spheres[node].center +
            lattice.offset(groups_->images[node] - groups_->images[nodes[0]] - cell);
      }
    }
  }

  void list_grains() {
    GrainResults& grains = result_.grains;
    grains.agglomerate.resize(network_.size());
    grains.coordination.resize(network_.size());
    grains.exposed_area.resize(network_.size());
    for (std::size_t node = 0; node < network_.size(); ++node) {
      const std::int32_t grain = network_.grain[node];
      grains.agglomerate[grain] = agglomerate_of(node);
      grains.coordination[grain] = network_.links_of(node);
      grains.exposed_area[grain] = measures_->area(node);
      if (!grains.unwrapped.empty() && agglomerate_of(node) < 0) {
        grains.unwrapped[grain] = network_.spheres[node].center;
      }
    }
  }

  void rank_bridges() {
    Array<FragileLink>& links = result_.fragile_links;
    links.resize(options_.listed_links == 0 ? 0 : groups_->bridges.size());
    for (std::size_t at = 0; at < links.size(); ++at) {
      const Bridge& bridge = groups_->bridges[at];
      const std::int32_t group = groups_->group_of[bridge.lower];
      links[at] = fragile_link(id(bridge.upper), id(bridge.lower), bridge.below,
                               groups_->groups[group].weight, ranks_[group],
                               network_.overlap_at(bridge.start(network_), bridge.edge));
    }
    keep_most_fragile(options_.listed_links, links);
  }

  void sweep() {
    if (options_.sweep) {
      result_.gap_sweep = sweep_gaps(network_, *options_.sweep);
    }
  }

  void count_by_contacts() {
    if (network_.contacts != network_.links) {
      result_.statistics.by_contacts = join_by(network_, Bond::contact).census();
    }
  }

  void add_up() {
    Statistics& total = result_.statistics;
    total.contacts = network_.contacts;
    total.links = network_.links;
    total.fragile_links = std::ssize(groups_->bridges);
    Pool alone;
    measures_->add_up([&](std::size_t node) { return agglomerate_of(node) < 0; },
                      result_.agglomerates, alone, total);
    if (total.contacts == total.links) {
      total.by_contacts = total;
    }
  }

  struct Ranked {
    std::int64_t first_id;
    std::int32_t grains;
    std::int32_t group;
  };

  const Cloud& cloud_;
  const AnalysisOptions& options_;
  const Network network_;
  std::optional<Groups> groups_;
  std::optional<Measures> measures_;
  /// The agglomerates in their final order, and each group's place there or else -1.
  Array<Ranked> ranked_;
  Array<std::int32_t> ranks_;
  Analysis result_;
};

} // namespace
} // namespace agglomerate

Analysis analyze(const Cloud& cloud, const AnalysisOptions& options) {
  return agglomerate::Analyzer(cloud, options).run();
}

} // namespace graintouch
