#pragma once

#include <cstdint>
#include <utility>

#include "memory/Memory.h"

// A timer wheel. It is managed, so the collector traces what its callbacks are bound to.
class Timers {
 public:
  using Callback = Memory::Function<void()>;
  static constexpr int kMaxDelay = 1000;

  std::int64_t Now() const { return now_; }

  // `ticks` is from 1 to kMaxDelay.
  void After(int ticks, const Callback& callback) {
    slots_[(now_ + ticks) % kSlots].push_back(callback);
  }

  void Advance() {
    const Slot due = std::exchange(slots_[++now_ % kSlots], {});
    for (const Callback& callback : due) callback();
  }

 private:
  using Slot = Memory::Vector<Callback>;
  static constexpr int kSlots = kMaxDelay + 1;

  std::int64_t now_ = 0;
  Memory::ObjectPtr<Slot[]> slots_ = Memory::MakeArray<Slot>(kSlots);
  MEMORY_REFLECT(Timers, now_, slots_);
};
