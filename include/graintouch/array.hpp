#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace graintouch {
namespace detail {

void* allocate_pages(std::size_t bytes);
void free_pages(void* memory, std::size_t bytes) noexcept;

/// Takes large blocks as huge pages and leaves new elements unset. Zeroing and faulting in small
/// pages would take longer than the search that fills them.
template <class T> struct PageAllocator {
  using value_type = T;

  PageAllocator() = default;
  template <class U> PageAllocator(const PageAllocator<U>& /*other*/) noexcept {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_pages(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_pages(memory, count * sizeof(T)); }
  template <class U> void construct(U* place) { ::new (static_cast<void*>(place)) U; }

  bool operator==(const PageAllocator&) const = default;
};

} // namespace detail

/// A `std::vector` whose `resize(n)` leaves new numbers unset.
template <class T> using Array = std::vector<T, detail::PageAllocator<T>>;

} // namespace graintouch
