#include "graintouch/report.hpp"

#include "dem/checkpoint.hpp"
#include "dem/snapshot.hpp"
#include "run/folder.hpp"
#include "run/log.hpp"

namespace graintouch {

Report report_of_run(const std::filesystem::path& folder, int threads) {
  const io::ArchiveReader archive(folder / runner::Folder::checkpoint_name);
  runner::Log series;
  series.load("series", archive);
  dem::Engine engine = dem::load_engine(archive, threads);
  const dem::Snapshot last = dem::snapshot_of(engine);

  Source source;
  source.file = folder.string();
  source.unit = "m";
  Report report(source);
  report.add_series(series.table());
  if (!engine.physics().collides()) {
    report.add_grains(last.frame);
    return report;
  }
  AnalysisOptions options = for_report({.listed_links = 0, .threads = threads}, last.frame.radii);
  archive.value("oxide_shell", options.oxide_shell);
  report.add_analysis(last.frame, dem::analysis_of(last, options), options);
  return report;
}

} // namespace graintouch
