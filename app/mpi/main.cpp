// What `graintouch` turns into under mpirun.
#include "../commands.hpp"
#include "mpi/analysis.hpp"
#include "mpi/contacts.hpp"
#include "mpi/frames.hpp"

namespace graintouch::app {
namespace {

class Ranks final : public Processes {
public:
  explicit Ranks(mpi::Team& team) : team_(team) {}

  [[nodiscard]] bool leads() const override { return team_.rank() == 0; }

  void share_out(ReadOptions& options) override {
    options.part = team_.rank();
    options.parts = team_.size();
    options.threads = options.threads == 0 ? team_.usual_threads() : options.threads;
  }

  void complete(const ReadOptions& options, Frame& frame) override {
    mpi::join_parts(team_, options, frame);
  }

  std::size_t total(std::size_t own) override { return team_.starts(own).back(); }

  std::uint64_t contacts(const Frame& frame, const Search& search) override {
    mpi::FrameContacts found = mpi::contacts_of(team_, frame, search.gap, search.threads,
                                                search.lists_pairs, search.coordination != nullptr);
    if (search.lists_pairs) {
      each_batch(found.pairs, [&](const Table& rows) { search.pairs_writer->add_table(rows); });
    }
    if (search.coordination != nullptr) {
      *search.coordination = std::move(found.coordination);
    }
    return found.count;
  }

  Analysis analyze(const Frame& frame, const AnalysisOptions& options) override {
    return mpi::analyze(team_, frame, options);
  }

  Table agglomerates(const Analysis& analysis) override {
    Table table = table_of(analysis.agglomerates);
    std::vector<std::int64_t> numbers(analysis.agglomerates.size());
    std::ranges::iota(numbers, team_.starts(numbers.size())[team_.rank()]);
    table[0] = column_of(table[0].name, numbers, std::identity());
    return table;
  }

  /// A rank without rows must have the columns of the others.
  Table grain_results(const Frame& frame, const Analysis& analysis) override {
    Table table = table_of(analysis.grains);
    if (frame.size() == 0 && analysis.statistics.grains > 0 && frame.box.any_periodic()) {
      add_axes(table, "unwrapped_", analysis.grains.unwrapped, std::identity());
    }
    return table;
  }

  Array<FragileLink> gathered(std::span<const FragileLink> own) override {
    return team_.to_all(own);
  }

  std::vector<Event> events(const Frame& frame, const Analysis& analysis,
                            bool start_afresh) override {
    if (start_afresh) {
      tracker_ = {};
    }
    const Array<Event> events = tracker_.next(team_, frame, analysis);
    return {events.begin(), events.end()};
  }

  void each_batch(Table rows, const std::function<void(Table)>& take) override {
    mpi::each_batch(team_, rows, take);
  }

  void write_grains(const Frame& frame, const Table& results, Writer* writer) override {
    mpi::write_grains(team_, frame, results, writer);
  }

private:
  mpi::Team& team_;
  mpi::EventTracker tracker_;
};

} // namespace
} // namespace graintouch::app

int main(int argc, char** argv) {
  using namespace graintouch;
  const mpi::World world;
  mpi::Team team(mpi::World::communicator());
  int status = app::bad_input_status;
  try {
    app::Ranks ranks(team);
    team.together([&] { status = app::run_command(argc, argv, ranks); });
  } catch (const Error& error) {
    status = app::bad_input_status;
    if (team.rank() == 0) {
      std::fprintf(stderr, "graintouch: %s\n", error.what());
    }
  }
  return team.rank() == 0 ? status : 0;
}
