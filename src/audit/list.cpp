#include "audit/list.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace graintouch::audits {
namespace {

using Kind = Finding::Kind;

/// Finds a node by its grain's id.
class NodeIndex {
public:
  NodeIndex(const Cloud& cloud, const Network& network) : entries_(cloud.size()) {
    for (std::size_t grain = 0; grain < cloud.size(); ++grain) {
      entries_[grain] = {cloud.id(grain), network.node_of[grain]};
    }
    if (!std::ranges::is_sorted(entries_)) {
      std::ranges::sort(entries_);
    }
    if (const auto twin = std::ranges::adjacent_find(entries_, {}, &Entry::first);
        twin != entries_.end()) {
      throw Error(fmt::format("the id {} is on more than one grain", twin->first));
    }
  }

  /// -1 if no grain has the id.
  [[nodiscard]] std::int32_t operator[](std::int64_t id) const {
    const auto guess = entries_.empty() ? 0 : std::uint64_t(id) - std::uint64_t(entries_[0].first);
    if (guess < entries_.size() && entries_[guess].first == id) {
      return entries_[guess].second;
    }
    const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::first);
    return found != entries_.end() && found->first == id ? found->second : -1;
  }

  [[nodiscard]] bool counts_from_zero() const {
    return !entries_.empty() && entries_[0].first == 0 &&
           entries_.back().first + 1 == std::ssize(entries_);
  }

private:
  using Entry = std::pair<std::int64_t, std::int32_t>;
  Array<Entry> entries_;
};

/// Whether the list fits the contacts far better if its numbers are taken to start at 1.
bool counts_from_one(const Network& network, const NodeIndex& index,
                     std::span<const IdPair> pairs) {
  if (!index.counts_from_zero() || std::ranges::any_of(pairs, [](const IdPair& pair) {
        return std::min(pair[0], pair[1]) < 1;
      })) {
    return false;
  }
  constexpr std::size_t samples = 256;
  std::array<std::size_t, 2> hits{};
  for (std::size_t row = 0; row < pairs.size(); row += pairs.size() / samples + 1) {
    for (const int first : {0, 1}) {
      const std::int32_t a = index[pairs[row][0] - first];
      const std::int32_t b = index[pairs[row][1] - first];
      if (a >= 0 && b >= 0) {
        const auto* const neighbours = network.neighbours.data();
        hits[first] += std::count(neighbours + network.first_edge[a],
                                  neighbours + network.first_edge[a + 1], b) > 0
                           ? 1
                           : 0;
      }
    }
  }
  return hits[1] > hits[0] && 2 * hits[1] > std::min(pairs.size(), samples) / 2;
}

/// The listed pairs, by the node whose grain comes first in the input.
struct Listed {
  struct Partner {
    std::int32_t node;
    bool reversed;
  };
  Array<std::size_t> first;
  Array<Partner> partners;
};

Listed arrange(const Cloud& cloud, const Network& network, const AuditOptions& options,
               ListVerdict& verdict) {
  const PairList& list = *options.pairs;
  const NodeIndex index(cloud, network);
  verdict.counts_from_one = counts_from_one(network, index, list.pairs);
  const int offset = verdict.counts_from_one ? 1 : 0;
  Array<Pair> nodes;
  nodes.reserve(list.pairs.size());
  for (std::size_t row = 0; row < list.pairs.size(); ++row) {
    const Pair ends{index[list.pairs[row][0] - offset], index[list.pairs[row][1] - offset]};
    if (ends[0] >= 0 && ends[1] >= 0) {
      nodes.push_back(ends);
    } else if (!options.ignore_unknown_ids) {
      throw Error(fmt::format("{}: no grain has the id {}. The pairs may be from another frame, or "
                              "number the grains in another way",
                              row < list.lines.size()
                                  ? fmt::format("{}, line {}", list.file, list.lines[row])
                                  : fmt::format("pair {}", row),
                              list.pairs[row][ends[0] < 0 ? 0 : 1]));
    }
  }
  verdict.listed = std::ssize(nodes);
  verdict.ignored = std::ssize(list.pairs) - verdict.listed;

  Listed listed{Array<std::size_t>(network.size() + 1, 0), Array<Listed::Partner>(nodes.size())};
  const auto leader = [&](const Pair& ends) {
    return network.grain[ends[0]] > network.grain[ends[1]] ? 1 : 0;
  };
  for (const Pair& ends : nodes) {
    ++listed.first[ends[leader(ends)]];
  }
  std::partial_sum(listed.first.begin(), listed.first.end(), listed.first.begin());
  for (const Pair& ends : nodes) {
    const int lead = leader(ends);
    listed.partners[--listed.first[ends[lead]]] = {ends[1 - lead], lead == 1};
  }
  for (std::size_t node = 0; node < network.size(); ++node) {
    std::ranges::sort(listed.partners.data() + listed.first[node],
                      listed.partners.data() + listed.first[node + 1], {}, &Listed::Partner::node);
  }
  return listed;
}

