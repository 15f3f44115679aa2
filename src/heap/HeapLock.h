#pragma once

#include <atomic>

#include "heap/Assert.h"
#include "heap/SpinLock.h"
#include "memory/ThisThread.h"

namespace Memory::Internal {

// Guards one heap: its pools, cells, marking and pacing. The thread that has stopped the world has
// the same rights as one that holds the lock.
class MEMORY_THREAD_SAFETY(capability("lock")) HeapLock {
 public:
  void Acquire() MEMORY_THREAD_SAFETY(acquire_capability()) {
    MEMORY_ASSERT(!IsCaller(holder_), "the heap's lock was taken twice");
    lock_.lock();
    if constexpr (kChecked) holder_.store(&Detail::thread_state, std::memory_order_relaxed);
  }
  void Release() MEMORY_THREAD_SAFETY(release_capability()) {
    if constexpr (kChecked) holder_.store(nullptr, std::memory_order_relaxed);
    lock_.unlock();
  }

  void NoteWorldStopped(bool by_caller) {
    stopper_.store(by_caller ? &Detail::thread_state : nullptr, std::memory_order_relaxed);
  }

  void AssertExclusive() const MEMORY_THREAD_SAFETY(assert_capability()) {
    MEMORY_ASSERT(IsCaller(holder_) || IsCaller(stopper_),
                  "the heap's lock is not held, and the world is not stopped");
  }
  void AssertWorldStopped() const MEMORY_THREAD_SAFETY(assert_capability()) {
    MEMORY_ASSERT(IsCaller(stopper_), "the world is not stopped");
  }
  // Before running the program's own code, or waiting for another thread.
  void AssertNotHeld() const { MEMORY_ASSERT(!IsCaller(holder_), "the heap's lock is held"); }

 private:
  using Thread = std::atomic<const Detail::ThreadState*>;

  static bool IsCaller(const Thread& thread) {
    return thread.load(std::memory_order_relaxed) == &Detail::thread_state;
  }

  SpinLock lock_;
  Thread holder_ = nullptr;  // Known in the checked build only.
  Thread stopper_ = nullptr;
};

class MEMORY_THREAD_SAFETY(scoped_lockable) HeapGuard {
 public:
  explicit HeapGuard(HeapLock& lock) MEMORY_THREAD_SAFETY(acquire_capability(lock)) : lock_(lock) {
    lock_.Acquire();
  }
  ~HeapGuard() MEMORY_THREAD_SAFETY(release_capability()) { lock_.Release(); }
  HeapGuard(const HeapGuard&) = delete;
  HeapGuard& operator=(const HeapGuard&) = delete;

 private:
  HeapLock& lock_;
};

}  // namespace Memory::Internal
