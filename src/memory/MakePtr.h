#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "memory/ObjectPtr.h"
#include "memory/PutOff.h"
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

template <class T, BlockKind kKind>
[[gnu::always_inline]] inline void* Allocate(ThreadState& thread) {
  static_assert(RefuseUnmanageable<T>());
  constexpr std::size_t kBlockSize = kHeaderSize + RoundUp(sizeof(T), kGranule);
  constexpr bool kIsHolder = Reflection::Detail::kIsHolder<T>;
  if constexpr (alignof(T) <= kGranule && kBlockSize <= kLargestNearBlock) {
    const AllocationKey key =
        Reflection::Detail::Described<T>::cache.keys[static_cast<int>(kKind)].load(
            std::memory_order_acquire);
    Region& region = thread.regions[key >> kSpaceShift];
    const std::uintptr_t block = region.cursor;
    if (block + kBlockSize <= region.limit &&
        (kBlockSize <= kAlwaysSmallBlock || kBlockSize <= thread.largest_small_block) &&
        (!kIsHolder || (thread.access_mask & kUnloggedBit) == 0)) [[likely]] {
      region.cursor = block + kBlockSize;
      ++region.objects;
#if MEMORY_ASAN
      __asan_unpoison_memory_region(reinterpret_cast<void*>(block), kBlockSize);
#endif
      EraseResidue(block, kBlockSize);
      *reinterpret_cast<Word*>(block) =
          static_cast<std::uint16_t>(key) | thread.birth_bits | (kIsHolder ? kUnloggedBit : 0);
      if (block + kHeaderSize == 0) __builtin_unreachable();
      return reinterpret_cast<void*>(block + kHeaderSize);
    }
  }
  void* payload = AllocateObject(Reflection::Detail::Described<T>::kInfo, kKind);
  if (payload == nullptr) OutOfMemory();
  return payload;
}

// Whether constructing a T runs no code that could reach a safe point.
template <class T, class... Args>
consteval bool IsBuiltQuietly() {
  if constexpr (std::is_trivially_constructible_v<T, Args...>) {
    return true;
  } else if constexpr (sizeof...(Args) == 0 && sizeof(T) <= kLargestNearBlock &&
                       std::is_trivially_destructible_v<T>) {
    return requires { typename std::bool_constant<(void(T()), true)>; };
  } else {
    return false;
  }
}

// WithoutSafePoints, with the allocation in the same frame.
template <class T, BlockKind kKind, class Construct>
[[gnu::noinline]] Slot BuildWithoutSafePoints(Construct construct) {
  ThreadState& thread = ThisThread();
  void* payload = Allocate<T, kKind>(thread);
  PutOffScope scope(thread, {__builtin_dwarf_cfa(), __builtin_return_address(0), payload});
  construct(payload);
  scope.FinishBuilding();
  return SlotOfNew(thread, payload);
}

// Allocates a T and calls `construct(place)`.
template <class T, BlockKind kKind, bool kQuiet, class Construct>
[[gnu::always_inline]] inline Slot BuildObject(Construct construct) {
  if constexpr (kQuiet) {
    ThreadState& thread = ThisThread();
    void* payload = Allocate<T, kKind>(thread);
    construct(payload);
    return SlotOfNew(thread, payload);
  } else {
    return BuildWithoutSafePoints<T, kKind>(construct);
  }
}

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

// Fills an array that has just been allocated, or reports that it could not be.
template <class T, class Construct>
Slot BuildArray(Slot array, std::size_t count, const Construct& construct) {
  using Plain = std::remove_cv_t<T>;
  static_assert(RefuseUnmanageable<Plain>());
  if (array.bits == 0) OutOfMemory();
  WithoutSafePoints(AddressIn<void>(array.bits), [&](void* prefix) {
    ConstructElements<Plain>(static_cast<ArrayPrefix*>(prefix), count, construct);
  });
  return array;
}

}  // namespace Detail

// Allocates and constructs a managed T. Never a safe point.
template <class T, class... Args>
[[nodiscard]] inline ObjectPtr<T> MakePtr(Args&&... args) {
  using Plain = std::remove_cv_t<T>;
  static_assert(!std::is_array_v<T>, "Use MakeArray<T>(size) for an array.");
  return Detail::PointerAccess::Make<ObjectPtr<T>>(
      Detail::BuildObject<Plain, Detail::BlockKind::kObject,
                          Detail::IsBuiltQuietly<Plain, Args...>()>(
          [&](void* place) { ::new (place) Plain(std::forward<Args>(args)...); }));
}

// Allocates `size` value-initialised elements. Never a safe point.
template <class T>
[[nodiscard]] ObjectPtr<T[]> MakeArray(std::size_t size) {
  using Plain = std::remove_cv_t<T>;
  return Detail::PointerAccess::Make<ObjectPtr<T[]>>(Detail::BuildArray<T>(
      Detail::AllocateArray(Reflection::Detail::Described<Plain>::kInfo, size), size,
      [](void* place) { ::new (place) Plain(); }));
}

}  // namespace Memory
