#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "memory/Inspector.h"
#include "memory/Memory.h"

// What the library's unit tests share.
namespace Memory::Testing {

struct Leaf {
  int value = 0;
  MEMORY_REFLECT(Leaf, value);
  MEMORY_MOVABLE(Leaf);
};

struct Link {
  int value = 0;
  ObjectPtr<Link> next = nullptr;
  MEMORY_REFLECT(Link, value, next);
  MEMORY_MOVABLE(Link);
};

// Lets a type that cannot declare it move, as a member.
template <class T>
struct Movable {
  T value;
  MEMORY_REFLECT(Movable, value);
  MEMORY_MOVABLE(Movable);
};

// Runs `last_words` in its destructor.
struct Mortal {
  explicit Mortal(std::function<void(Mortal&)> last_words) : last_words(std::move(last_words)) {}
  ~Mortal() { last_words(*this); }

  std::function<void(Mortal&)> last_words;
  ObjectPtr<Mortal> other;
  ObjectPtr<Leaf> leaf;
  MEMORY_REFLECT(Mortal, last_words, other, leaf);
};

inline ObjectPtr<Mortal> MakeCounted(int& deaths) {
  return MakePtr<Mortal>([&deaths](Mortal& /*self*/) { ++deaths; });
}

template <class Pointer>
std::uintptr_t PlaceOf(const Pointer& pointer) {
  return reinterpret_cast<std::uintptr_t>(Inspector::Peek(pointer));
}

inline Stats GetStats() { return GetCollector().GetStats(); }
inline std::size_t LiveObjects() { return GetStats().live_objects; }
inline void CollectExactly() { Collect({.scan_stack = false, .move_all = true}); }

inline void ExpectSoundHeap() {
  const VerifyResult result = GetCollector().Verify();
  EXPECT_TRUE(result.ok) << result.message;
}

// A fresh heap with an empty stack, so that only roots hold objects and every count is exact.
class TestHeap {
 public:
  explicit TestHeap(const Options& options = {}, const Tuning& tuning = {})
      : heap(options, tuning) {
    inspector.SetStack({});
  }

  // Starts a cycle that moves everything, unless one is under way.
  void StepUntil(Phase phase) {
    inspector.StartCycle(MovePolicy::kAll);
    while (inspector.GetPhase() != phase && inspector.GetPhase() != Phase::kIdle) {
      inspector.StepWork(16);
    }
    ExpectSoundHeap();
  }
  void StepWholeCycle() { StepUntil(Phase::kIdle); }
  void YoungCycle() {
    inspector.StartYoungCycle();
    EXPECT_TRUE(inspector.IsYoungCycle());
    StepWholeCycle();
  }

  // Moves everything in each of the two ways. `check` sees force-updated pointers, then stale
  // ones, then a heap in mid-marking, then one whose first stubs are gone.
  void Churn(const std::function<void()>& check) {
    CollectExactly();
    ExpectSoundHeap();
    check();
    StepWholeCycle();
    check();
    StepUntil(Phase::kMark);
    check();
    StepWholeCycle();
    StepWholeCycle();
    check();
    CollectExactly();
  }

  ScopedHeap heap;
  Inspector inspector{heap};
};

class HeapTest : public testing::Test, public TestHeap {
 protected:
  void TearDown() override { ExpectSoundHeap(); }
};

}  // namespace Memory::Testing
