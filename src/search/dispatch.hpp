// Highway 1.0 dispatches to plain functions only. These let it reach a template over the precision.
#pragma once

#include <type_traits>
#include <utility>

/// Goes after the template, in each instruction set's namespace. Export `name_functions`.
#define GRAINTOUCH_IN_BOTH_PRECISIONS(name)                                                        \
  auto name##_functions() { return std::pair(&name<float>, &name<double>); }

/// The best instruction set's `name<Real>`.
#define GRAINTOUCH_DISPATCH(name, Real)                                                            \
  std::get<std::is_same_v<Real, float> ? 0 : 1>(HWY_DYNAMIC_DISPATCH(name##_functions)())
