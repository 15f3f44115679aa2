#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <utility>

#include "memory/Memory.h"

#define BENCH_MANAGED(Type)
#define BENCH_FIELDS(Type, ...)      \
  MEMORY_REFLECT(Type, __VA_ARGS__); \
  MEMORY_MOVABLE(Type)
#define BENCH_DATA(...) BENCH_FIELDS(__VA_ARGS__)
#define BENCH_BASE(...) BENCH_FIELDS(__VA_ARGS__)
#define BENCH_DERIVED(Type, Base, ...) MEMORY_REFLECT_DERIVED(Type, (Base), __VA_ARGS__)

namespace Bench {

inline constexpr bool kTraces = true;
inline constexpr bool kSharesHeap = true;

template <class T>
using Ptr = Memory::ObjectPtr<T>;
template <class T>
using Local = Memory::ObjectPtr<T>;
template <class T>
using Root = Memory::RootPtr<T>;
template <class Element>
using Array = Memory::RootPtr<Element[]>;
template <class T>
using Allocator = std::allocator<T>;

template <class T, class... Args>
Local<T> Make(Args&&... args) {
  return Memory::MakePtr<T>(std::forward<Args>(args)...);
}

template <class Element>
Array<Element> MakeArray(std::size_t size) {
  return Memory::MakeArray<Element>(size);
}

inline void StartHeap() {}
inline void SafePoint() { Memory::Step(); }
inline void EndFrame() { Memory::Step(std::chrono::milliseconds(1)); }
inline void Collect() { Memory::Collect(); }
inline void ReleaseMemory() { Memory::Collect(); }

inline void AllowThreads() {}
using JoinedThread = Memory::ThreadScope;
using WaitingThread = Memory::BlockingScope;

template <class... Types>
double MovableShare() {
  std::size_t all = 0;
  std::size_t movable = 0;
  for (const Memory::TypeStats& entry : Memory::GetCollector().GetTypeStats()) {
    if (((entry.type != &Memory::Reflection::GetTypeInfo<Types>()) && ...)) continue;
    all += entry.objects;
    if (entry.move_rule.Moves()) movable += entry.objects - entry.large_objects;
  }
  return static_cast<double>(movable) / static_cast<double>(all);
}

}  // namespace Bench
