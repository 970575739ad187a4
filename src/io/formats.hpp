// The readers. Each `is_` function judges the first lines of a file. Each `read_` function reads
// the next frame into the draft; for a format with many frames the draft may be null, to pass one.
#pragma once

#include "io/draft.hpp"
#include "io/input.hpp"

namespace graintouch::io {

bool is_npy(std::string_view head);
void read_npy(Input& input, Draft* draft);

bool is_vtk_legacy(std::string_view head);
void read_vtk_legacy(Input& input, Draft* draft);

bool is_vtk_xml(std::string_view head);
void read_vtk_xml(Input& input, Draft* draft);

bool is_lammps_dump(std::string_view head);
void read_lammps_dump(Input& input, Draft* draft);

/// What stands above the rows of a dump's frame.
struct DumpHead {
  Frame frame;
  std::size_t count = 0;
  std::vector<std::string> names;
};
/// `rows_item` is "ATOMS", or "ENTRIES" for a `dump local`.
DumpHead take_lammps_dump_head(Input& input, std::string rows_item);

bool is_lammps_data(std::string_view head);
void read_lammps_data(Input& input, Draft* draft);

bool is_xyz(std::string_view head);
void read_xyz(Input& input, Draft* draft);

bool is_mercury(std::string_view head);
void read_mercury(Input& input, Draft* draft);

bool is_yade(std::string_view head);
void read_yade(Input& input, Draft* draft);

void read_table(Input& input, Draft* draft);

} // namespace graintouch::io
