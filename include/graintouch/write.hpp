#pragma once

#include <filesystem>
#include <memory>

#include "graintouch/contacts.hpp"
#include "graintouch/frame.hpp"
#include "graintouch/table.hpp"

namespace graintouch {

/// What a file's header needs to know of a frame that is written in batches.
struct WholeFrame {
  std::size_t grains = 0;
  /// The corners of a box that holds the grains, for a dump of a frame that has no box.
  Vec3 low{}, high{};
  std::size_t written = 0;
};

/// Writes one file, whole or not at all: nothing changes at its path until `commit`. The name's
/// ending picks the format, and a further ".gz" compresses it. "-" is CSV on standard output.
class Writer {
public:
  explicit Writer(const std::filesystem::path& file, int threads = 0);
  Writer(Writer&&) noexcept;
  Writer& operator=(Writer&&) noexcept;
  ~Writer();

  /// As .csv, .dump, .xyz or .vtp. A dump or XYZ file takes any number of frames.
  void add_grains(const Frame& frame, const Table& results = {});

  /// The next batch of a frame, in any format but .vtp.
  void add_grains(const Frame& batch, const Table& results, WholeFrame& whole);

  /// As .csv rows of the frame's ids, or as .vtp lines. It needs the overlaps, and in a periodic
  /// box the shifts.
  void add_contacts(const Frame& frame, const Contacts& contacts);

  /// As .csv. Each call adds rows, and must give the same columns.
  void add_table(const Table& table);

  /// As .html, from `Report::html`.
  void add_page(std::string_view html);

  void commit();

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes one frame's grains.
void write(const std::filesystem::path& file, const Frame& frame, const Table& results = {},
           int threads = 0);

} // namespace graintouch
