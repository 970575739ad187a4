#pragma once

#include "cloud.hpp"

/// Each replaces `pairs` with the contacts of an open box, index build included.
void nanoflann_search(const Cloud& cloud, std::vector<graintouch::Pair>& pairs);
void cgal_search(const Cloud& cloud, std::vector<graintouch::Pair>& pairs);
