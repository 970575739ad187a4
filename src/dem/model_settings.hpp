#pragma once

#include "graintouch/model.hpp"
#include "io/settings.hpp"

namespace graintouch::dem {

/// Names the model's tables. `more_time` names further keys of `[time]`.
void describe_model(io::Settings& top, Model& model, const io::Settings::Describe& more_time = {});

std::string toml_of(Model model);

/// The model as its text reads back, with the materials in the order of their names.
/// Throws `Error` as a case file would.
Model checked(const Model& model);

} // namespace graintouch::dem
