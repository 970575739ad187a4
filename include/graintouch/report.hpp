#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "graintouch/audit.hpp"

namespace graintouch {

/// One HTML page that opens offline. Each call adds its views, and keeps no reference.
class Report {
public:
  /// The source gives the title, the unit of length and the notes.
  explicit Report(const Source& source = {});

  /// `analysis` is what `analyze` gave for this cloud and these options.
  void add_analysis(const Cloud& cloud, const Analysis& analysis,
                    const AnalysisOptions& options = {});
  /// The 3-D view alone.
  void add_grains(const Cloud& cloud);
  /// Also judges a few hundred other grids, for the page's controls.
  void add_audit(const Cloud& cloud, const AuditOptions& options, const Audit& audit);
  /// Rows with the columns of a `series.csv`. The first column is the horizontal axis, unless there
  /// is a `time`.
  void add_series(const Table& series);

  [[nodiscard]] std::string html() const;

private:
  /// JSON, by the name that the page knows it by.
  std::map<std::string, std::string> parts_;
};

/// Writes the page, whole or not at all.
void write(const std::filesystem::path& file, const Report& report);

/// These options with what a report shows: a gap sweep, and enough fragile links.
AnalysisOptions for_report(AnalysisOptions options, Radii radii);

/// The series and the last state of the run whose checkpoint is in this folder.
Report report_of_run(const std::filesystem::path& folder, int threads = 0);

} // namespace graintouch
