#include "graintouch/analysis.hpp"

#include "agglomerate/sizes.hpp"
#include "agglomerate/surface.hpp"
#include "agglomerate/sweep.hpp"
#include "core/parallel.hpp"
#include "core/sum.hpp"
#include "search/query.hpp"

namespace graintouch {
namespace agglomerate {
namespace {

/// The steps from a network to an `Analysis`.
class Analyzer {
public:
  Analyzer(const Cloud& cloud, const AnalysisOptions& options)
      : cloud_(cloud), options_(options),
        network_(cloud, options.gap, std::max(2 * options.oxide_shell, options.sweep.value_or(0)),
                 options.threads, options.device) {}

  Analysis run() && {
    measure_nodes();
    add_volume_terms();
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

  [[nodiscard]] std::span<const std::int32_t> nodes_of(std::size_t group) const {
    return std::span(groups_->members)
        .subspan(groups_->groups[group].first, groups_->groups[group].size);
  }

  [[nodiscard]] std::int32_t agglomerate_of(std::size_t node) const {
    return groups_->group_of[node] < 0 ? -1 : ranks_[groups_->group_of[node]];
  }

  /// The steps that one thread must do alone run beside the areas, which all can share.
  void measure_nodes() {
    areas_.resize(network_.size());
    normals_.resize(network_.size());
    volume_terms_.resize(network_.size());
    const auto measure = [&](Surface& surface, std::size_t node) {
      const Exposure bare = surface.expose(node);
      const Sphere& sphere = network_.spheres[node];
      areas_[node] = area_on(sphere, bare);
      normals_[node] = bare.normal;
      volume_terms_[node] = sphere.radius * areas_[node] / 3;
      if (options_.oxide_shell > 0 && bare.area > 0) {
        areas_[node] =
            std::min(areas_[node], area_on(sphere, surface.expose(node, options_.oxide_shell)));
      }
    };
    each_surface(network_, measure,
                 {[&] { rank_groups(); }, [&] { sweep(); }, [&] { count_by_contacts(); }});
    if (network_.contacts == network_.links) {
      result_.statistics.by_contacts = census();
    }
  }

  void add_volume_terms() {
    each_surface(network_, [&](Surface& surface, std::size_t node) {
      volume_terms_[node] += surface.volume_from_place(node, normals_[node], *groups_);
    });
    normals_ = Array<Vec3>();
  }

  /// Orders the agglomerates by their grain count, and then by their first id.
  void rank_groups() {
    groups_.emplace(network_);
    const std::size_t count = groups_->groups.size();
    ranked_.reserve(count);
    for (std::size_t group = 0; group < count; ++group) {
      if (const auto nodes = nodes_of(group); nodes.size() > 1) {
        std::int64_t first_id = id(nodes[0]);
        for (const std::int32_t node : nodes) {
          first_id = std::min(first_id, id(node));
        }
        ranked_.push_back(
            {first_id, groups_->groups[group].size, static_cast<std::int32_t>(group)});
      }
    }
    std::ranges::sort(ranked_, [](const Ranked& a, const Ranked& b) {
      return a.grains != b.grains ? a.grains > b.grains : a.first_id < b.first_id;
    });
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
          Agglomerate& agglomerate = result_.agglomerates[ranks_[group]];
          agglomerate.first_id = ranked_[ranks_[group]].first_id;
          agglomerate.spans = groups_->groups[group].spans;
          measure_size(nodes_of(group), agglomerate);
          measure_shape(nodes_of(group), agglomerate);
        }
      }
    });
  }

  void measure_size(std::span<const std::int32_t> nodes, Agglomerate& agglomerate) const {
    Sum mass, volume, summed_volume, exposed, covered;
    GeometricMean mean_radius;
    for (const std::int32_t node : nodes) {
      const double radius = network_.spheres[node].radius;
      mass += network_.masses[node];
      volume += volume_terms_[node];
      summed_volume += sphere_volume(radius);
      exposed += areas_[node];
      covered += sphere_area(radius) - areas_[node];
      mean_radius.include(radius);
    }
    agglomerate.grains = std::ssize(nodes);
    agglomerate.mass = mass.value();
    agglomerate.volume = volume.value();
    agglomerate.equivalent_diameter = diameter_of_volume(summed_volume.value());
    agglomerate.geometric_mean_radius = mean_radius.value();
    agglomerate.exposed_area = exposed.value();
    agglomerate.covered_area = covered.value();
  }

