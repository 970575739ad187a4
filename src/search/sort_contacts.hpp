#pragma once

#include <cstddef>

#include "graintouch/contacts.hpp"

namespace graintouch::search {

/// Sorts the pairs by `i`, then `j`, then shift, and any shifts with them.
void sort_contacts(Contacts& contacts, std::size_t grains, int threads);

} // namespace graintouch::search
