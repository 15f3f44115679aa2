#pragma once

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_allocator.h>

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#define BENCH_MANAGED(Type)
#define BENCH_DATA(...) static constexpr bool kPointerFree = true
#define BENCH_FIELDS(...) static_assert(true)
#define BENCH_BASE(...) static_assert(true)
#define BENCH_DERIVED(...) static_assert(true)

namespace Bench {

inline constexpr bool kTraces = true;
inline constexpr bool kSharesHeap = true;

template <class T>
using Ptr = T*;
template <class T>
using Local = T*;
template <class T>
using Root = T*;
template <class Element>
using Array = Element*;
// Strings and containers are collected too, so their owners need no finalizer.
template <class T>
using Allocator = gc_allocator<T>;

template <class T, class... Args>
T* Make(Args&&... args) {
  constexpr bool kPointerFree = requires { T::kPointerFree; };
  void* block = kPointerFree ? GC_MALLOC_ATOMIC(sizeof(T)) : GC_MALLOC(sizeof(T));
  T* object = ::new (block) T(std::forward<Args>(args)...);
  // Only these destructors do more than free memory.
  if constexpr (std::has_virtual_destructor_v<T>) {
    GC_REGISTER_FINALIZER_NO_ORDER(
        block, [](void* dead, void*) { static_cast<T*>(dead)->~T(); }, nullptr, nullptr, nullptr);
  }
  return object;
}

template <class Element>
Element* MakeArray(std::size_t size) {
  Element* elements = Allocator<Element>().allocate(size);
  // Memory that may hold pointers comes cleared.
  if constexpr (std::is_arithmetic_v<Element>) std::uninitialized_value_construct_n(elements, size);
  return elements;
}

inline void StartHeap() { GC_INIT(); }
inline void SafePoint() {}
inline void EndFrame() {}
inline void Collect() { GC_gcollect(); }
inline void ReleaseMemory() { GC_gcollect_and_unmap(); }

// This also starts its parallel markers.
inline void AllowThreads() { GC_allow_register_threads(); }

struct JoinedThread {
  JoinedThread() {
    GC_stack_base base = {};
    GC_get_stack_base(&base);
    GC_register_my_thread(&base);
  }
  JoinedThread(const JoinedThread&) = delete;
  JoinedThread& operator=(const JoinedThread&) = delete;
  ~JoinedThread() { GC_unregister_my_thread(); }
};
struct WaitingThread {};

template <class... Types>
double MovableShare() {
  return 0;
}

}  // namespace Bench
