#include "search/cuda/runtime.cuh"

#include "core/memory.hpp"

namespace graintouch::cuda {

void check(cudaError_t status) {
  if (status == cudaSuccess) {
    return;
  }
  cudaGetLastError(); // The next call is not to fail for this one.
  const std::string message = std::string("CUDA failed: ") + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) {
    throw ResultTooLarge(message);
  }
  throw Error(message);
}

void require_device() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw Error(std::string("the device cuda needs an NVIDIA GPU and its driver, and there is "
                            "none that works: ") +
                cudaGetErrorString(status));
  }
}

OnDevice::OnDevice(int device) {
  check(cudaGetDevice(&before_));
  check(cudaSetDevice(device));
}

void synchronize(int device) {
  const OnDevice current(device);
  check(cudaDeviceSynchronize());
}

void* Memory::reserve(std::size_t bytes) {
  int device = 0;
  check(cudaGetDevice(&device));
  if (bytes <= this->bytes() && device == device_) {
    return data();
  }
  // A slowly rising count does not take fresh memory on every call.
  bytes += block_ ? bytes / 16 : 0;
  block_.reset();
  void* block = nullptr;
  if (const cudaError_t status = cudaMalloc(&block, bytes); status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    throw ResultTooLarge("the search needs " + format_bytes(double(bytes)) +
                         " more of the GPU's memory, and " + format_bytes(double(free)) +
                         " is free");
  } else {
    check(status);
  }
  block_ = {block, [](void* held) { cudaFree(held); }};
  bytes_ = bytes;
  device_ = device;
  return block;
}

Pinned make_pinned(std::size_t bytes) {
  void* block = nullptr;
  check(cudaHostAlloc(&block, bytes, cudaHostAllocPortable));
  return {block, cudaFreeHost};
}

} // namespace graintouch::cuda
