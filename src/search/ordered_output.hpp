#pragma once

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

/// Joins the rows of tasks that finish in any order, in task order. No thread waits: a finished
/// batch is parked until those before it are in, and whoever fills the gap copies it out.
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

  /// The result's arrays are sized to the most rows that it may take.
  void start(Contacts& result, std::size_t tasks);
  std::unique_ptr<Batch> take_batch();
  void finish_task(std::size_t task, std::unique_ptr<Batch> batch);
  [[nodiscard]] std::size_t rows() const { return rows_placed_; }

private:
  std::mutex mutex_;
  Contacts* result_ = nullptr;
  std::vector<std::unique_ptr<Batch>> spare_;
  std::vector<std::unique_ptr<Batch>> parked_;
  std::size_t next_task_ = 0;
  std::size_t rows_placed_ = 0;
  std::size_t rows_found_ = 0;
};

} // namespace graintouch::search
