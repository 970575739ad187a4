#include "core/parallel.hpp"

#include <atomic>
#include <exception>
#include <mutex>

#include <fmt/core.h>
#include <omp.h>

#include "graintouch/error.hpp"

namespace graintouch {

int resolve_threads(int requested) {
  constexpr int max_threads = 1024;
  if (requested < 0 || requested > max_threads) {
    throw Error(fmt::format("threads must be from 1 to {}, or 0 for every core, but is {}",
                            max_threads, requested));
  }
  return requested == 0 ? omp_get_max_threads() : requested;
}

void run_on_threads(int threads, std::size_t tasks,
                    const std::function<void(std::size_t, int)>& body) {
  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_task = tasks;
  Interrupt* const interrupt = Heeding::current();
#pragma omp parallel num_threads(threads)
  for (std::size_t task = next++; task < tasks; task = next++) {
    try {
      const Heeding heeding(interrupt);
      body(task, omp_get_thread_num());
      check_interrupt();
    } catch (...) {
      next = tasks;
      const std::scoped_lock lock(failure_mutex);
      if (task < failed_task) {
        failed_task = task;
        failure = std::current_exception();
      }
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

} // namespace graintouch
