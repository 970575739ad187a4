#include "audit_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace graintouch::app {
namespace {

constexpr std::size_t shown = 3;

/// The count, and the first few pairs.
void say_findings(const char* label, std::int64_t count, Finding::Kind kind, const Audit& audit,
                  Summary& summary) {
  std::string text = grouped(count);
  const std::span findings(std::ranges::lower_bound(audit.findings, kind, {}, &Finding::kind),
                           std::ranges::upper_bound(audit.findings, kind, {}, &Finding::kind));
  for (std::size_t index = 0; index < std::min(shown, findings.size()); ++index) {
    text +=
        fmt::format("{} ({}, {})", index == 0 ? ":" : ",", findings[index].i, findings[index].j);
  }
  summary.say(label, text + (findings.size() > shown ? ", ..." : ""));
}

void describe_places(const Audit& audit, Summary& summary) {
  std::vector<std::string> parts;
  for (const auto& [place, words] : {std::pair(Place::home, "in the same sector"),
                                     {Place::face, "across a face"},
                                     {Place::edge, "across an edge"},
                                     {Place::corner, "across a corner"},
                                     {Place::beyond, "beyond the shell"}}) {
    if (const std::int64_t count = audit.missed_at[static_cast<int>(place)]; count > 0) {
      parts.push_back(fmt::format("{} {}", grouped(count), words));
    }
  }
  if (!parts.empty()) {
    summary.say("missed partners", fmt::format("{}", fmt::join(parts, ", ")));
  }
}

void describe_list(const PairList& pairs, const Audit& audit, Summary& summary) {
  const ListVerdict& list = *audit.list;
  say_findings("extra", list.extra, Finding::Kind::extra, audit, summary);
  say_findings("repeated", list.repeated, Finding::Kind::repeated, audit, summary);
  say_findings("undecided", list.undecided, Finding::Kind::undecided, audit, summary);
  summary.record("pairs_file", pairs.file);
  if (list.full_list) {
    summary.note("each pair is listed from both ends, as in a full list; that is no error");
  }
  if (list.counts_from_one) {
    summary.note("the list numbers the grains from 1, and this summary from 0");
  }
  if (list.ignored > 0) {
    summary.note(fmt::format("passed over {} with a grain that was not kept",
                             counted(list.ignored, "pair")));
  }
}

std::string describe_guarantee(const SectorGrid& grid, const Audit& audit) {
  if (audit.grid->guaranteed) {
    return "yes";
  }
  std::vector<std::string> reasons;
  if (grid.stencil != 27) {
    reasons.emplace_back(grid.stencil == 19 ? "the stencil leaves out the corners"
                                            : "the stencil leaves out the edges and corners");
  }
  if (audit.grid->oversized > 0) {
    reasons.push_back(
        fmt::format("the shell is too thin for {}", counted(audit.grid->oversized, "grain")));
  }
  return fmt::format("no{}{}{}", reasons.empty() ? "" : ": ", fmt::join(reasons, ", and "),
                     audit.missed == 0 ? ". It missed nothing by luck" : "");
}

void describe_advice(const Advice& advice, Summary& summary) {
  summary.say("outliers", advice.outliers == 0 ? "none"
                                               : fmt::format("{}; d_max of the rest is {:.7g}",
                                                             counted(advice.outliers, "grain"),
                                                             advice.d_max_without_outliers));
  summary.say("cheapest safe",
              fmt::format("--cell-size {} --shell {} --split-largest {}", advice.grid.cell_size,
                          advice.grid.shell, advice.grid.split_largest));
  summary.say("", fmt::format("{} distance checks, {} lookups", grouped(advice.distance_checks),
                              grouped(static_cast<std::int64_t>(advice.lookups))));
}

} // namespace

void describe_damage(const Damage& damage, Summary& summary) {
  const auto compare = [&](const char* label, std::int64_t Census::* count) {
    summary.say(label, fmt::format("{}, but {} without the missed", grouped(damage.census.*count),
                                   grouped(damage.census_without_missed.*count)));
  };
  compare("agglomerates", &Census::agglomerates);
  compare("lone grains", &Census::lone_grains);
  compare("largest agglomerate", &Census::largest_agglomerate);
  summary.say("split agglomerates", grouped(std::ssize(damage.splits)));
  for (const Split& split : at_most(shown, damage.splits)) {
    summary.say("", fmt::format("that of grain {}: {} grains in {} pieces, the largest of {}",
                                split.first_id, grouped(split.grains), grouped(split.pieces),
                                grouped(split.largest_piece)));
  }
  summary.say("exposed area", fmt::format("{:.7g}, but {:.7g} without the missed",
                                          damage.exposed_area, damage.exposed_area_without_missed));
  summary.say("burn rate error", fmt::format("{:+.3g}%", 100 * damage.burn_rate_error));
}

void describe_audit(const AuditOptions& options, const Audit& audit, Summary& summary) {
  summary.record(table_of(audit));
  if (const auto& grid = options.grid) {
    summary.add("cell_size", grid->cell_size);
    summary.add("shell", grid->shell);
    summary.add("stencil", grid->stencil, grid->shell == 1 ? "" : "whole");
    summary.add("split_largest", grid->split_largest);
    for (const char* key : {"d_max", "required_shell", "distance_checks", "lookups"}) {
      summary.show(key);
    }
  }
  if (const PairList* pairs = options.pairs) {
    summary.say("listed",
                fmt::format("{} in {}{}", counted(audit.list->listed, "pair"), pairs->file,
                            pairs->columns.empty() ? "" : ", columns " + pairs->columns));
  }
  summary.show("contacts");
  summary.show("found");
  say_findings("missed", audit.missed, Finding::Kind::missed, audit, summary);
  describe_places(audit, summary);
  if (audit.list) {
    describe_list(*options.pairs, audit, summary);
  }
  if (audit.damage) {
    describe_damage(*audit.damage, summary);
  }
  if (audit.grid) {
    summary.say("guaranteed", describe_guarantee(*options.grid, audit));
  }
  if (audit.advice) {
    describe_advice(*audit.advice, summary);
  }
  summary.say("verdict", audit.passed ? "passed" : "FAILED");
}

} // namespace graintouch::app
