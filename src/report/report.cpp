// Puts results into the page as JSON.
#include "graintouch/report.hpp"

#include <nlohmann/json.hpp>

#include "core/ranks.hpp"
#include "graintouch/survey.hpp"
#include "graintouch/write.hpp"
#include "report/figures.hpp"

namespace graintouch {
namespace {

using Json = nlohmann::json;

constexpr char page_text[] =
#include "page.inc"
    ;
constexpr std::string_view page(page_text, sizeof page_text - 1);
constexpr std::string_view data_mark = "/*data*/";

constexpr std::size_t listed_rows = 100;
constexpr std::size_t plotted_rows = 2'000;
/// A click in the 3-D view shows the figures of the largest so many.
constexpr std::size_t described_agglomerates = 5'000;

/// An array for each column. Of more than `most` rows it takes some, evenly from first to last.
Json json_of(const Table& table, std::size_t most = std::numeric_limits<std::size_t>::max()) {
  Json columns = Json::object();
  for (const Column& column : table) {
    const std::size_t rows = std::min(column.size(), most);
    Json::array_t cells(rows);
    std::visit(
        [&](auto values) {
          for (std::size_t row = 0; row < rows; ++row) {
            const auto value = values[rows > 1 ? row * (values.size() - 1) / (rows - 1) : 0];
            cells[row] =
                column.words.empty() ? Json(value) : Json(column.words.at(std::size_t(value) - 1));
          }
        },
        column.values);
    columns[column.name] = std::move(cells);
  }
  return columns;
}

template <class Rows> Json first_rows(const Rows& rows, std::size_t most) {
  return json_of(table_of(std::span(rows.data(), std::min(rows.size(), most))));
}

/// Without a `<`, no text can end the script element that holds it.
std::string text_of(const Json& json) {
  std::string text;
  for (const char letter : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    letter == '<' ? text += "\\u003c" : text += letter;
  }
  return text;
}

std::string scene_text(const Cloud& cloud, const Analysis* analysis) {
  const report::Scene scene = report::scene_of(cloud, analysis);
  return text_of({{"grains", json_of(scene.grains)},
                  {"corners", json_of(scene.corners)},
                  {"unit", scene.unit},
                  {"all_grains", cloud.size()}});
}

} // namespace

AnalysisOptions for_report(AnalysisOptions options, Radii radii) {
  options.listed_links = std::max(options.listed_links, listed_rows);
  if (!options.sweep) {
    Array<double> sizes(radii.size());
    for (std::size_t grain = 0; grain < radii.size(); ++grain) {
      sizes[grain] = radii[grain] >= 0 ? 2 * radii[grain] : 0;
    }
    // So few grains are smaller than the gap that all their pairs cost no more than the cloud.
    const double small = value_at_rank(sizes, std::size_t(std::sqrt(sizes.size())));
    options.sweep = std::min({small, value_at_rank(sizes, sizes.size() / 2) / 4, 1e50});
  }
  return options;
}

Report::Report(const Source& source) {
  parts_["source"] = text_of({{"file", source.file},
                              {"frame", source.frame},
                              {"unit", source.unit},
                              {"notes", source.notes},
                              {"version", GRAINTOUCH_VERSION}});
}

void Report::add_grains(const Cloud& cloud) { parts_["scene"] = scene_text(cloud, nullptr); }

void Report::add_analysis(const Cloud& cloud, const Analysis& analysis,
                          const AnalysisOptions& options) {
  if (analysis.grains.agglomerate.size() != cloud.size()) {
    throw Error("the analysis is not of these grains");
  }
  parts_["scene"] = scene_text(cloud, &analysis);
  parts_["analysis"] =
      text_of({{"statistics", json_of(table_of(std::array{analysis.statistics}))},
               {"agglomerates", first_rows(analysis.agglomerates, described_agglomerates)},
               {"fragile_links", first_rows(analysis.fragile_links, listed_rows)},
               {"gap_sweep", json_of(table_of(analysis.gap_sweep), plotted_rows)},
               {"sizes", json_of(report::size_distributions(cloud, analysis))},
               {"coordination", json_of(report::coordination_counts(analysis.grains))},
               {"sweep", options.sweep.value_or(0)},
               {"gap", options.gap},
               {"oxide_shell", options.oxide_shell},
               {"has_masses", !cloud.masses.empty() || !cloud.densities.empty()}});
}

void Report::add_audit(const Cloud& cloud, const AuditOptions& options, const Audit& audit) {
  if (audit.grains != std::int64_t(cloud.size()) ||
      audit.grid.has_value() != options.grid.has_value()) {
    throw Error("the audit is not of these grains and options");
  }
  Json part{{"totals", json_of(table_of(audit))},
            {"findings", first_rows(audit.findings, listed_rows)},
            {"splits", first_rows(audit.splits(), listed_rows)},
            {"gap", options.gap}};
  if (const auto& grid = options.grid) {
    part["grid"] = {{"cell_size", grid->cell_size},
                    {"shell", grid->shell},
                    {"stencil", grid->stencil},
                    {"split_largest", grid->split_largest}};
  }
  if (options.pairs != nullptr) {
    part["pairs_file"] = options.pairs->file;
  }
  if (const auto survey = graintouch::survey(cloud, options, audit)) {
    part["survey"] = {{"grids", json_of(survey->grids)},
                      {"settings", json_of(survey->settings)},
                      {"grains", json_of(survey->grains)},
                      {"contacts", json_of(survey->contacts)},
                      {"projection", survey->projection},
                      {"periods", survey->periods},
                      {"focus", survey->focus}};
  }
  parts_["audit"] = text_of(part);
}

void Report::add_series(const Table& series) {
  if (series.empty()) {
    throw Error("a series needs a column");
  }
  const bool timed = std::ranges::contains(series, "time", &Column::name);
  parts_["series"] = text_of({{"columns", json_of(series, plotted_rows)},
                              {"axis", timed ? "time" : series[0].name},
                              {"rows", series[0].size()}});
}

std::string Report::html() const {
  const std::size_t mark = page.find(data_mark);
  std::string html(page.substr(0, mark));
  for (char before = '{'; const auto& [name, json] : parts_) {
    html.append(1, std::exchange(before, ',')).append('"' + name + "\":").append(json);
  }
  return html.append("}").append(page.substr(mark + data_mark.size()));
}

void write(const std::filesystem::path& file, const Report& report) {
  Writer writer(file);
  writer.add_page(report.html());
  writer.commit();
}

} // namespace graintouch
