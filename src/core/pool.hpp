#pragma once

#include <span>

namespace graintouch {

/// Combines figures among the processes that share a cloud. This one is for a process alone.
class Pool {
public:
  virtual ~Pool() = default;

  /// Each value becomes the sum of all processes' values at its place, or the largest of them.
  virtual void sum(std::span<double> /*values*/) {}
  virtual void largest(std::span<double> /*values*/) {}

  template <class... Numbers> void sum_each(Numbers&... numbers) {
    combine(&Pool::sum, numbers...);
  }
  template <class... Numbers> void largest_of_each(Numbers&... numbers) {
    combine(&Pool::largest, numbers...);
  }

  /// Makes a range hold all processes' ranges.
  void widen(double& low, double& high) {
    low = -low;
    largest_of_each(low, high);
    low = -low;
  }

private:
  template <class... Numbers> void combine(void (Pool::*how)(std::span<double>), Numbers&... all) {
    double values[] = {static_cast<double>(all)...};
    (this->*how)(std::span(values, sizeof...(all)));
    const double* next = values;
    ((all = static_cast<Numbers>(*next++)), ...);
  }
};

} // namespace graintouch