  /// Also unwraps the grains, around the image of the centre that lies in the box.
  void measure_shape(std::span<const std::int32_t> nodes, Agglomerate& agglomerate) {
    const double per_mass = 1 / agglomerate.mass;
    const auto weight = [&](std::int32_t node) {
      return std::isfinite(per_mass) ? network_.masses[node] * per_mass
                                     : 1.0 / double(nodes.size());
    };
    Vec3 center{};
    for (const std::int32_t node : nodes) {
      center = center + weight(node) * groups_->place(network_, node);
    }
    double square = 0;
    for (const std::int32_t node : nodes) {
      const Vec3 arm = groups_->place(network_, node) - center;
      const double radius = network_.spheres[node].radius;
      square += weight(node) * (dot(arm, arm) + 0.6 * radius * radius);
    }
    agglomerate.radius_of_gyration = std::sqrt(square);
    agglomerate.center = network_.spheres[nodes[0]].center + center;
    if (const Lattice& lattice = network_.lattice; lattice.periodic()) {
      const Shift cell = Lattice::cell_at(lattice.fractions(agglomerate.center));
      agglomerate.center = agglomerate.center - lattice.offset(cell);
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
      std::int32_t links = 0;
      network_.each_edge(node,
                         [&](auto edge) { links += network_.bonds[edge] >= Bond::link ? 1 : 0; });
      grains.agglomerate[grain] = agglomerate_of(node);
      grains.coordination[grain] = links;
      grains.exposed_area[grain] = areas_[node];
      if (!grains.unwrapped.empty() && agglomerate_of(node) < 0) {
        grains.unwrapped[grain] = network_.spheres[node].center;
      }
    }
  }

  void rank_bridges() {
    Array<Bridge>& bridges = groups_->bridges;
    const auto first = bridges.begin();
    const auto listed =
        static_cast<std::ptrdiff_t>(std::min(options_.listed_links, bridges.size()));
    const auto before = [](const Bridge& a, const Bridge& b) {
      return std::tie(b.mass_at_stake, a.light, a.heavy) <
             std::tie(a.mass_at_stake, b.light, b.heavy);
    };
    if (listed < std::ssize(bridges)) {
      std::partial_sort(first, first + listed, bridges.end(), before);
    } else {
      std::ranges::sort(bridges, before);
    }
    result_.fragile_links.resize(listed);
    std::transform(first, first + listed, result_.fragile_links.begin(), [&](const Bridge& bridge) {
      return FragileLink{id(bridge.heavy),
                         id(bridge.light),
                         agglomerate_of(bridge.light),
                         bridge.mass_at_stake,
                         bridge.grains_at_stake,
                         network_.overlap_at(network_.neighbours[bridge.edge] == bridge.light
                                                 ? bridge.heavy
                                                 : bridge.light,
                                             bridge.edge)};
    });
  }

  void sweep() {
    if (options_.sweep) {
      result_.gap_sweep = sweep_gaps(network_, *options_.sweep);
    }
  }

  [[nodiscard]] Census census() const {
    Census census{std::ssize(ranked_), std::ssize(network_),
                  ranked_.empty() ? 0 : ranked_[0].grains};
    for (const Ranked& group : ranked_) {
      census.lone_grains -= group.grains;
    }
    return census;
  }

  void count_by_contacts() {
    if (network_.contacts != network_.links) {
      result_.statistics.by_contacts = join_by(network_, Bond::contact).census();
    }
  }

  void add_up() {
    Statistics& total = result_.statistics;
    static_cast<Census&>(total) = census();
    total.grains = std::ssize(network_);
    total.contacts = network_.contacts;
    total.links = network_.links;
    total.fragile_links = std::ssize(groups_->bridges);
    total.mean_coordination = ratio(2 * double(total.links), double(total.grains));

    Array<double> diameters;
    diameters.reserve(total.agglomerates + total.lone_grains);
    Sum agglomerated_mass, mass, volume, summed_volume, exposed, covered;
    for (const Agglomerate& agglomerate : result_.agglomerates) {
      diameters.push_back(agglomerate.equivalent_diameter);
      agglomerated_mass += agglomerate.mass;
      total.spanning_agglomerates += agglomerate.spans == std::array<bool, 3>{} ? 0 : 1;
    }
    for (std::size_t node = 0; node < network_.size(); ++node) {
      const double radius = network_.spheres[node].radius;
      if (agglomerate_of(node) < 0) {
        diameters.push_back(2 * radius);
      }
      mass += network_.masses[node];
      volume += volume_terms_[node];
      summed_volume += sphere_volume(radius);
      exposed += areas_[node];
      covered += sphere_area(radius) - areas_[node];
      total.d_max = std::max(total.d_max, 2 * radius);
    }
    total.agglomerated_mass_share = ratio(agglomerated_mass.value(), mass.value());
    total.volume = volume.value();
    total.summed_volume = summed_volume.value();
    total.exposed_area = exposed.value();
    total.covered_area = covered.value();
    describe_sizes(diameters, total);
    total.fractal = fit_fractal(result_.agglomerates);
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
  /// For each node.
  Array<double> areas_, volume_terms_;
  Array<Vec3> normals_;
  /// The agglomerates in their final order, and each group's place there or else -1.
  Array<Ranked> ranked_;
  Array<std::int32_t> ranks_;
  Analysis result_;
};

} // namespace
} // namespace agglomerate

Analysis analyze(const Cloud& cloud, const AnalysisOptions& options) {
  search::check_distance("oxide shell", options.oxide_shell);
  search::check_distance("sweep's limit", options.sweep.value_or(0));
  return agglomerate::Analyzer(cloud, options).run();
}

} // namespace graintouch
