// What the kernels' files share.
#pragma once

#include <cuda_runtime.h>

#include "core/lattice.hpp"
#include "graintouch/cuda.hpp"

namespace graintouch::cuda {

constexpr unsigned lanes = 32;
constexpr unsigned all_lanes = ~0U;

/// Throws `Error` for a failure, or `ResultTooLarge` if the device's memory has run out.
void check(cudaError_t status);

template <class T> T* reserve(Memory& memory, std::size_t count) {
  return static_cast<T*>(memory.reserve(count * sizeof(T)));
}

/// Host memory that the device can reach.
using Pinned = std::unique_ptr<void, cudaError_t (*)(void*)>;
Pinned make_pinned(std::size_t bytes);

/// Makes a device the current one for as long as it lives.
class OnDevice {
public:
  explicit OnDevice(int device);
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { cudaSetDevice(before_); }

private:
  int before_ = 0;
};

__device__ inline double number_at(const Numbers& numbers, std::size_t grain) {
  const std::ptrdiff_t at = std::ptrdiff_t(grain) * numbers.stride;
  return numbers.floats ? __ldg(static_cast<const float*>(numbers.first) + at)
                        : __ldg(static_cast<const double*>(numbers.first) + at);
}

__device__ inline Vec3 center_at(const Grains& grains, std::size_t grain) {
  return {number_at(grains.x, grain), number_at(grains.y, grain), number_at(grains.z, grain)};
}

template <class Body> __global__ void each_index(std::size_t count, const Body body) {
  if (const std::size_t at = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; at < count) {
    body(at);
  }
}

/// Queues `body(index)` for each index. Each 32 that follow each other make a warp.
template <class Body> void launch(Stream stream, std::size_t count, const Body& body) {
  constexpr unsigned threads = 256;
  if (count > 0) {
    each_index<<<unsigned((count + threads - 1) / threads), threads, 0, stream>>>(count, body);
    check(cudaGetLastError());
  }
}

/// Runs a call of CUB's, which first asks for its scratch memory.
template <class Call> void with_scratch(Memory& scratch, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  check(call(scratch.reserve(bytes + 1), bytes));
}

} // namespace graintouch::cuda
