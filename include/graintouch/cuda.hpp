// The contact search for grains that live on an NVIDIA GPU (docs/cuda.md). No CUDA header is
// needed.
#pragma once

#include <utility>

#include "graintouch/contacts.hpp"

/// What `cudaStream_t` points to.
struct CUstream_st;

namespace graintouch::cuda {

using Stream = CUstream_st*;

/// Throws `Error` with the cause, unless this build has CUDA and the machine has a GPU for it.
void require_device();

/// Floats or doubles in device memory, `stride` of them apart. A stride of 0 repeats one.
struct Numbers {
  Numbers() = default;
  Numbers(const double* first, std::ptrdiff_t stride = 1) : first(first), stride(stride) {}
  Numbers(const float* first, std::ptrdiff_t stride = 1)
      : first(first), stride(stride), floats(true) {}

  const void* first = nullptr;
  std::ptrdiff_t stride = 1;
  bool floats = false;
};

/// A view of grains in device memory.
struct Grains {
  Numbers x, y, z, radii;
  std::size_t count = 0;

  /// From x, y and z side by side.
  template <class Real>
  static Grains interleaved(const Real* xyz, const Real* radii, std::size_t count) {
    return count == 0 ? Grains() : Grains{{xyz, 3}, {xyz + 1, 3}, {xyz + 2, 3}, radii, count};
  }
};

/// Device memory that only grows.
class Memory {
public:
  /// Keeps nothing if it has to grow, or to move to the current device.
  void* reserve(std::size_t bytes);
  [[nodiscard]] void* data() const { return block_.get(); }
  [[nodiscard]] std::size_t bytes() const { return block_ ? bytes_ : 0; }
  [[nodiscard]] int device() const { return device_; }

private:
  std::unique_ptr<void, void (*)(void*)> block_{nullptr, nullptr};
  std::size_t bytes_ = 0;
  int device_ = 0;
};

/// Rows in device memory.
template <class Row> struct Rows {
  [[nodiscard]] Row* data() const { return static_cast<Row*>(memory.data()); }
  [[nodiscard]] std::size_t size() const { return count; }

  Memory memory;
  std::size_t count = 0;
};

/// As `graintouch::Contacts`, but unsorted rows come in an order that varies from call to call.
struct Contacts {
  Rows<Pair> pairs;
  Rows<Shift> shifts;
  Rows<double> overlaps;
};

/// Finds the pairs that the CPU finds, on the GPU that holds the grains. Its work follows what is
/// queued on `stream`, and is complete when a call returns. It keeps its buffers. Use it from one
/// thread at a time. Errors are those of `find_contacts` and `require_device`.
class ContactFinder {
public:
  ContactFinder();
  ContactFinder(ContactFinder&&) noexcept;
  ContactFinder& operator=(ContactFinder&&) noexcept;
  ~ContactFinder();

  /// The result belongs to the finder, and the next call overwrites it.
  const Contacts& find(const Grains& grains, const Box& box = {}, double gap = 0,
                       Outputs outputs = {}, Stream stream = nullptr) {
    find_into(result_, grains, box, gap, outputs, stream);
    return result_;
  }

  /// Writes to the caller's `result`, and reuses its memory. An error leaves it empty.
  void find_into(Contacts& result, const Grains& grains, const Box& box = {}, double gap = 0,
                 Outputs outputs = {}, Stream stream = nullptr);

  std::uint64_t count(const Grains& grains, const Box& box = {}, double gap = 0,
                      Stream stream = nullptr);

private:
  struct State;
  std::unique_ptr<State> state_;
  Contacts result_;
};

/// Waits for all work on a device, so that memory that other streams have used can be written.
void synchronize(int device);

} // namespace graintouch::cuda
