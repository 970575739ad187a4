#include "graintouch/survey.hpp"

#include "audit/grid.hpp"
#include "core/parallel.hpp"
#include "core/ranks.hpp"

namespace graintouch::audits {
namespace {

constexpr std::int64_t most_layers = 8;
constexpr std::size_t drawn_grains = 8'000;
constexpr std::size_t drawn_contacts = 40'000;

/// One bit for each shell and stencil that misses a contact.
using Misses = std::uint16_t;

struct Grid {
  /// The cell size over the largest diameter in the grid and the gap.
  double ratio;
  double cell_size;
  std::int64_t split;
};

struct Setting : GridVerdict {
  SectorGrid grid;
  std::int64_t missed = 0;
  /// The standard error of checks that are estimated from a sample.
  double checks_error = 0;
  bool audited = false;
};

struct Link {
  std::int32_t from, to;
  Vec3 span;
  bool missed;
};

class Surveyor {
public:
  Surveyor(const Cloud& cloud, const AuditOptions& options, const Audit& audit)
      : cloud_(cloud), own_(options.grid), audit_(audit),
        network_(cloud, options.gap, 0, options.threads, options.device),
        all_(network_, Sample::all), sample_(network_, Sample::usual) {}

  std::optional<Survey> run() {
    const std::optional<Advice> advice = own_ ? audit_.advice : advise(network_, all_);
    if (!advice) {
      return std::nullopt;
    }
    choose_settings(*advice);
    choose_window();
    contacts_.reserve(network_.contacts);
    network_.each_pair([&](std::size_t node, std::size_t edge) {
      if (network_.bonds[edge] == Bond::contact) {
        contacts_.push_back({std::int32_t(node), network_.neighbours[edge]});
      }
    });
    settings_.resize(grids_.size() * choices_.size());
    misses_.resize(grids_.size());
    parallel_for(network_.threads, grids_.size(),
                 [&](std::size_t grid, int /*worker*/) { judge(grid); });
    return tabulate();
  }

private:
  [[nodiscard]] double reach_without(std::size_t split) const {
    return split < by_size_.size() ? 2 * network_.spheres[by_size_[split]].radius + network_.gap
                                   : 0;
  }

  void choose_settings(const Advice& advice) {
    const std::int64_t own_split = own_ ? own_->split_largest : 0;
    split_ = own_split > 0 ? own_split : std::max<std::int64_t>(1, advice.outliers);
    by_size_ = largest_nodes(network_, std::size_t(split_) + 1);
    std::vector<double> ratios{0.3, 0.4, 0.6, 0.75, 0.9, 1.25, 1.5, 2};
    for (std::int64_t shell = 1; shell <= most_layers; ++shell) {
      ratios.push_back(1 / double(shell));
      choices_.push_back({0, shell});
    }
    choices_.insert(choices_.end(), {{0, 1, 19}, {0, 1, 7}});
    if (own_ && own_->shell > most_layers) {
      choices_.push_back({0, own_->shell});
    }
    const double own_ratio = own_ ? own_->cell_size / reach_without(own_split) : 0;
    if (std::isnormal(own_ratio)) {
      std::erase_if(ratios, [&](double ratio) { return std::abs(ratio / own_ratio - 1) < 1e-9; });
      ratios.push_back(own_ratio);
    }
    std::ranges::sort(ratios);
    for (const std::int64_t split : {std::int64_t{0}, split_}) {
      const double reach = reach_without(split);
      for (std::size_t at = 0; reach >= Lattice::min_length && at < ratios.size(); ++at) {
        const bool is_own = ratios[at] == own_ratio && split == own_split;
        grids_.push_back({ratios[at], is_own ? own_->cell_size : ratios[at] * reach, split});
      }
    }
  }

  [[nodiscard]] std::int64_t id_of(std::size_t node) const {
    return cloud_.id(network_.grain[node]);
  }

