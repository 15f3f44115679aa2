#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "memory/ObjectPtr.h"
#include "reflection/GetTypeInfo.h"

#if MEMORY_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace Memory {
namespace Detail {

// A block of this size is small in a pool of any size.
inline constexpr std::size_t kAlwaysSmallBlock = 64;

template <class T>
consteval bool RefuseUnmanageable() {
  static_assert(alignof(T) <= kMaxAlignment, "A managed type can be aligned to 4096 at most.");
  static_assert(std::is_nothrow_destructible_v<T>,
                "A managed type needs a public destructor that does not throw.");
  return true;
}

template <class T>
[[gnu::always_inline]] inline void* Allocate() {
  constexpr std::size_t kBlockSize = kHeaderSize + RoundUp(sizeof(T), kGranule);
  if constexpr (alignof(T) <= kGranule) {
    const AllocationKey key =
        Reflection::Detail::Described<T>::cache.object_key.load(std::memory_order_relaxed);
    Region& region = thread_state.regions[key >> kSpaceShift];
    const std::uintptr_t block = region.cursor;
    if (block + kBlockSize <= region.limit &&
        (kBlockSize <= kAlwaysSmallBlock || kBlockSize <= thread_state.largest_small_block))
        [[likely]] {
      region.cursor = block + kBlockSize;
      ++region.objects;
#if MEMORY_ASAN
      __asan_unpoison_memory_region(reinterpret_cast<void*>(block), kBlockSize);
#endif
      EraseResidue(block, kBlockSize);
      *reinterpret_cast<Word*>(block) = static_cast<std::uint16_t>(key) | thread_state.birth_bits;
      return reinterpret_cast<void*>(block + kHeaderSize);
    }
  }
  void* payload = AllocateObject(Reflection::GetTypeInfo<T>());
  if (payload == nullptr) OutOfMemory();
  return payload;
}

// Gives the block back, destroying any array elements built so far, if a constructor throws.
class Construction {
 public:
  explicit Construction(void* payload) : payload_(payload) {}
  ~Construction() {
    if (payload_ != nullptr) [[unlikely]]
      AbandonBlock(payload_);
  }
  Construction(const Construction&) = delete;
  Construction& operator=(const Construction&) = delete;

  template <class T>
  ObjectPtr<T> Finish() {
    return PointerAccess::Make<ObjectPtr<T>>(
        FreshSlot(reinterpret_cast<Word>(std::exchange(payload_, nullptr))));
  }

 private:
  NoSafePoints no_safe_points_;
  void* payload_;
};

// Room for `capacity` elements, none of them constructed.
template <class T>
ArrayPrefix* AllocateElements(std::size_t capacity) {
  static_assert(RefuseUnmanageable<T>());
  ArrayPrefix* array = AllocateArray(Reflection::GetTypeInfo<T>(), capacity);
  if (array == nullptr) OutOfMemory();
  return array;
}

}  // namespace Detail

// Allocates and constructs a managed T. Never a safe point.
template <class T, class... Args>
[[nodiscard]] inline ObjectPtr<T> MakePtr(Args&&... args) {
  using Plain = std::remove_cv_t<T>;
  static_assert(!std::is_array_v<T>, "Use MakeArray<T>(size) for an array.");
  static_assert(Detail::RefuseUnmanageable<Plain>());
  void* payload = Detail::Allocate<Plain>();
  Detail::Construction construction(payload);
  ::new (payload) Plain(std::forward<Args>(args)...);
  return construction.Finish<T>();
}

// Allocates `size` value-initialised elements. Never a safe point.
template <class T>
[[nodiscard]] ObjectPtr<T[]> MakeArray(std::size_t size) {
  using Plain = std::remove_cv_t<T>;
  Detail::ArrayPrefix* array = Detail::AllocateElements<Plain>(size);
  Detail::Construction construction(array);
  Plain* elements = Detail::ElementsOf<Plain>(array);
  for (std::size_t built = 0; built < size; ++built) {
    if constexpr (!std::is_trivially_destructible_v<Plain>) array->size = built;
    ::new (static_cast<void*>(elements + built)) Plain();
  }
  array->size = size;
  return construction.Finish<T[]>();
}

}  // namespace Memory
