#pragma once

#include <filesystem>
#include <memory>

#include "graintouch/error.hpp"
#include "graintouch/frame.hpp"

namespace graintouch {

using IdPair = std::array<std::int64_t, 2>;

/// The pairs that another code found, by the grains' ids.
struct PairList {
  Array<IdPair> pairs;
  /// For messages, if the pairs came from a file: its name, and each pair's line.
  std::string file{};
  Array<std::uint64_t> lines{};
  /// The columns that the ids were read from, as in "i and j".
  std::string columns{};
};

/// Reads pair lists from a table or a LAMMPS `dump local`. A name with `*` is a numbered series.
/// Every call throws `Error`, with the file, the line and the cause, for input that it cannot read.
class PairReader {
public:
  /// `columns` gives the two id columns by name or by number from 1, as in "2,3". Without it they
  /// are told by their names, or else by their values.
  explicit PairReader(const std::filesystem::path& file, std::string columns = "");
  PairReader(PairReader&&) noexcept;
  PairReader& operator=(PairReader&&) noexcept;
  ~PairReader();

  /// The list with the frame's timestep. If either has none, a single list goes with the first
  /// frame asked for, and a series goes by the frame's number. Ask in the order of the frames.
  std::optional<PairList> list_for(const Frame& frame);

  [[nodiscard]] const std::vector<std::filesystem::path>& files() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace graintouch
