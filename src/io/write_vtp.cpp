// VTK polydata, with the arrays appended as raw bytes.
#include <bit>
#include <numeric>
#include <utility>

#include "io/cells.hpp"
#include "io/problem.hpp"

namespace graintouch::io {

void write_vtp(OutputFile& out, const Array<Vec3>& points, bool lines,
               const std::vector<Cells>& data) {
  const std::size_t points_per_cell = lines ? 2 : 1;
  const std::size_t cell_count = points.size() / points_per_cell;
  Array<std::int64_t> connectivity(points.size());
  std::ranges::iota(connectivity, 0);
  Array<std::int64_t> ends(cell_count);
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    ends[cell] = static_cast<std::int64_t>((cell + 1) * points_per_cell);
  }

  std::vector<std::string_view> appended;
  std::uint64_t offset = 0;
  const auto tag = [&](const Cells& cells, std::size_t rows) {
    appended.push_back(std::visit(
        [&](const auto* values) {
          return std::string_view(reinterpret_cast<const char*>(values),
                                  rows * cells.components * sizeof *values);
        },
        cells.values));
    constexpr std::array types{"Float64", "Int32", "Int64"};
    return fmt::format(
        R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
        "\n",
        types[cells.values.index()], cells.name, cells.components,
        std::exchange(offset, offset + sizeof offset + appended.back().size()));
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"{}\" "
      "header_type=\"UInt64\">\n<PolyData>\n"
      "<Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\" NumberOfLines=\"{}\" NumberOfStrips=\"0\" "
      "NumberOfPolys=\"0\">\n<{}>\n",
      std::endian::native == std::endian::big ? "BigEndian" : "LittleEndian", points.size(),
      lines ? 0 : cell_count, lines ? cell_count : 0, lines ? "CellData" : "PointData");
  for (const Cells& cells : data) {
    xml += tag(cells, cell_count);
  }
  xml += lines ? "</CellData>\n<Points>\n" : "</PointData>\n<Points>\n";
  xml += tag(cells_of("Points", points), points.size());
  xml += lines ? "</Points>\n<Lines>\n" : "</Points>\n<Verts>\n";
  xml += tag({"connectivity", connectivity.data()}, connectivity.size());
  xml += tag({"offsets", ends.data()}, ends.size());
  xml += lines ? "</Lines>\n" : "</Verts>\n";
  out.write(xml + "</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");
  for (const std::string_view bytes : appended) {
    const std::uint64_t size = bytes.size();
    out.write({reinterpret_cast<const char*>(&size), sizeof size});
    out.write(bytes);
  }
  out.write("\n</AppendedData>\n</VTKFile>\n");
}

} // namespace graintouch::io
