// The binary encodings of arrays in VTK's XML files.
#pragma once

#include <string>
#include <string_view>

namespace graintouch::io {

struct VtkEncoding {
  /// Of each number in the header that comes before an array's bytes.
  std::size_t header_bytes = 4;
  bool big_endian = false;
  bool compressed = false;
  bool base64 = true;
};

/// Decodes the array at the start of `data`, which must come to `expected` bytes.
std::string decode_vtk_array(std::string_view data, const VtkEncoding& encoding,
                             std::size_t expected);

} // namespace graintouch::io
