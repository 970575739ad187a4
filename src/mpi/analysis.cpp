#include "mpi/analysis.hpp"

#include "agglomerate/measures.hpp"
#include "mpi/joints.hpp"
#include "mpi/sort.hpp"
#include "mpi/unions.hpp"

namespace graintouch::mpi {
namespace {

using namespace agglomerate;

/// An agglomerate or a piece, and where its number is to go.
struct Entry {
  Agglomerate agglomerate;
  std::int32_t rank;
  /// An agglomerate's group or `~joint`, or a piece's joint.
  std::int32_t index;
};

struct Placing {
  std::int32_t number = -1;
  /// The cell that its centre was brought in from.
  Shift cell{};
};

/// The pieces' centres lie as the pieces do in the whole.
Agglomerate combine(std::span<const Entry> pieces) {
  Agglomerate whole = pieces[0].agglomerate;
  Sum mass, volume, cubes, exposed, covered, logarithms;
  whole.grains = 0;
  for (const auto& [piece, rank, joint] : pieces) {
    whole.first_id = std::min(whole.first_id, piece.first_id);
    whole.grains += piece.grains;
    mass += piece.mass;
    volume += piece.volume;
    cubes += std::pow(piece.equivalent_diameter, 3);
    exposed += piece.exposed_area;
    covered += piece.covered_area;
    logarithms += double(piece.grains) * std::log(std::max(piece.geometric_mean_radius, 1e-300));
    whole.geometric_mean_radius =
        std::min(whole.geometric_mean_radius, piece.geometric_mean_radius);
  }
  whole.mass = mass.value();
  whole.volume = volume.value();
  whole.equivalent_diameter = std::cbrt(cubes.value());
  whole.exposed_area = exposed.value();
  whole.covered_area = covered.value();
  whole.geometric_mean_radius =
      whole.geometric_mean_radius > 0 ? std::exp(logarithms.value() / double(whole.grains)) : 0;
  const auto weight = [&](const Agglomerate& piece) {
    return std::isfinite(1 / whole.mass) ? piece.mass / whole.mass
                                         : double(piece.grains) / double(whole.grains);
  };
  Vec3 offset{};
  for (const Entry& entry : pieces) {
    offset = offset + weight(entry.agglomerate) * (entry.agglomerate.center - whole.center);
  }
  double square = 0;
  for (const auto& [piece, rank, joint] : pieces) {
    const Vec3 arm = piece.center - whole.center - offset;
    square += weight(piece) * (dot(arm, arm) + std::pow(piece.radius_of_gyration, 2));
  }
  whole.center = whole.center + offset;
  whole.radius_of_gyration = std::sqrt(square);
  return whole;
}

class Analyzer {
public:
  Analyzer(Team& team, const Frame& frame, const AnalysisOptions& options)
      : team_(team), options_(options), starts_(team.starts(frame.size())),
        patch_(team, balance(team, frame, starts_), frame.box, options.gap, reach_of(options),
               options.threads),
        network_(patch_.network()), groups_(network_), joints_(join_groups(team, patch_, groups_)),
        measures_(network_, options.oxide_shell, {}) {}

  Analysis run() && {
    groups_.bring_in_spanning(network_);
    measures_.add_volume_terms(groups_);
    rank_agglomerates();
    add_up();
    list_fragile_links();
    list_grains();
    if (options_.sweep) {
      result_.gap_sweep = sweep_gaps(team_, patch_, *options_.sweep);
    }
    return std::move(result_);
  }

private:
  /// What takes a group's images to where its whole agglomerate is in one piece.
  [[nodiscard]] Shift shift_of(std::size_t group) const {
    const std::int32_t piece = joints_.piece_of[group];
    return piece < 0 || groups_.groups[group].spanning() ? Shift{} : joints_.pieces[piece].image;
  }

  Agglomerate describe(std::size_t group) {
    const std::span nodes = groups_.nodes_of(group);
    const Vec3 moved = network_.lattice.offset(groups_.image_of(nodes[0]) + shift_of(group));
    if (const std::int32_t piece = joints_.piece_of[group]; piece >= 0) {
      measures_.move_volume_origin(nodes, network_.spheres[nodes[0]].center + moved -
                                              joints_.pieces[piece].origin);
    }
    Agglomerate described = measures_.describe(groups_, group);
    described.center = described.center + moved;
    described.first_id = patch_.id(nodes[0]);
    for (const std::int32_t node : nodes) {
      described.first_id = std::min(described.first_id, patch_.id(node));
    }
    return described;
  }

