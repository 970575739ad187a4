// What a search's rows need beyond the search.
#pragma once

#include "search/query.hpp"

namespace graintouch::search {

/// The memory that a contact takes, with these outputs.
std::size_t bytes_per_row(const Query& query, Outputs outputs);

/// Sorts the rows, whose positions are below `grains`, and fills the other outputs as asked.
void finish_rows(const Query& query, std::size_t grains, Outputs outputs, Contacts& found);

void measure_overlaps(const Query& query, const Contacts& contacts, Array<double>& overlaps);

} // namespace graintouch::search
