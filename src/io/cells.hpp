// Arrays on their way to a file.
#pragma once

#include <algorithm>

#include "core/pool.hpp"
#include "graintouch/write.hpp"
#include "io/output_file.hpp"

namespace graintouch::io {

/// One array of a table.
struct Cells {
  std::string name;
  std::variant<const double*, const std::int32_t*, const std::int64_t*> values;
  std::size_t components = 1;
  /// If there are any, the values count these words from 1.
  std::vector<std::string> words{};
};

Cells cells_of(const Column& column);

inline Cells cells_of(std::string name, const Array<Vec3>& vectors) {
  return {std::move(name), reinterpret_cast<const double*>(vectors.data()), 3};
}

/// Writes a line for each row, with the shortest digits that read back exactly. It uses all
/// threads.
void write_rows(OutputFile& out, const std::vector<Cells>& table, std::size_t rows, char delimiter,
                int threads);

/// The names of a table's columns, where "position" gives x, y, z and "velocity" vx, vy, vz.
std::vector<std::string> column_names(const std::vector<Cells>& table);

/// A word that stays one field of a space-separated row.
std::string as_one_word(std::string text);

void write_csv(OutputFile& out, std::vector<Cells> table, std::size_t rows, int threads,
               bool header = true);
void write_lammps_dump(OutputFile& out, const Frame& frame, const WholeFrame& whole,
                       std::vector<Cells> table, int threads);
void write_xyz(OutputFile& out, const Frame& frame, const WholeFrame& whole,
               std::vector<Cells> table, int threads);

/// The frame of which the pool holds the other parts.
WholeFrame whole_of(const Frame& frame, Pool& pool);

/// `points` become vertices, or else lines of two points each. `data` belongs to those.
void write_vtp(OutputFile& out, const Array<Vec3>& points, bool lines,
               const std::vector<Cells>& data);

} // namespace graintouch::io
