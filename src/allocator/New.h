#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include "allocator/BaseAllocator.h"
#include "allocator/DebugAllocator.h"
#include "memory/Build.h"

// xxalloc(size[, alignment]) and xxrelease(block[, size]): raw bytes from this build's allocator.
#define xxalloc(...) ::Memory::DefaultAllocator::Alloc(__VA_ARGS__)
#define xxrelease(...) ::Memory::DefaultAllocator::Release(__VA_ARGS__)

namespace Memory {

using DefaultAllocator = std::conditional_t<MEMORY_CHECKED != 0, DebugAllocator, BaseAllocator>;

namespace AllocatorDetail {

// Text that holds the name of T, without RTTI.
template <typename T>
constexpr const char* TypeLabel() {
  return __PRETTY_FUNCTION__;
}

// Releases a block on the way out, by return or exception. Unlike `try`, it compiles everywhere.
struct ReleaseOnExit {
  ~ReleaseOnExit() {
    if (block != nullptr) xxrelease(block);
  }
  void* block;
};

inline void* Untyped(const volatile void* address) { return const_cast<void*>(address); }

}  // namespace AllocatorDetail

template <typename T, typename... Args>
[[nodiscard]] T* xnew(Args&&... args) {
  static_assert(!std::is_array_v<T>,
                "xnew makes one object. For an array, use std::vector with Memory::StlAllocator.");
  AllocatorDetail::ReleaseOnExit storage{
      xxalloc(sizeof(T), alignof(T), MEMORY_CHECKED ? AllocatorDetail::TypeLabel<T>() : nullptr)};
  // The cast is std::forward, without <utility>.
  T* object = ::new (storage.block) T(static_cast<Args&&>(args)...);
  storage.block = nullptr;
  return object;
}

// `object` is null, or came from xnew; it may point to any base that has a virtual destructor.
template <typename T>
void xdelete(T* object) {
  static_assert(
      requires { sizeof(T); },
      "xdelete needs a complete type. Include its definition, or use xxrelease for raw bytes.");
  static_assert(!std::is_polymorphic_v<T> || std::has_virtual_destructor_v<T> || std::is_final_v<T>,
                "xdelete cannot tell which destructor to run. Give this polymorphic class a "
                "virtual destructor, or make it final.");
  if (object == nullptr) return;
  void* block = AllocatorDetail::Untyped(object);
  if constexpr (MEMORY_CHECKED != 0) {
    // First, because the cast and the destructor would both read a released object.
    DebugAllocator::CheckObject(block, std::has_virtual_destructor_v<T> ? kUnknownSize : sizeof(T));
  }
  if constexpr (std::has_virtual_destructor_v<T>) {
    block = AllocatorDetail::Untyped(dynamic_cast<const volatile void*>(object));  // Needs no RTTI.
  }
  const AllocatorDetail::ReleaseOnExit storage{block};
  object->~T();
}

inline void xdelete(std::nullptr_t) {}

// For std::unique_ptr<T, Memory::XDeleter>.
struct XDeleter {
  template <typename T>
  void operator()(T* object) const {
    xdelete(object);
  }
};

}  // namespace Memory
