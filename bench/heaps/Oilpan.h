#pragma once

#include <cppgc/allocation.h>
#include <cppgc/default-platform.h>
#include <cppgc/garbage-collected.h>
#include <cppgc/heap.h>
#include <cppgc/member.h>
#include <cppgc/persistent.h>
#include <cppgc/visitor.h>
#include <v8-initialization.h>

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#define BENCH_MANAGED(Type) : cppgc::GarbageCollected<Type>
#define BENCH_DATA(...) BENCH_FIELDS(__VA_ARGS__)
#define BENCH_FIELDS(Type, ...) \
  void Trace(cppgc::Visitor* visitor) const { TraceEach(visitor, __VA_ARGS__); }
#define BENCH_BASE(...) virtual BENCH_FIELDS(__VA_ARGS__)
#define BENCH_DERIVED(Type, Base, ...)                     \
  void Trace(cppgc::Visitor* visitor) const override {     \
    if (DeferTracing(visitor, *this, __VA_ARGS__)) return; \
    Base::Trace(visitor);                                  \
    TraceEach(visitor, __VA_ARGS__);                       \
  }

namespace Bench {

inline constexpr bool kTraces = true;
inline constexpr bool kSharesHeap = false;

template <class T>
using Ptr = cppgc::Member<T>;
template <class T>
using Local = T*;
template <class T>
using Root = cppgc::Persistent<T>;
template <class T>
using Allocator = std::allocator<T>;

template <class Field>
constexpr bool kIsContainer = false;
template <class T>
constexpr bool kIsContainer<std::vector<Ptr<T>>> = true;
template <class Key, class T>
constexpr bool kIsContainer<std::map<Key, Ptr<T>>> = true;

template <class Field>
void TraceField(cppgc::Visitor* /*visitor*/, const Field& /*holds_no_pointer*/) {}
template <class T>
void TraceField(cppgc::Visitor* visitor, const Ptr<T>& pointer) {
  visitor->Trace(pointer);
}
template <class T, std::size_t kSize>
void TraceField(cppgc::Visitor* visitor, const std::array<Ptr<T>, kSize>& pointers) {
  for (const Ptr<T>& pointer : pointers) visitor->Trace(pointer);
}
template <class T>
void TraceField(cppgc::Visitor* visitor, const std::vector<Ptr<T>>& pointers) {
  for (const Ptr<T>& pointer : pointers) visitor->Trace(pointer);
}
template <class Key, class T>
void TraceField(cppgc::Visitor* visitor, const std::map<Key, Ptr<T>>& pointers) {
  for (const auto& entry : pointers) visitor->Trace(entry.second);
}

template <class... Fields>
void TraceEach(cppgc::Visitor* visitor, const Fields&... fields) {
  (TraceField(visitor, fields), ...);
}

// A marking thread must not read a standard container that the program may be changing.
template <class T, class... Fields>
bool DeferTracing(cppgc::Visitor* visitor, const T& object, const Fields&... /*fields*/) {
  return (kIsContainer<Fields> || ...) && visitor->DeferTraceToMutatorThreadIfConcurrent(
                                              &object, cppgc::TraceTrait<T>::Trace, sizeof(T));
}

// Never destroyed, like the other heaps.
inline v8::Platform* v8_platform = nullptr;
inline cppgc::Heap* heap = nullptr;
inline cppgc::AllocationHandle* allocation = nullptr;

inline void StartHeap() {
  const auto platform = std::make_shared<cppgc::DefaultPlatform>();
  v8_platform = platform->GetV8Platform();
  v8::V8::InitializePlatform(v8_platform);
  cppgc::InitializeProcess(platform->GetPageAllocator());
  heap = cppgc::Heap::Create(platform).release();
  allocation = &heap->GetAllocationHandle();
}

template <class T, class... Args>
T* Make(Args&&... args) {
  return cppgc::MakeGarbageCollected<T>(*allocation, std::forward<Args>(args)...);
}

template <class Element>
class Array {
 public:
  explicit Array(std::size_t size)
      : block_(Make<Block>(cppgc::AdditionalBytes(size * sizeof(Element)), size)) {}

  Element& operator[](std::size_t index) { return block_->Elements()[index]; }

 private:
  struct Block : cppgc::GarbageCollected<Block> {
    explicit Block(std::size_t size) : size(size) {
      std::uninitialized_value_construct_n(Elements(), size);
    }
    Element* Elements() const { return reinterpret_cast<Element*>(const_cast<Block*>(this + 1)); }
    void Trace([[maybe_unused]] cppgc::Visitor* visitor) const {
      if constexpr (!std::is_arithmetic_v<Element>) visitor->TraceMultiple(Elements(), size);
    }

    std::size_t size;
  };

  Root<Block> block_;
};

template <class Element>
Array<Element> MakeArray(std::size_t size) {
  return Array<Element>(size);
}

// One of the tasks by which it marks and sweeps on this thread, if any is waiting.
inline void SafePoint() { v8::platform::PumpMessageLoop(v8_platform, nullptr); }
inline void EndFrame() { SafePoint(); }
inline void Collect() { heap->ForceGarbageCollectionSlow("bench", "asked for"); }
inline void ReleaseMemory() { Collect(); }

inline void AllowThreads() {}
struct JoinedThread {};
struct WaitingThread {};

template <class... Types>
double MovableShare() {
  return 0;
}

}  // namespace Bench
