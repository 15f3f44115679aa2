#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <shared_mutex>
#include <string_view>

#include "collector/threads/Handshake.h"
#include "collector/threads/ParkedStack.h"
#include "heap/PoolManager.h"

namespace Memory::Internal {

class Collector;

// One thread's membership of one heap. A thread's memberships nest, and its inline state is that of
// the innermost.
class Mutator {
 public:
  // Joins the heap, as the calling thread's innermost.
  Mutator(Collector& collector, std::string_view name);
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
    return Find([&](const Mutator& mutator) { return &mutator.pools_ == pools; });
  }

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

  // Adds an object to the open log, by batches.
  void NoteOpened(Accessor& object) {
    opened_[opened_count_++] = &object;
    if (opened_count_ == opened_.size()) [[unlikely]]
      HandInOpened();
  }
  void HandInOpened();

  // A step has nothing to learn if the thread has only gone on filling its regions with objects
  // that own nothing. Few steps in a row are skipped, since time alone can make a cycle due.
  [[nodiscard]] bool MaySkipStep();
  void NoteSlowAllocation() { steps_to_skip_ = 0; }
  void NoteFullStep();

  [[nodiscard]] Collector& GetCollector() const { return collector_; }
  [[nodiscard]] PoolManager& Pools() const { return pools_; }

  InjectedStack injected;

 private:
  void HandIn();

  [[gnu::tls_model("initial-exec")]] static constinit thread_local Mutator* innermost;

  Collector& collector_;
  PoolManager& pools_;
  Mutator* const outer_;
  unsigned outer_safe_points_off_ = 0;
  bool blocked_ = false;
  const Mutator* blocked_with_ = nullptr;  // The innermost, when BlockAll blocked this one.
  unsigned steps_to_skip_ = 0;
  std::size_t objects_at_last_step_ = 0;
  Handshake::Member member_;
  ParkedStack parked_;
  std::size_t opened_count_ = 0;
  std::array<Accessor*, 64> opened_;
};

// Lets any thread use a heap for a moment: it joins, or stops being blocked, if it must.
class Visit {
 public:
  explicit Visit(Collector& collector);
  ~Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  // A thread that finds a heap through a cell holds the first, so that the heap cannot end under
  // it.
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
