#include "graintouch/audit.hpp"

#include <algorithm>

#include "audit/list.hpp"
#include "core/parallel.hpp"

namespace graintouch {
namespace audits {
namespace {

void add_misses(const Network& network, const Binning& binning, const Sample& all,
                std::vector<Fault>& faults) {
  const Array<Sector> homes = binning.homes(all);
  network.each_pair([&](std::size_t node, std::size_t edge) {
    if (network.bonds[edge] == Bond::contact &&
        !binning.finds(homes, node, network.neighbours[edge])) {
      faults.push_back(
          {Finding::Kind::missed, static_cast<std::int32_t>(node), network.neighbours[edge], edge});
    }
  });
}

double overlap_of(const Network& network, const Fault& fault) {
  if (fault.edge) {
    return network.overlap_at(fault.from, *fault.edge);
  }
  const Sphere& a = network.spheres[fault.from];
  const Sphere& b = network.spheres[fault.to];
  const Shift nearest = network.lattice.nearest_image(a.center - b.center);
  return overlap(separation(a.center, b.center, network.lattice.offset(nearest)), a.radius,
                 b.radius);
}

Array<Finding> findings_of(const Cloud& cloud, const Network& network,
                           const std::optional<Binning>& binning, std::span<const Fault> faults) {
  Array<Finding> findings(faults.size());
  std::ranges::transform(faults, findings.begin(), [&](const Fault& fault) {
    const auto [i, j] =
        std::minmax({cloud.id(network.grain[fault.from]), cloud.id(network.grain[fault.to])});
    return Finding{i, j, fault.kind,
                   binning ? binning->place(fault.from, fault.to) : Place::unknown,
                   overlap_of(network, fault)};
  });
  std::ranges::sort(findings, {}, [](const Finding& one) {
    return std::tie(one.kind, one.i, one.j, one.overlap);
  });
  return findings;
}

Audit run(const Cloud& cloud, const AuditOptions& options) {
  Network network(cloud, options.gap, 0, options.threads, options.device);
  Audit result;
  result.grains = std::ssize(network);
  result.contacts = network.contacts;
  std::optional<Binning> binning;
  std::optional<Sample> all;
  if (options.grid) {
    all.emplace(network, Sample::all);
    binning.emplace(network, *options.grid,
                    largest_nodes(network, std::size_t(options.grid->split_largest) + 1));
  }
  std::vector<Fault> faults;
  parallel_for(network.size() < 4096 ? 1 : network.threads, 3,
               [&](std::size_t task, int /*worker*/) {
                 if (task == 0 && binning) {
                   result.advice = advise(network, *all);
                 } else if (task == 1 && binning) {
                   result.grid = binning->verdict(*all);
                 } else if (task == 2 && options.pairs != nullptr) {
                   result.list = compare_list(cloud, network, options, faults);
                 } else if (task == 2) {
                   add_misses(network, *binning, *all, faults);
                 }
               });
  all.reset();
  result.findings = findings_of(cloud, network, binning, faults);
  result.missed = std::ranges::count(faults, Finding::Kind::missed, &Fault::kind);
  for (const Finding& miss : std::span(result.findings).first(result.missed)) {
    ++result.missed_at[static_cast<int>(miss.place)];
  }
  result.found = result.contacts - std::ranges::count_if(faults, [&](const Fault& fault) {
                   return fault.kind != Finding::Kind::repeated && fault.edge &&
                          network.bonds[*fault.edge] == Bond::contact;
                 });
  if (result.grid && !result.list) {
    result.grid->guaranteed &= result.missed == 0; // A pair can lie within the tolerance.
  }
  result.passed =
      (!result.grid || result.grid->guaranteed) &&
      std::ranges::count(faults, Finding::Kind::undecided, &Fault::kind) == std::ssize(faults);
  if (result.missed > 0) {
    result.damage = assess_damage(cloud, network, faults);
  }
  return result;
}

} // namespace
} // namespace audits

Audit audit(const Cloud& cloud, const AuditOptions& options) {
  if (options.grid) {
    audits::check_grid(*options.grid);
  } else if (options.pairs == nullptr) {
    throw Error("an audit needs a cell size or a list of pairs");
  }
  return audits::run(cloud, options);
}

} // namespace graintouch
