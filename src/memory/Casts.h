#pragma once

#include <type_traits>

#include "memory/ObjectPtr.h"
#include "reflection/GetTypeInfo.h"

namespace Memory {

// A checked down- or cross-cast, by reflection. Null unless the object has exactly one `To`.
template <class To, class From, class Storage>
  requires(Storage::kStrong)
ObjectPtr<To> Cast(const BasePtr<From, Storage>& pointer) {
  static_assert(std::is_const_v<To> || !std::is_const_v<From>,
                "Cast cannot remove const. Use ConstCast.");
  if constexpr (std::is_convertible_v<From*, To*>) {
    return pointer;
  } else {
    return Detail::PointerAccess::Make<ObjectPtr<To>>(
        Detail::CastPointer(Detail::PointerAccess::Load(pointer), Reflection::GetTypeInfo<To>()));
  }
}

// The unchecked cast, with the rules of static_cast.
template <class To, class From, class Storage>
  requires(Storage::kStrong && requires(From* from) { static_cast<To*>(from); })
ObjectPtr<To> StaticCast(const BasePtr<From, Storage>& pointer) {
  return Detail::PointerAccess::Make<ObjectPtr<To>>(
      Detail::ConvertSlot<std::remove_cv_t<To>, std::remove_cv_t<From>>(
          Detail::PointerAccess::Load(pointer)));
}

// The same object, with const added or taken away.
template <class To, class From, class Storage>
  requires(Storage::kStrong && requires(From* from) { const_cast<To*>(from); })
ObjectPtr<To> ConstCast(const BasePtr<From, Storage>& pointer) {
  return Detail::PointerAccess::Make<ObjectPtr<To>>(Detail::PointerAccess::Load(pointer));
}

// A pointer to `self` that keeps the managed object around it alive. Null if that object is
// dying, or if `self` is not in the managed heap.
template <class T>
ObjectPtr<T> PtrFromThis(T* self) {
  return Detail::PointerAccess::Make<ObjectPtr<T>>(Detail::PointerTo(self));
}

// Holds the target at every safe point up to this line, for a borrow that reflection cannot see.
template <class T, class Storage>
  requires(Storage::kStrong)
void KeepAlive(const BasePtr<T, Storage>& pointer) {
  asm volatile("" : : "r"(Detail::PointerAccess::StorageOf(pointer).Peek()) : "memory");
}

inline void KeepAlive(const void* address) { asm volatile("" : : "r"(address) : "memory"); }

}  // namespace Memory