  /// Sorts the agglomerates through all ranks, and tells each group its number.
  void rank_agglomerates() {
    Array<Entry> wholes, pieces;
    for (std::int32_t group = 0; group < std::ssize(groups_.groups); ++group) {
      if (joints_.piece_of[group] < 0 && groups_.groups[group].size > 1) {
        wholes.push_back({describe(group), team_.rank(), group});
      }
    }
    for (const Piece& piece : joints_.pieces) {
      pieces.push_back({describe(piece.group), team_.rank(), piece.joint});
    }
    const Mail<Entry> arrived = team_.to_first(pieces);
    Array<Entry> sorted = arrived.items;
    std::ranges::sort(sorted, {}, [](const Entry& one) {
      return std::pair(one.index, one.agglomerate.first_id);
    });
    for (auto begin = sorted.begin(); begin != sorted.end();) {
      const auto end =
          std::ranges::upper_bound(begin, sorted.end(), begin->index, {}, &Entry::index);
      wholes.push_back({combine({begin, end}), 0, ~begin->index});
      begin = end;
    }

    sort_across(team_, wholes, [](const Entry& a, const Entry& b) {
      return ranks_before(a.agglomerate, b.agglomerate);
    });
    struct Notice {
      std::int32_t rank, index;
      Placing placing;
    };
    Array<Notice> notices;
    for (auto number = std::int32_t(team_.starts(wholes.size())[team_.rank()]);
         Entry& one : wholes) {
      notices.push_back(
          {one.rank, one.index, {number++, network_.lattice.wrap(one.agglomerate.center)}});
      result_.agglomerates.push_back(one.agglomerate);
    }
    placings_.resize(groups_.groups.size());
    joint_placings_.resize(joints_.count);
    for (const Notice& one :
         team_.route(notices, [](const Notice& one) { return one.rank; }).items) {
      (one.index < 0 ? joint_placings_[~one.index] : placings_[one.index]) = one.placing;
    }
    Array<Placing> answers(arrived.items.size());
    std::ranges::transform(arrived.items, answers.begin(),
                           [&](const Entry& piece) { return joint_placings_[piece.index]; });
    for (auto piece = joints_.pieces.begin();
         const Placing& placing : team_.reply(answers, arrived.starts)) {
      placings_[piece++->group] = placing;
    }
  }

  [[nodiscard]] std::int32_t agglomerate_of(std::size_t node) const {
    return groups_.group_of[node] < 0 ? -1 : placings_[groups_.group_of[node]].number;
  }

  void add_up() {
    Statistics& total = result_.statistics;
    patch_.each_own_pair([&](std::size_t /*node*/, std::size_t edge) {
      total.contacts += network_.bonds[edge] == Bond::contact ? 1 : 0;
      total.links += network_.bonds[edge] >= Bond::link ? 1 : 0;
    });
    total.fragile_links = std::ssize(groups_.bridges) + std::ssize(joints_.links);
    team_.sum_each(total.contacts, total.links, total.fragile_links);
    measures_.add_up([&](std::size_t node) { return agglomerate_of(node) < 0; },
                     result_.agglomerates, team_, total);
    total.by_contacts = total.contacts == total.links ? total : census_by_contacts(team_, patch_);
  }

  void list_fragile_links() {
    Array<FragileLink>& links = result_.fragile_links = std::move(joints_.links);
    for (FragileLink& link : links) {
      link.agglomerate = joint_placings_[link.agglomerate].number;
    }
    for (const Bridge& bridge : groups_.bridges) {
      const std::int32_t group = groups_.group_of[bridge.lower];
      const std::int32_t piece = joints_.piece_of[group];
      links.push_back(fragile_link(
          patch_.id(bridge.upper), patch_.id(bridge.lower), bridge.below,
          piece < 0 ? groups_.groups[group].weight : joints_.pieces[piece].whole,
          placings_[group].number, network_.overlap_at(bridge.start(network_), bridge.edge)));
    }
    keep_most_fragile(options_.listed_links, links);
    sort_across(team_, links, is_more_fragile);
    const std::size_t before = team_.starts(links.size())[team_.rank()];
    links.resize(
        std::min(links.size(), options_.listed_links - std::min(before, options_.listed_links)));
  }

  /// The results go back to the ranks that hold their rows.
  void list_grains() {
    struct Result {
      std::int64_t position;
      std::int32_t agglomerate, coordination;
      double area;
      Vec3 unwrapped;
    };
    Array<Result> own;
    own.reserve(network_.size());
    for (const std::int32_t node : network_.node_of) {
      if (patch_.owns(node)) {
        const std::int32_t group = agglomerate_of(node) < 0 ? -1 : groups_.group_of[node];
        const Shift shift =
            group < 0 ? Shift{} : groups_.image_of(node) + shift_of(group) - placings_[group].cell;
        own.push_back({patch_.position(node), agglomerate_of(node), network_.links_of(node),
                       measures_.area(node),
                       network_.spheres[node].center + network_.lattice.offset(shift)});
      }
    }
    const auto start_of = [&](int rank) {
      return std::ranges::lower_bound(own, std::int64_t(starts_[rank]), {}, &Result::position);
    };
    const Mail<Result> mail =
        team_.send<Result>([&](int rank) { return std::span(start_of(rank), start_of(rank + 1)); });
    GrainResults& grains = result_.grains;
    grains.agglomerate.resize(mail.items.size());
    grains.coordination.resize(mail.items.size());
    grains.exposed_area.resize(mail.items.size());
    grains.unwrapped.resize(network_.lattice.periodic() ? mail.items.size() : 0);
    for (const Result& result : mail.items) {
      const std::size_t row = result.position - starts_[team_.rank()];
      grains.agglomerate[row] = result.agglomerate;
      grains.coordination[row] = result.coordination;
      grains.exposed_area[row] = result.area;
      if (network_.lattice.periodic()) {
        grains.unwrapped[row] = result.unwrapped;
      }
    }
  }

  Team& team_;
  const AnalysisOptions& options_;
  const std::vector<std::size_t> starts_;
  const Patch patch_;
  const Network& network_;
  Groups groups_;
  Joints joints_;
  Measures measures_;
  /// For each group, and on the first rank for each joint agglomerate.
  std::vector<Placing> placings_, joint_placings_;
  Analysis result_;
};

} // namespace

Analysis analyze(Team& team, const Frame& frame, const AnalysisOptions& options) {
  return Analyzer(team, frame, options).run();
}

} // namespace graintouch::mpi
