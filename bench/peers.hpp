#pragma once

#include <vector>

#include "graintouch/contacts.hpp"

struct Cloud {
  std::vector<graintouch::Vec3> centers;
  std::vector<double> radii;
};

/// Each replaces `pairs` with the contacts of an open box, index build included.
void nanoflann_search(const Cloud& cloud, std::vector<graintouch::Pair>& pairs);
void cgal_search(const Cloud& cloud, std::vector<graintouch::Pair>& pairs);
