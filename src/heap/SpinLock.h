#pragma once

#include <atomic>

#include "heap/Platform.h"

namespace Memory::Internal {

// For short sections that run no user code. A thread that takes it over and over, as a sweep does,
// stands back while another waits.
class SpinLock {
 public:
  // NOLINTBEGIN(readability-identifier-naming): std::lock_guard calls these.
  void lock() {
    if (waiting_.load(std::memory_order_relaxed) != 0 || !TryLock()) [[unlikely]]
      Wait();
  }
  void unlock() { held_.store(false, std::memory_order_release); }
  // NOLINTEND(readability-identifier-naming)

 private:
  bool TryLock() { return !held_.exchange(true, std::memory_order_acquire); }

  [[gnu::noinline]] void Wait() {
    waiting_.fetch_add(1, std::memory_order_relaxed);
    unsigned tries = 0;
    do {
      BackOff(tries++);
    } while (held_.load(std::memory_order_relaxed) || !TryLock());
    waiting_.fetch_sub(1, std::memory_order_relaxed);
  }

  std::atomic<bool> held_ = false;
  std::atomic<unsigned> waiting_ = 0;
};

}  // namespace Memory::Internal
