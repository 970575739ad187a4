#pragma once

#include <cstdint>
#include <string>

#include "graintouch/array.hpp"

namespace graintouch {

/// The bytes that this process can still take, within the machine's, its container's and its own
/// limits.
std::uint64_t available_memory();

/// A size such as "1.5 GB".
std::string format_bytes(double bytes);

/// Throws `ResultTooLarge` unless so many `things` of this size fit in free memory.
void require_room(std::size_t count, std::size_t bytes_each, const char* things);

/// Resizes without copying the old contents. It grows with room to spare, so that a slowly rising
/// count does not take fresh memory on every call.
template <class T> void resize_discarding(Array<T>& array, std::size_t count) {
  if (count > array.capacity()) {
    const std::size_t spare = array.capacity() == 0 ? 0 : count / 16;
    array = Array<T>();
    array.reserve(count + spare);
  }
  array.resize(count);
}

} // namespace graintouch
