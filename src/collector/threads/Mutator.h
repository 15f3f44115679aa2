#pragma once

#include <cstddef>
#include <mutex>
#include <shared_mutex>
#include <string_view>

#include "collector/stacks/ParkedStack.h"
#include "collector/threads/PutOffCalls.h"
#include "collector/threads/SharedHeap.h"

namespace Memory::Internal {

// One thread's membership of one heap. A thread's memberships nest, and its inline state is that of
// the innermost.
class Mutator {
 public:
  // Joins the heap, as the calling thread's innermost.
  Mutator(SharedHeap& heap, std::string_view name);
  ~Mutator();
  Mutator(const Mutator&) = delete;
  Mutator& operator=(const Mutator&) = delete;

  // These are for the calling thread, and may give null.
  static Mutator* Innermost() { return innermost; }
  template <class Predicate>
  static Mutator* Find(const Predicate& matches) {
    Mutator* mutator = innermost;
    while (mutator != nullptr && !matches(*mutator)) mutator = mutator->outer_;
    return mutator;
  }
  static Mutator* Of(const PoolManager* pools) {
    return Find([&](const Mutator& mutator) { return &mutator.heap_.pools == pools; });
  }
  // Of the heap that holds an address of the arena.
  static Mutator* Around(Address address) {
    return Of(Arena::ChunkOf(address).owner.load(std::memory_order_relaxed));
  }

  // Whether the calling thread is inside a managed constructor, destructor or move. It first gives
  // up the blocks of constructors that a longjmp has left.
  static bool PutsOffSafePoints();
  static void AbandonCallsAbove(unsigned depth);
  // The block stays until a marking has nulled any pointer that its constructor gave out.
  static void AbandonBlock(void* payload);
  // Stops the program inside a NoSafePointScope.
  static void RequireSafePointsAllowed();

  // For all the calling thread's heaps. False if it had to stay running, or was blocked already.
  // `lowest` is from CallWithRegistersOnStack.
  static bool BlockAll(Address lowest);
  static void UnblockAll();
  static void AnswerStopRequest(Address lowest) {
    if (Detail::thread_state.stop_requested.load(std::memory_order_relaxed) && BlockAll(lowest)) {
      UnblockAll();
    }
  }
  // Brings the calling thread's inline state up to date with its heaps.
  static void Publish();

  bool Block(Address lowest);  // False when memory has run out.
  void Unblock();
  [[nodiscard]] bool IsBlocked() const { return blocked_; }

  // While this thread runs destructors in frames below `frame`, the write barrier hears of every
  // store anywhere else. Zero ends that.
  void SetDestructorFrames(Address frame);
  [[nodiscard]] bool IsDestroying() const { return destructor_frames_ != 0; }

  // A step has nothing to learn if the thread has only gone on filling its regions with objects
  // that own nothing. Few steps in a row are skipped, since time alone can make a cycle due.
  [[nodiscard]] bool MaySkipStep();
  void NoteSlowAllocation() { steps_to_skip_ = 0; }
  void NoteFullStep();

  [[nodiscard]] SharedHeap& GetHeap() const { return heap_; }
  [[nodiscard]] bool IsOutermost() const { return outer_ == nullptr; }
  [[nodiscard]] bool IsStressed() const { return stressed_; }
  PutOffCalls& GetPutOffCalls() { return put_off_calls_; }

  InjectedStack injected;

 private:
  void RetireRegions();
  [[nodiscard]] HeapView View() const;

  [[gnu::tls_model("initial-exec")]] static constinit thread_local Mutator* innermost;

  SharedHeap& heap_;
  Mutator* const outer_;
  PutOffCalls put_off_calls_;
  bool blocked_ = false;
  bool stressed_ = false;
  const Mutator* blocked_with_ = nullptr;  // The innermost, when BlockAll blocked this one.
  Address destructor_frames_ = 0;
  unsigned steps_to_skip_ = 0;
  std::size_t objects_at_last_step_ = 0;
  Handshake::Member member_;
  ParkedStack parked_;
};

// Lets any thread use a heap for a moment: it joins, or stops being blocked, if it must.
class Visit {
 public:
  explicit Visit(SharedHeap& heap);
  ~Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  // A thread that finds a heap through an address holds the first, so that the heap cannot end
  // under it.
  static std::shared_lock<std::shared_mutex> AdmitStranger() { return std::shared_lock(Door()); }
  static std::unique_lock<std::shared_mutex> ExcludeStrangers() { return std::unique_lock(Door()); }

  [[nodiscard]] Mutator& Self() const { return *self_; }

 private:
  static std::shared_mutex& Door();

  Mutator* self_;
  bool joined_ = false;
  bool woke_ = false;
};

}  // namespace Memory::Internal
