#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <variant>

#include "graintouch/contacts.hpp"
#include "graintouch/frame.hpp"

namespace graintouch {

/// One more number for each row. Its name holds only letters, digits and underscores.
struct Column {
  std::string name;
  std::variant<std::span<const double>, std::span<const std::int32_t>,
               std::span<const std::int64_t>>
      values;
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
  void add_grains(const Frame& frame, const std::vector<Column>& results = {});

  /// As .csv rows of the frame's ids, or as .vtp lines. It needs the overlaps, and in a periodic
  /// box the shifts.
  void add_contacts(const Frame& frame, const Contacts& contacts);

  void commit();

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes one frame's grains.
void write(const std::filesystem::path& file, const Frame& frame,
           const std::vector<Column>& results = {}, int threads = 0);

} // namespace graintouch
