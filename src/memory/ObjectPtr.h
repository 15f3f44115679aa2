#pragma once

#include <cstddef>
#include <string_view>  // Declares std::hash.

#include "memory/BasePtr.h"
#include "reflection/Tracer.h"

namespace Memory {

// The ordinary pointer: a reflected member of a managed object, or a local.
template <class T>
class ObjectPtr : public BasePtr<T, Detail::InlineStorage> {
 public:
  using BasePtr<T, Detail::InlineStorage>::BasePtr;
};

template <class T, class Storage>
ObjectPtr(const BasePtr<T, Storage>&) -> ObjectPtr<T>;

namespace Detail {

template <class T>
inline constexpr bool kIsObjectPtr = false;
template <class T>
inline constexpr bool kIsObjectPtr<ObjectPtr<T>> = true;

struct PointerHash {
  template <class T, class Storage>
  std::size_t operator()(const BasePtr<T, Storage>& pointer) const noexcept {
    // Serials are consecutive; spread them for tables that use only some of the bits.
    const std::uint64_t mixed = IdentityOf(PointerAccess::Peek(pointer)) * 0x9E3779B97F4A7C15;
    return mixed ^ (mixed >> 32);
  }
};

}  // namespace Detail

template <class T>
struct Reflection::Tracing<ObjectPtr<T>> {
  static constexpr bool kManagedPointer = true;
  static void Trace(ObjectPtr<T>& pointer, Tracer& tracer) {
    tracer.Visit(Memory::Detail::PointerAccess::StorageOf(pointer).slot);
  }
};

}  // namespace Memory

template <class T>
struct std::hash<Memory::ObjectPtr<T>> : Memory::Detail::PointerHash {};
