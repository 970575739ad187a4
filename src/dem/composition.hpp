// What the grains are made of.
#pragma once

#include "dem/engine.hpp"

namespace graintouch::dem {

/// Empty unless grains can change. `drag_impulses` are level with the centres.
std::optional<Ledger> ledger_of(const Engine& engine, const Array<Impulse>& drag_impulses);

/// For each grain of the frame, or for each agglomerate of an analysis.
Table composition_of(const Engine& engine, const Analysis* analysis);

/// "mass_of_" and a material's name, made fit to be a new column of the table.
std::string species_column(const std::string& material, const Table& table);

} // namespace graintouch::dem
