#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "core/interrupt.hpp"

namespace graintouch {

/// The thread count to use for a request, where 0 means OpenMP's default.
int resolve_threads(int requested);

void run_on_threads(int threads, std::size_t tasks,
                    const std::function<void(std::size_t, int)>& body);

/// Calls `body(task, worker)` for every task, with `worker < threads`. Tasks start in order.
/// If tasks throw, the rest are skipped and the earliest task's exception reaches the caller.
template <class Body> void parallel_for(int threads, std::size_t tasks, const Body& body) {
  if (threads > 1 && tasks > 1) {
    run_on_threads(threads, tasks, std::cref(body));
    return;
  }
  for (std::size_t task = 0; task < tasks; ++task) {
    body(task, 0);
    if (tasks > 1) {
      check_interrupt();
    }
  }
}

constexpr std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

/// Calls `body(begin, end)` on consecutive ranges of at most `step` that cover `[0, count)`.
template <class Body>
void parallel_ranges(int threads, std::size_t count, std::size_t step, const Body& body) {
  parallel_for(threads, divide_up(count, step), [&](std::size_t task, int /*worker*/) {
    body(task * step, std::min(count, (task + 1) * step));
  });
}

} // namespace graintouch