/// Whether each pair is listed as often from one end as from the other.
bool is_full(const Listed& listed) {
  for (std::size_t node = 0; node + 1 < listed.first.size(); ++node) {
    std::int64_t balance = 0;
    for (std::size_t at = listed.first[node], end = listed.first[node + 1]; at < end; ++at) {
      const auto [partner, reversed] = listed.partners[at];
      const bool own_image = static_cast<std::size_t>(partner) == node;
      balance += own_image ? (balance == 0 ? 1 : -1) : reversed ? -1 : 1;
      if (balance != 0 && (at + 1 == end || listed.partners[at + 1].node != partner)) {
        return false;
      }
    }
  }
  return !listed.partners.empty();
}

/// Whether a contact stays one when both grains shrink by their slack.
bool is_certain(const Network& network, std::size_t node, std::size_t edge) {
  return network.overlap_at(node, edge) + network.gap >
         network.slack[node] + network.slack[network.neighbours[edge]];
}

/// Judges one pair that is listed so many times. A small periodic box can give it several linked
/// images; the list is taken to mean the deepest, which come first.
void judge_pair(const Network& network, Pair nodes, std::span<const std::size_t> images,
                std::size_t times, std::vector<Fault>& faults) {
  const auto add = [&](Kind kind, std::optional<std::size_t> edge) {
    faults.push_back({kind, nodes[0], nodes[1], edge});
  };
  for (std::size_t image = 0; image < images.size(); ++image) {
    const bool contact = network.bonds[images[image]] == Bond::contact;
    if (contact != (image < times)) {
      add(contact && is_certain(network, nodes[0], images[image]) ? Kind::missed : Kind::undecided,
          images[image]);
    }
  }
  for (std::size_t surplus = images.size(); surplus < times; ++surplus) {
    add(surplus == 0 ? Kind::extra : Kind::repeated,
        images.empty() ? std::nullopt : std::optional(images[0]));
  }
}

} // namespace

ListVerdict compare_list(const Cloud& cloud, const Network& network, const AuditOptions& options,
                         std::vector<Fault>& faults) {
  ListVerdict verdict;
  const Listed listed = arrange(cloud, network, options, verdict);
  verdict.full_list = is_full(listed);
  std::vector<std::size_t> edges;
  for (std::int32_t node = 0; node < std::ssize(network); ++node) {
    edges.clear();
    network.each_edge(node, [&](std::size_t edge) {
      if (network.bonds[edge] >= Bond::link && network.leads(node, edge)) {
        edges.push_back(edge);
      }
    });
    std::ranges::sort(edges, [&](std::size_t a, std::size_t b) {
      return network.neighbours[a] != network.neighbours[b]
                 ? network.neighbours[a] < network.neighbours[b]
                 : network.overlap_at(node, a) > network.overlap_at(node, b);
    });
    auto edge = edges.begin();
    const auto* row = listed.partners.data() + listed.first[node];
    const auto* const rows_end = listed.partners.data() + listed.first[node + 1];
    while (edge != edges.end() || row != rows_end) {
      constexpr auto none = std::numeric_limits<std::int32_t>::max();
      const std::int32_t other = std::min(edge == edges.end() ? none : network.neighbours[*edge],
                                          row == rows_end ? none : row->node);
      const auto next_edge = std::find_if(
          edge, edges.end(), [&](std::size_t one) { return network.neighbours[one] != other; });
      const auto* const next_row =
          std::find_if(row, rows_end, [&](const auto& one) { return one.node != other; });
      judge_pair(network, {node, other}, {edge, next_edge},
                 (next_row - row) / (verdict.full_list ? 2 : 1), faults);
      edge = next_edge;
      row = next_row;
    }
  }
  const auto count = [&](Kind kind) { return std::ranges::count(faults, kind, &Fault::kind); };
  verdict.extra = count(Kind::extra);
  verdict.repeated = count(Kind::repeated) + (verdict.full_list ? verdict.listed / 2 : 0);
  verdict.undecided = count(Kind::undecided);
  return verdict;
}

} // namespace graintouch::audits
