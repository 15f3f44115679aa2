#pragma once

#include <gc/gc.h>

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "memory/Memory.h"

// The heaps that the workloads run on, each with its default settings.
namespace Bench {

struct Ours {
  template <class T>
  using Ptr = Memory::ObjectPtr<T>;
  template <class T>
  using Root = Memory::RootPtr<T>;

  template <class T, class... Args>
  static Ptr<T> Make(Args&&... args) {
    return Memory::MakePtr<T>(std::forward<Args>(args)...);
  }
  template <class T>
  static Root<Ptr<T>[]> MakeTable(std::size_t size) {
    return Memory::MakeArray<Ptr<T>>(size);
  }
  static void Start() {}
  static void SafePoint() { Memory::Step(); }
  static void Collect() { Memory::Collect(); }
};

struct Boehm {
  template <class T>
  using Ptr = T*;
  template <class T>
  using Root = T*;

  template <class T, class... Args>
  static T* Make(Args&&... args) {
    return ::new (GC_MALLOC(sizeof(T))) T(std::forward<Args>(args)...);
  }
  template <class T>
  static T** MakeTable(std::size_t size) {
    return static_cast<T**>(GC_MALLOC(size * sizeof(T*)));
  }
  static void Start() { GC_INIT(); }
  static void SafePoint() {}
  static void Collect() { GC_gcollect(); }
};

struct SharedPtr {
  template <class T>
  using Ptr = std::shared_ptr<T>;
  template <class T>
  using Root = std::shared_ptr<T>;

  template <class T, class... Args>
  static Ptr<T> Make(Args&&... args) {
    return std::make_shared<T>(std::forward<Args>(args)...);
  }
  static void Start() {}
  static void SafePoint() {}
};

}  // namespace Bench
