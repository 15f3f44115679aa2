#include "allocator/SystemHeap.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "allocator/BaseAllocator.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace Memory::AllocatorDetail {

bool IsServable(std::size_t size, std::size_t alignment) noexcept {
  if (!IsPowerOfTwo(alignment)) {
    std::fprintf(stderr, "Memory: bad alignment: %zu is not a power of two.\n", alignment);
    std::abort();
  }
  return size <= kMaxAllocationSize && alignment <= kMaxAllocationSize;
}

void* SystemAlloc(std::size_t size, std::size_t alignment) noexcept {
  if (!IsServable(size, alignment)) return nullptr;
  size = std::max<std::size_t>(size, 1);  // An empty block still needs its own address.
  if (alignment <= kDefaultAlignment) return std::malloc(size);
  void* block = nullptr;
  return posix_memalign(&block, alignment, size) == 0 ? block : nullptr;
}

void FailAllocation([[maybe_unused]] std::size_t size) {
#ifdef __cpp_exceptions
  throw std::bad_alloc();
#else
  std::fprintf(stderr, "Memory: out of memory: cannot allocate %zu bytes.\n", size);
  std::abort();
#endif
}

bool IsAddressSanitizerLinked() noexcept { return &__asan_address_is_poisoned != nullptr; }

}  // namespace Memory::AllocatorDetail
