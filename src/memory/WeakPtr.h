#pragma once

#include "memory/ObjectPtr.h"
#include "memory/RootPtr.h"

namespace Memory {

// Names an object without keeping it alive. Usable anywhere. Its ==, < and hash outlast the target.
template <class T>
class WeakPtr : public BasePtr<T, Detail::CellStorage<Detail::CellKind::kWeak>> {
 public:
  using BasePtr<T, Detail::CellStorage<Detail::CellKind::kWeak>>::BasePtr;

  // The target, or null once it has died or expired.
  [[nodiscard]] ObjectPtr<T> Lock() const {
    Detail::Cell* cell = Detail::PointerAccess::StorageOf(*this).GetCell();
    if (cell == nullptr) return nullptr;
    return Detail::PointerAccess::Make<ObjectPtr<T>>(Detail::LockWeak(cell));
  }
};

template <class T, class Storage>
WeakPtr(const BasePtr<T, Storage>&) -> WeakPtr<T>;

// Nulls every weak pointer to the object, those made later included. Strong pointers still work.
template <class T, class Storage>
void Expire(const BasePtr<T, Storage>& pointer) {
  Detail::ExpireObject(Detail::PointerAccess::Peek(pointer));
}

template <class T>
struct Reflection::Tracing<WeakPtr<T>> : Memory::Detail::CellTracing<WeakPtr<T>> {};

}  // namespace Memory

template <class T>
struct std::hash<Memory::WeakPtr<T>> : Memory::Detail::PointerHash {};
