#pragma once

#include "search/query.hpp"

namespace graintouch::cuda {

/// Takes grains from the host to the GPU, and brings their contacts back.
class Ferry {
public:
  /// Throws `Error` if there is no GPU.
  Ferry();
  Ferry(const Ferry&) = delete;
  Ferry& operator=(const Ferry&) = delete;
  ~Ferry();

  void find(const search::Query& query, Outputs outputs, graintouch::Contacts& result);
  std::uint64_t count(const search::Query& query);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace graintouch::cuda
