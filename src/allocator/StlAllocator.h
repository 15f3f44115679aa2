#pragma once

#include <cstddef>

#include "allocator/New.h"

namespace Memory {

// Puts a standard container's storage in xxalloc: std::vector<int, Memory::StlAllocator<int>>.
template <typename T>
class StlAllocator {
 public:
  using value_type = T;

  constexpr StlAllocator() noexcept = default;
  template <typename U>
  constexpr StlAllocator(const StlAllocator<U>&) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) {
    // A product that would wrap becomes a size that is refused.
    const std::size_t size = count > max_size() ? kMaxAllocationSize + 1 : count * sizeof(T);
    return static_cast<T*>(xxalloc(size, alignof(T)));
  }

  void deallocate(T* block, std::size_t count) noexcept { xxrelease(block, count * sizeof(T)); }

  constexpr std::size_t max_size() const noexcept { return kMaxAllocationSize / sizeof(T); }

  template <typename U>
  constexpr bool operator==(const StlAllocator<U>&) const noexcept {
    return true;
  }
};

}  // namespace Memory
