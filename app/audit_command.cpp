#include <fmt/core.h>

#include "audit_text.hpp"
#include "job.hpp"

namespace graintouch::app {
namespace {

Report report_of(const Frame& frame, const AuditOptions& options, const Audit& audit) {
  Report report(frame.source);
  report.add_audit(frame, options, audit);
  return report;
}

} // namespace

int run_audit(const Common& common, const AuditArguments& arguments) {
  std::optional<PairReader> reader;
  Job job(common);
  if (!arguments.pairs_file.empty()) {
    job.protect(reader.emplace(arguments.pairs_file, arguments.pair_columns).files());
  }
  job.add_outputs({arguments.findings_file, arguments.splits_file, common.report});

  std::optional<std::size_t> first_unsafe;
  std::int64_t audited = 0;
  std::int64_t failed = 0;
  // One page for a range shows the first frame that fails, or else the last.
  std::function<Report()> report_of_range;
  job.run(
      [&](const Frame& frame, Summary& summary) {
        const std::optional<PairList> list = reader ? reader->list_for(frame) : std::nullopt;
        if (reader && !list) {
          const std::string cause = fmt::format(
              "{} has no list for this {}", arguments.pairs_file,
              frame.timestep ? fmt::format("frame's timestep, {}", *frame.timestep) : "frame");
          return job.is_range() ? summary.note(cause) : throw Error(cause);
        }
        const AuditOptions options{arguments.grid,      list ? &*list : nullptr,
                                   common.gap,          !common.read.types.empty(),
                                   common.read.threads, common.device};
        const Audit result = audit(frame, options);
        if (common.read.frames == ReadOptions().frames && frame.source.frame > 0) {
          summary.note("only the last frame was audited; --frame all audits each");
        }
        describe_audit(options, result, summary);
        job.add_rows(arguments.findings_file, table_of(result.findings));
        job.add_rows(arguments.splits_file, table_of(result.splits()));
        if (job.reports_each_frame()) {
          job.add_report(report_of(frame, options, result), summary);
        } else if (!common.report.empty() && failed == 0) {
          report_of_range = [frame, list, options, result] {
            AuditOptions kept = options;
            kept.pairs = list ? &*list : nullptr;
            return report_of(frame, kept, result);
          };
        }
        ++audited;
        if (!result.passed && failed++ == 0) {
          first_unsafe = frame.source.frame;
        }
        if (job.is_range()) {
          summary.record("first_unsafe_frame", first_unsafe ? Json(*first_unsafe) : Json());
        }
      },
      [&](Summary& closing) {
        if (audited == 0) {
          throw Error(fmt::format("{}: no list goes with any of the frames", arguments.pairs_file));
        }
        closing.say("frames audited",
                    fmt::format("{}, of which {} failed", grouped(audited), grouped(failed)));
        closing.say("first unsafe frame", first_unsafe ? std::to_string(*first_unsafe) : "none");
        if (report_of_range) {
          job.add_report(report_of_range(), closing);
        }
      });
  return failed == 0 ? 0 : 1;
}

} // namespace graintouch::app
