#pragma once

#include "graintouch/graintouch.hpp"

namespace graintouch::app {

/// The steps of `contacts` and `analyze` that depend on who holds the grains. Here one process
/// does. Under MPI each holds a stretch of every frame and table, and only the leader has writers.
class Processes {
public:
  struct Search {
    double gap;
    int threads;
    Device device;
    bool lists_pairs;
    Writer* pairs_writer;
    /// Filled if it is given.
    Array<std::int32_t>* coordination;
  };

  virtual ~Processes() = default;

  /// Whether this process prints and writes.
  [[nodiscard]] virtual bool leads() const { return true; }
  virtual void share_out(ReadOptions& /*options*/) {}
  virtual void complete(const ReadOptions& /*options*/, Frame& /*frame*/) {}
  virtual std::size_t total(std::size_t own) { return own; }

  /// Returns the count.
  virtual std::uint64_t contacts(const Frame& frame, const Search& search);
  virtual Analysis analyze(const Frame& frame, const AnalysisOptions& options) {
    return graintouch::analyze(frame, options);
  }
  virtual Table agglomerates(const Analysis& analysis) { return table_of(analysis.agglomerates); }
  virtual Table grain_results(const Frame& /*frame*/, const Analysis& analysis) {
    return table_of(analysis.grains);
  }
  /// The rows of all processes. There must be few.
  virtual Array<FragileLink> gathered(std::span<const FragileLink> own) {
    return {own.begin(), own.end()};
  }
  /// Since the last call, unless it is to `start_afresh`.
  virtual std::vector<Event> events(const Frame& frame, const Analysis& analysis,
                                    bool start_afresh);

  /// The leader takes all processes' rows in order.
  virtual void each_batch(Table rows, const std::function<void(Table)>& take) {
    take(std::move(rows));
  }
  virtual void write_grains(const Frame& frame, const Table& results, Writer* writer) {
    writer->add_grains(frame, results);
  }

private:
  std::optional<ContactFinder> finder_;
  EventTracker tracker_;
};

} // namespace graintouch::app
