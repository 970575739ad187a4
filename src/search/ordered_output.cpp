#include "search/ordered_output.hpp"

#include <cstring>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace graintouch::search {
namespace {

constexpr std::size_t max_batch_rows = std::size_t{1} << 21;

} // namespace

void resize_rows(Contacts& result, std::size_t rows, bool with_shifts) {
  resize_discarding(result.pairs, rows);
  resize_discarding(result.shifts, with_shifts ? rows : 0);
}

void write_rows(Contacts& result, std::size_t at, std::span<const Pair> pairs,
                std::span<const Shift> shifts) {
  if (pairs.empty()) {
    return;
  }
  std::memcpy(&result.pairs[at], pairs.data(), pairs.size_bytes());
  if (result.shifts.empty()) {
    return;
  }
  if (shifts.empty()) {
    std::memset(&result.shifts[at], 0, pairs.size() * sizeof(Shift));
  } else {
    std::memcpy(&result.shifts[at], shifts.data(), pairs.size() * sizeof(Shift));
  }
}

void OrderedOutput::Batch::append(std::span<const Pair> pairs, std::span<const Shift> shifts) {
  const std::size_t size = size_ + pairs.size();
  if (size > max_batch_rows) {
    throw Overflow();
  }
  if (size > rows_.pairs.size()) {
    rows_.pairs.resize(2 * size);
  }
  rows_.shifts.resize(with_shifts_ ? rows_.pairs.size() : 0);
  write_rows(rows_, size_, pairs, shifts);
  size_ = size;
}

void OrderedOutput::collect(int threads, std::size_t tasks, Contacts& result,
                            const std::function<void(std::size_t, int, Batch&)>& body) {
  result_ = &result;
  parked_.clear();
  parked_.resize(tasks);
  next_task_ = rows_placed_ = rows_found_ = 0;
  failed_ = false;
  parallel_for(threads, tasks, [&](std::size_t task, int worker) {
    try {
      std::unique_ptr<Batch> batch = take_batch(task, 4 * static_cast<std::size_t>(threads));
      body(task, worker, *batch);
      finish_task(task, std::move(batch));
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failed_ = true;
      advanced_.notify_all();
      throw;
    }
  });
  resize_rows(result, rows_placed_, !result.shifts.empty());
}

std::unique_ptr<OrderedOutput::Batch> OrderedOutput::take_batch(std::size_t task,
                                                                std::size_t most_ahead) {
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] { return task <= next_task_ + most_ahead || failed_; });
  if (spare_.empty()) {
    spare_.push_back(std::make_unique<Batch>());
  }
  std::unique_ptr<Batch> batch = std::move(spare_.back());
  spare_.pop_back();
  batch->size_ = 0;
  batch->with_shifts_ = !result_->shifts.empty();
  return batch;
}

void OrderedOutput::finish_task(std::size_t task, std::unique_ptr<Batch> batch) {
  std::unique_lock lock(mutex_);
  rows_found_ += batch->size_;
  if (rows_found_ > result_->pairs.size()) {
    throw Overflow();
  }
  parked_[task] = std::move(batch);
  while (next_task_ < parked_.size() && parked_[next_task_]) {
    std::unique_ptr<Batch> ready = std::move(parked_[next_task_++]);
    const std::size_t at = rows_placed_;
    rows_placed_ += ready->size_;
    lock.unlock();
    advanced_.notify_all();
    write_rows(*result_, at, {ready->rows_.pairs.data(), ready->size_}, ready->rows_.shifts);
    lock.lock();
    spare_.push_back(std::move(ready));
  }
}

} // namespace graintouch::search
