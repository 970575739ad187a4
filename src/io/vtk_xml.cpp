// VTK's XML files for polydata (.vtp) and unstructured grids (.vtu).
#include <algorithm>

#include <pugixml.hpp>

#include "io/arrays.hpp"
#include "io/formats.hpp"
#include "io/vtk_bytes.hpp"

namespace graintouch::io {
namespace {

std::string_view attribute(const pugi::xml_node& node, const char* name) {
  return node.attribute(name).value();
}

class XmlReader {
public:
  explicit XmlReader(std::string_view file) : file_(file) {}

  void read(Draft& draft) {
    const pugi::xml_node root = load();
    const std::string type(attribute(root, "type"));
    if (type != "PolyData" && type != "UnstructuredGrid") {
      refuse("a VTK file of type '{}' holds no grains itself; give its .vtp or .vtu files",
             excerpt(type));
    }
    const std::string_view compressor = attribute(root, "compressor");
    if (!is_one_of(compressor, {"", "vtkZLibDataCompressor"})) {
      refuse("{} is not supported; save the file with zlib or no compression", excerpt(compressor));
    }
    encoding_ = {attribute(root, "header_type") == "UInt64" ? 8U : 4U,
                 attribute(root, "byte_order") == "BigEndian", !compressor.empty(), true};
    appended_base64_ = attribute(root.child("AppendedData"), "encoding") != "raw";
    for (const pugi::xml_node piece : root.child(type.c_str()).children("Piece")) {
      read_piece(piece, draft);
    }
    if (draft.columns.fields.empty()) {
      refuse("the file has no piece with points");
    }
  }

  [[nodiscard]] std::uint64_t line() const {
    return 1 + static_cast<std::uint64_t>(
                   std::ranges::count(file_.substr(0, std::size_t(offset_)), '\n'));
  }

private:
  /// Appended raw data is not XML, so the parser gets only what comes before it.
  pugi::xml_node load() {
    const std::size_t mark = file_.find('_', file_.find('>', file_.find("<AppendedData")));
    std::string closed;
    if (mark != std::string_view::npos) {
      appended_ = file_.substr(mark + 1);
      closed = fmt::format("{}</AppendedData></VTKFile>", file_.substr(0, mark));
    }
    const std::string_view xml = closed.empty() ? file_ : closed;
    const pugi::xml_parse_result result = document_.load_buffer(xml.data(), xml.size());
    if (!result) {
      offset_ = result.offset;
      refuse("the XML is cut short or damaged ({})", result.description());
    }
    return document_.child("VTKFile");
  }

  StoredNumbers fetch(const pugi::xml_node& node, NumberType type, std::size_t count) {
    offset_ = node.offset_debug();
    const std::string_view format = attribute(node, "format");
    std::string_view data = node.text().get();
    if (format == "ascii") {
      return {type, data, true, false};
    }
    VtkEncoding encoding = encoding_;
    if (format == "appended") {
      data = appended_.substr(
          std::min<std::size_t>(node.attribute("offset").as_ullong(), appended_.size()));
      encoding.base64 = appended_base64_;
    }
    // Pieces may share their data, and equal radii pack very tightly, so the whole file counts.
    expanded_ += double(count) * double(type.bytes);
    check_expansion(double(file_.size()), expanded_);
    bytes_ = decode_vtk_array(data, encoding, count * type.bytes);
    return {type, bytes_, false, encoding.big_endian};
  }

  void read_piece(const pugi::xml_node& piece, Draft& draft) {
    offset_ = piece.offset_debug();
    const std::size_t count = checked_count(trim(attribute(piece, "NumberOfPoints")));
    std::vector<NamedArray> arrays;
    const auto add = [&](const pugi::xml_node& node, std::string_view name) {
      const std::size_t components = node.attribute("NumberOfComponents").as_uint(1);
      if (const auto type = vtk_number_type(attribute(node, "type"))) {
        arrays.push_back({std::string(name), components,
                          [=, this] { return fetch(node, *type, count * components); }});
      }
    };
    add(piece.child("Points").child("DataArray"), "Points");
    if (arrays.empty() || arrays[0].components != 3) {
      refuse("the piece has no Points of three components");
    }
    for (const pugi::xml_node node : piece.child("PointData").children("DataArray")) {
      add(node, attribute(node, "Name"));
    }
    choose_vtk_columns(arrays, draft);
    add_grains_from(arrays, count, draft);
  }

  std::string_view file_;
  std::string_view appended_;
  pugi::xml_document document_;
  VtkEncoding encoding_;
  bool appended_base64_ = true;
  std::string bytes_;
  double expanded_ = 0;
  std::ptrdiff_t offset_ = 0;
};

} // namespace

bool is_vtk_xml(std::string_view head) { return head.substr(0, 2000).contains("<VTKFile"); }

void read_vtk_xml(Input& input, Draft* draft) {
  read_whole_file<XmlReader>(input.take_all(), *draft);
}

} // namespace graintouch::io
