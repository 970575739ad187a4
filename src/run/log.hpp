#pragma once

#include "graintouch/table.hpp"
#include "io/archive.hpp"

namespace graintouch::runner {

/// Rows of numbers that grow through a run. A checkpoint holds them, so that their file can always
/// be written whole.
class Log {
public:
  /// Columns go by their names. Where one has no value, it gets NaN.
  void add(const Table& rows);

  [[nodiscard]] Table table() const;

  void save(const std::string& name, io::ArchiveWriter& archive) const;
  void load(const std::string& name, const io::ArchiveReader& archive);

private:
  struct Numbers {
    std::string name;
    /// Whether they are counts.
    bool whole;
    std::vector<double> values;
  };
  std::vector<Numbers> columns_;
};

} // namespace graintouch::runner
