#pragma once

#include <cstddef>
#include <string_view>

#include "memory/ICollector.h"
#include "memory/Runtime.h"

namespace Memory {
namespace Internal {
class Mutator;
class ParkedStack;
}  // namespace Internal

// Joins this thread to a heap until the scope ends. On a thread that has joined already it only
// suspends any BlockingScope, so a callback can always begin with one.
class ThreadScope {
 public:
  // The heap that this thread has, or else the default one. `name` is for messages.
  explicit ThreadScope(std::string_view name = {});
  // The heap of a ScopedHeap, whose own thread got `collector` from GetCollector().
  explicit ThreadScope(ICollector& collector, std::string_view name = {});
  ~ThreadScope();
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;

 private:
  Internal::Mutator* joined_ = nullptr;
  bool woke_ = false;
};

// A safe point that lasts as long as the scope: put one around a call that may block. Inside it the
// thread holds nobody up, and must not use a managed pointer. Its locals stay safe.
class BlockingScope {
 public:
  BlockingScope();
  ~BlockingScope();
  BlockingScope(const BlockingScope&) = delete;
  BlockingScope& operator=(const BlockingScope&) = delete;

 private:
  bool blocked_ = false;
};

// Waits here if another thread is stopping the world. It runs no destructor, and collects only
// under a stress mode.
inline void Safepoint() {
  const Detail::ThreadState& thread = Detail::ThisThread();
  if (thread.stop_requested.load(std::memory_order_relaxed) || thread.watches_safe_points)
      [[unlikely]]
    Detail::ReachSafePoint();
}

// Asserts that this thread reaches no safe point until the scope ends, so that any ObjectPtr may be
// kept anywhere meanwhile. One that it does reach stops the program, in both builds.
class NoSafePointScope {
 public:
  NoSafePointScope() : thread_(Detail::ThisThread()) {
    ++thread_.safe_points_forbidden;
    thread_.watches_safe_points = true;
  }
  ~NoSafePointScope() { --thread_.safe_points_forbidden; }
  NoSafePointScope(const NoSafePointScope&) = delete;
  NoSafePointScope& operator=(const NoSafePointScope&) = delete;

 private:
  Detail::ThreadState& thread_;
};

// Says that a fiber runs on this memory. It must outlive the fiber, which may be dropped while
// parked.
class FiberStack {
 public:
  FiberStack(const void* lowest, std::size_t size);
  ~FiberStack();
  FiberStack(const FiberStack&) = delete;
  FiberStack& operator=(const FiberStack&) = delete;

 private:
  const void* lowest_;
};

// Put one around each call that switches to another fiber, from a fiber or from a thread's own
// stack. The caller's locals are safe while it is parked, and it may wake on any joined thread.
class FiberSwitch {
 public:
  FiberSwitch() {
    if (!Park()) Detail::OutOfMemory();
  }
  ~FiberSwitch();
  FiberSwitch(const FiberSwitch&) = delete;
  FiberSwitch& operator=(const FiberSwitch&) = delete;

 private:
  bool Park();

  Internal::ParkedStack* parked_ = nullptr;
};

}  // namespace Memory