  [[nodiscard]] bool was_missed(std::size_t a, std::size_t b) const {
    return std::ranges::binary_search(
        std::span(audit_.findings).first(audit_.missed),
        std::pair<std::int64_t, std::int64_t>(std::minmax({id_of(a), id_of(b)})), {},
        [](const Finding& miss) { return std::pair(miss.i, miss.j); });
  }

  void choose_window() {
    // A large grain's misses lie at its surface, so the window is around the smaller partner.
    std::int32_t middle = by_size_[0];
    focus_ = middle;
    if (audit_.missed > 0) {
      std::vector<std::int32_t> ends;
      for (std::int32_t node = 0; node < std::ssize(network_); ++node) {
        if (id_of(node) == audit_.findings[0].i || id_of(node) == audit_.findings[0].j) {
          ends.push_back(node);
        }
      }
      std::ranges::sort(ends, {}, [&](std::int32_t node) { return network_.spheres[node].radius; });
      std::tie(middle, focus_) = std::pair(ends.at(0), ends.back());
    }
    Array<double> distances(network_.size());
    std::ranges::transform(network_.spheres, distances.begin(), [&](const Sphere& sphere) {
      return length(sphere.center - network_.spheres[middle].center) - sphere.radius;
    });
    distances[middle] = distances[focus_] = std::numeric_limits<double>::lowest();
    window_ = positions_of_least(distances, drawn_grains);
    for (const bool missed : {true, false}) {
      for (const std::int32_t node : window_) {
        network_.each_edge(node, [&](std::size_t edge) {
          const std::int32_t other = network_.neighbours[edge];
          if (links_.size() < drawn_contacts && network_.bonds[edge] == Bond::contact &&
              network_.leads(node, edge) && std::ranges::binary_search(window_, other) &&
              was_missed(node, other) == missed) {
            links_.push_back({node, other, network_.span(node, edge), missed});
          }
        });
      }
    }
  }

  [[nodiscard]] Misses misses_at(const Apart& apart) const {
    Misses misses = 0;
    for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
      const SectorGrid& grid = choices_[choice];
      misses |= searches(grid, apart.place(grid.shell)) ? 0 : 1 << choice;
    }
    return misses;
  }

  /// Returns how many contacts have each pattern of misses.
  std::vector<std::int64_t> count_misses(std::size_t number) {
    const Grid& grid = grids_[number];
    const Binning binning(network_, {grid.cell_size, 1, 27, grid.split}, by_size_);
    const Sectors sectors(network_.lattice, grid.cell_size);
    const Array<Sector> homes = binning.homes(all_);
    std::array<std::array<Misses, 4>, most_layers + 2> usual{};
    for (std::size_t layers = 0; layers < usual.size(); ++layers) {
      for (int axes = 0; axes < 4; ++axes) {
        usual[layers][axes] = misses_at({double(layers), axes});
      }
    }
    const auto misses_of = [&](std::size_t a, std::size_t b) -> Misses {
      const Apart apart = sectors.apart(homes[a], homes[b]);
      return !binning.binned(a) || !binning.binned(b) ? 0
             : apart.layers < usual.size()            ? usual[int(apart.layers)][apart.axes]
                                                      : misses_at(apart);
    };
    for (const Link& link : links_) {
      misses_[number].push_back(misses_of(link.from, link.to));
    }
    std::vector<std::int64_t> counts(std::size_t{1} << choices_.size());
    for (const auto [a, b] : contacts_) {
      ++counts[misses_of(a, b)];
    }
    return counts;
  }

  void judge(std::size_t number) {
    const std::vector<std::int64_t> counts = count_misses(number);
    for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
      Setting& setting = settings_[number * choices_.size() + choice];
      SectorGrid& grid = setting.grid = choices_[choice];
      grid.cell_size = grids_[number].cell_size;
      grid.split_largest = grids_[number].split;
      setting.audited = own_ == grid;
      const Binning binning(network_, grid, by_size_);
      static_cast<GridVerdict&>(setting) = setting.audited ? *audit_.grid : binning.guarantee();
      if (!setting.audited) {
        const std::size_t stride = sample_.stride;
        static_cast<GridWork&>(setting) = binning.work(sample_);
        const auto sampled =
            double(setting.distance_checks - fixed_work(grid, network_.size()).distance_checks);
        setting.checks_error =
            stride == 1 ? 0 : double(stride) * std::sqrt(sampled + double(stride * stride));
      }
      for (std::size_t misses = 0; misses < counts.size(); ++misses) {
        setting.missed += (misses >> choice & 1) != 0 ? counts[misses] : 0;
      }
      setting.guaranteed &= setting.missed == 0;
    }
  }

