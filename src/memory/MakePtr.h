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
[[gnu::always_inline]] inline void* Allocate(ThreadState& thread) {
  constexpr std::size_t kBlockSize = kHeaderSize + RoundUp(sizeof(T), kGranule);
  if constexpr (alignof(T) <= kGranule) {
    const AllocationKey key =
        Reflection::Detail::Described<T>::cache.object_key.load(std::memory_order_acquire);
    Region& region = thread.regions[key >> kSpaceShift];
    const std::uintptr_t block = region.cursor;
    if (block + kBlockSize <= region.limit &&
        (kBlockSize <= kAlwaysSmallBlock || kBlockSize <= thread.largest_small_block)) [[likely]] {
      region.cursor = block + kBlockSize;
      ++region.objects;
#if MEMORY_ASAN
      __asan_unpoison_memory_region(reinterpret_cast<void*>(block), kBlockSize);
#endif
      EraseResidue(block, kBlockSize);
      *reinterpret_cast<Word*>(block) = static_cast<std::uint16_t>(key) | thread.birth_bits;
      if (block + kHeaderSize == 0) __builtin_unreachable();
      return reinterpret_cast<void*>(block + kHeaderSize);
    }
  }
  void* payload = AllocateObject(Reflection::Detail::Described<T>::kInfo);
  if (payload == nullptr) OutOfMemory();
  return payload;
}

// Gives the block back, destroying any array elements built so far, if a constructor throws.
class Construction {
 public:
  explicit Construction(void* payload, ThreadState& thread = ThisThread())
      : no_safe_points_(thread), payload_(payload) {}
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

// Calls `construct(place)` for each element up to `count`. If one throws, the size counts those
// that need destroying. Otherwise the loop is left free to become a memset or a memcpy.
template <class T, class Construct>
void ConstructElements(ArrayPrefix* array, std::size_t count, const Construct& construct) {
  T* __restrict elements = ElementsOf<T>(array);
  for (std::size_t built = array->size; built < count; ++built) {
    if constexpr (!std::is_trivially_destructible_v<T>) array->size = built;
    construct(elements + built);
  }
  array->size = count;
}

template <class T, class Construct>
ObjectPtr<T[]> BuildArray(std::size_t capacity, std::size_t count, const Construct& construct) {
  using Plain = std::remove_cv_t<T>;
  static_assert(RefuseUnmanageable<Plain>());
  ArrayPrefix* array = AllocateArray(Reflection::Detail::Described<Plain>::kInfo, capacity);
  if (array == nullptr) OutOfMemory();
  Construction construction(array);
  ConstructElements<Plain>(array, count, construct);
  return construction.Finish<T[]>();
}

}  // namespace Detail

// Allocates and constructs a managed T. Never a safe point.
template <class T, class... Args>
[[nodiscard]] inline ObjectPtr<T> MakePtr(Args&&... args) {
  using Plain = std::remove_cv_t<T>;
  static_assert(!std::is_array_v<T>, "Use MakeArray<T>(size) for an array.");
  static_assert(Detail::RefuseUnmanageable<Plain>());
  Detail::ThreadState& thread = Detail::ThisThread();
  void* payload = Detail::Allocate<Plain>(thread);
  Detail::Construction construction(payload, thread);
  ::new (payload) Plain(std::forward<Args>(args)...);
  return construction.Finish<T>();
}

// Allocates `size` value-initialised elements. Never a safe point.
template <class T>
[[nodiscard]] ObjectPtr<T[]> MakeArray(std::size_t size) {
  return Detail::BuildArray<T>(size, size,
                               [](void* place) { ::new (place) std::remove_cv_t<T>(); });
}

}  // namespace Memory
