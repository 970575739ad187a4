#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "graintouch/contacts.hpp"

namespace graintouch::search {

/// Shrinking keeps the rows, and growing may lose them.
void resize_rows(Contacts& result, std::size_t rows, bool with_shifts);

/// Writes rows to `result` from row `at` on. Empty `shifts` stand for zeros, and none are written
/// if the result has none.
void write_rows(Contacts& result, std::size_t at, std::span<const Pair> pairs,
                std::span<const Shift> shifts);

/// Joins the rows of tasks that finish in any order, in task order. A finished batch is parked
/// until those before it are in, and whoever fills the gap copies it out. A thread waits only if it
/// gets far ahead of the slowest, which bounds the parked memory.
class OrderedOutput {
public:
  /// Thrown when the rows outgrow the result, or one task's rows outgrow a batch.
  struct Overflow : std::exception {};

  class Batch {
  public:
    void append(std::span<const Pair> pairs, std::span<const Shift> shifts);

  private:
    friend OrderedOutput;
    Contacts rows_;
    std::size_t size_ = 0;
    bool with_shifts_ = false;
  };

  /// Runs `body(task, worker, batch)` for every task. The result's arrays come sized to the most
  /// rows that they may take, and end sized to the rows.
  void collect(int threads, std::size_t tasks, Contacts& result,
               const std::function<void(std::size_t, int, Batch&)>& body);

private:
  std::unique_ptr<Batch> take_batch(std::size_t task, std::size_t most_ahead);
  void finish_task(std::size_t task, std::unique_ptr<Batch> batch);

  std::mutex mutex_;
  std::condition_variable advanced_;
  bool failed_ = false;
  Contacts* result_ = nullptr;
  std::vector<std::unique_ptr<Batch>> spare_;
  std::vector<std::unique_ptr<Batch>> parked_;
  std::size_t next_task_ = 0;
  std::size_t rows_placed_ = 0;
  std::size_t rows_found_ = 0;
};

} // namespace graintouch::search
