#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace Memory {

inline constexpr std::size_t kDefaultAlignment = alignof(std::max_align_t);
inline constexpr std::size_t kMaxAllocationSize = PTRDIFF_MAX / 2;
inline constexpr std::size_t kUnknownSize = SIZE_MAX;

class AllocationHook;

namespace AllocatorDetail {

// Accessed with the compiler's atomic built-ins, which spares every user the cost of <atomic>.
extern AllocationHook* allocation_hook;
inline bool IsHooked() { return __atomic_load_n(&allocation_hook, __ATOMIC_RELAXED) != nullptr; }
void NotifyAlloc(const void* block, std::size_t size, std::size_t alignment) noexcept;
void NotifyRelease(const void* block) noexcept;

constexpr bool IsPowerOfTwo(std::size_t value) { return value != 0 && (value & (value - 1)) == 0; }

}  // namespace AllocatorDetail

// The system's heap with no checks. It never calls operator new, so it can stand behind it.
class BaseAllocator {
 public:
  // Never null. Like operator new, it calls the new-handler and then throws std::bad_alloc.
  // `type` and Release's `size` are unused: they keep the signatures of DebugAllocator.
  [[nodiscard]] static void* Alloc(std::size_t size, std::size_t alignment = kDefaultAlignment,
                                   [[maybe_unused]] const char* type = nullptr) {
    // For xnew, the tests of size and alignment fold away.
    if (size != 0 && size <= kMaxAllocationSize && AllocatorDetail::IsPowerOfTwo(alignment) &&
        !AllocatorDetail::IsHooked()) [[likely]] {
      void* block = nullptr;
      if (alignment <= kDefaultAlignment) {
        block = std::malloc(size);
      } else if (size % alignment == 0) {
        block = std::aligned_alloc(alignment, size);
      }
      if (block != nullptr) [[likely]] {
        return block;
      }
    }
    return AllocSlowly(size, alignment);
  }

  // Null when memory runs out.
  [[nodiscard]] static void* TryAlloc(std::size_t size,
                                      std::size_t alignment = kDefaultAlignment) noexcept;

  static void Release(void* block, [[maybe_unused]] std::size_t size = kUnknownSize) noexcept {
    if (AllocatorDetail::IsHooked()) [[unlikely]] {
      AllocatorDetail::NotifyRelease(block);
    }
    std::free(block);
  }

 private:
  static void* AllocSlowly(std::size_t size, std::size_t alignment);
};

}  // namespace Memory