  [[nodiscard]] std::int32_t row_of(std::int32_t node) const {
    return std::int32_t(std::ranges::lower_bound(window_, node) - window_.begin());
  }

  [[nodiscard]] Survey tabulate() const {
    const Sectors frame(network_.lattice, grids_[0].cell_size);
    const Binning splitting(network_, {grids_[0].cell_size, 1, 27, split_}, by_size_);
    const auto of_grid = [](auto member) {
      return [member](const Setting& setting) { return setting.grid.*member; };
    };
    Survey result{
        .grids = {column_of("ratio", grids_, &Grid::ratio),
                  column_of("cell_size", grids_, &Grid::cell_size),
                  column_of("split_largest", grids_, &Grid::split)},
        .settings = {column_of("shell", settings_, of_grid(&SectorGrid::shell)),
                     column_of("stencil", settings_, of_grid(&SectorGrid::stencil)),
                     column_of("audited", settings_, &Setting::audited),
                     column_of("guaranteed", settings_, &Setting::guaranteed),
                     column_of("d_max", settings_, &Setting::d_max),
                     column_of("required_shell", settings_, &Setting::required_shell),
                     column_of("missed", settings_, &Setting::missed),
                     column_of("distance_checks", settings_, &Setting::distance_checks),
                     column_of("checks_error", settings_, &Setting::checks_error),
                     column_of("lookups", settings_, &Setting::lookups)},
        .grains = {column_of("id", window_, [&](auto node) { return id_of(node); }),
                   column_of("radius", window_,
                             [&](auto node) { return network_.spheres[node].radius; }),
                   column_of("split", window_, [&](auto node) { return !splitting.binned(node); })},
        .contacts = {column_of("from", links_, [&](const Link& one) { return row_of(one.from); }),
                     column_of("to", links_, [&](const Link& one) { return row_of(one.to); }),
                     column_of("missed", links_, &Link::missed)},
        .projection = frame.projection(),
        .periods = frame.periods(),
        .focus = row_of(focus_)};
    add_axes(result.grids, "spacing_", grids_,
             [&](const Grid& grid) { return Sectors(network_.lattice, grid.cell_size).spacing(); });
    add_axes(result.grains, "", window_,
             [&](auto node) { return frame.coordinates(network_.spheres[node].center); });
    add_axes(result.contacts, "d", links_, [&](const Link& one) { return frame.across(one.span); });
    for (std::size_t grid = 0; grid < grids_.size(); ++grid) {
      result.contacts.push_back(
          column_of("missed_" + std::to_string(grid), misses_[grid], std::identity()));
    }
    return result;
  }

  const Cloud& cloud_;
  const std::optional<SectorGrid>& own_;
  const Audit& audit_;
  Network network_;
  const Sample all_, sample_;
  Array<Pair> contacts_;
  std::int64_t split_ = 0;
  Array<std::int32_t> by_size_;
  std::vector<Grid> grids_;
  /// Shells and stencils.
  std::vector<SectorGrid> choices_;
  std::vector<Setting> settings_;
  /// The nodes that are drawn, in rising order, and their contacts.
  Array<std::int32_t> window_;
  std::int32_t focus_ = 0;
  std::vector<Link> links_;
  std::vector<std::vector<Misses>> misses_;
};

} // namespace
} // namespace graintouch::audits

std::optional<graintouch::Survey>
graintouch::survey(const Cloud& cloud, const AuditOptions& options, const Audit& audit) {
  return audits::Surveyor(cloud, options, audit).run();
}
