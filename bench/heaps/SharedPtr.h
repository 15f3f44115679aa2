#pragma once

#ifdef BENCH_MIMALLOC
#include <mimalloc.h>
#else
#include <malloc.h>
#endif

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#define BENCH_MANAGED(Type)
#define BENCH_DATA(...) static_assert(true)
#define BENCH_FIELDS(...) static_assert(true)
#define BENCH_BASE(...) static_assert(true)
#define BENCH_DERIVED(...) static_assert(true)

namespace Bench {

inline constexpr bool kTraces = false;
inline constexpr bool kSharesHeap = true;

template <class T>
using Ptr = std::shared_ptr<T>;
template <class T>
using Local = std::shared_ptr<T>;
template <class T>
using Root = std::shared_ptr<T>;
template <class Element>
using Array = std::vector<Element>;
template <class T>
using Allocator = std::allocator<T>;

template <class T, class... Args>
Local<T> Make(Args&&... args) {
  return std::make_shared<T>(std::forward<Args>(args)...);
}

template <class Element>
Array<Element> MakeArray(std::size_t size) {
  return Array<Element>(size);
}

inline void SafePoint() {}
inline void EndFrame() {}
inline void Collect() {}

#ifdef BENCH_MIMALLOC
inline void StartHeap() {
  if (!mi_is_in_heap_region(Make<int>().get())) throw std::logic_error("mimalloc is not in use");
}
inline void ReleaseMemory() { mi_collect(true); }
#else
inline void StartHeap() {}
inline void ReleaseMemory() { malloc_trim(0); }
#endif

inline void AllowThreads() {}
struct JoinedThread {};
struct WaitingThread {};

template <class... Types>
double MovableShare() {
  return 0;
}

}  // namespace Bench
