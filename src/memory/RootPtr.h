#pragma once

#include "memory/ObjectPtr.h"

namespace Memory {

// Keeps its target alive from anywhere: a global, an unmanaged object, a lambda, a coroutine.
template <class T>
class RootPtr : public BasePtr<T, Detail::CellStorage<Detail::CellKind::kRoot>> {
 public:
  using BasePtr<T, Detail::CellStorage<Detail::CellKind::kRoot>>::BasePtr;
};

// A root whose target does not move, for raw addresses that other code keeps.
template <class T>
class PinnedPtr : public BasePtr<T, Detail::CellStorage<Detail::CellKind::kPin>> {
 public:
  using BasePtr<T, Detail::CellStorage<Detail::CellKind::kPin>>::BasePtr;
};

template <class T, class Storage>
RootPtr(const BasePtr<T, Storage>&) -> RootPtr<T>;
template <class T, class Storage>
PinnedPtr(const BasePtr<T, Storage>&) -> PinnedPtr<T>;

namespace Detail {

// The collector finds a cell through its table, so tracing passes over the pointer itself.
template <class Pointer>
struct CellTracing {
  static constexpr bool kUntraced = true;
  static constexpr bool kMovable = true;
  static void Trace(Pointer& /*pointer*/, Reflection::Tracer& /*tracer*/) {}
};

}  // namespace Detail

template <class T>
struct Reflection::Tracing<RootPtr<T>> : Memory::Detail::CellTracing<RootPtr<T>> {};
template <class T>
struct Reflection::Tracing<PinnedPtr<T>> : Memory::Detail::CellTracing<PinnedPtr<T>> {};

}  // namespace Memory

template <class T>
struct std::hash<Memory::RootPtr<T>> : Memory::Detail::PointerHash {};
template <class T>
struct std::hash<Memory::PinnedPtr<T>> : Memory::Detail::PointerHash {};
