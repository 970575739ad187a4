#pragma once

#include <fstream>
#include <vector>

#include "graintouch/contacts.hpp"

struct Cloud {
  std::vector<graintouch::Vec3> centers;
  std::vector<double> radii;
};

/// From rows of x, y, z and radius as raw doubles.
inline Cloud read_rows(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const auto count = static_cast<std::size_t>(file.tellg()) / (4 * sizeof(double));
  file.seekg(0);
  Cloud cloud{std::vector<graintouch::Vec3>(count), std::vector<double>(count)};
  for (std::size_t grain = 0; grain < count; ++grain) {
    file.read(reinterpret_cast<char*>(&cloud.centers[grain]), sizeof(graintouch::Vec3));
    file.read(reinterpret_cast<char*>(&cloud.radii[grain]), sizeof(double));
  }
  return cloud;
}
