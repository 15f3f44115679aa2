#pragma once

#include <cstdint>
#include <utility>

#include "memory/Runtime.h"

// Safe points are put off while a managed object is half built, half moved or half destroyed.
namespace Memory::Detail {

class PutOffScope {
 public:
  [[gnu::always_inline]] PutOffScope(ThreadState& thread, const PutOffCall& call)
      : thread_(thread), depth_(thread.put_off_depth), unbuilt_(call.unbuilt) {
    if (depth_ < thread.put_off_capacity || GrowPutOffCalls()) [[likely]]
      thread.put_off_calls[depth_] = call;
    thread.put_off_depth = depth_ + 1;
  }
  [[gnu::always_inline]] ~PutOffScope() {
    if (thread_.put_off_depth != depth_ + 1) [[unlikely]]
      AbandonCallsAbove(depth_ + 1);
    if (unbuilt_ != nullptr) [[unlikely]]
      AbandonBlock(unbuilt_);
    thread_.put_off_depth = depth_;
  }
  PutOffScope(const PutOffScope&) = delete;
  PutOffScope& operator=(const PutOffScope&) = delete;

  // Without this, the block is given up as if its constructor had thrown.
  void FinishBuilding() { unbuilt_ = nullptr; }

 private:
  ThreadState& thread_;
  const unsigned depth_;
  void* unbuilt_;
};

// Runs `work(unbuilt)`, which builds that block if it is not null. It has a frame of its own, so
// that a safe point can tell whether it is still running, or a longjmp has left it.
template <class Work>
[[gnu::noinline]] void WithoutSafePoints(void* unbuilt, Work work) {
  PutOffScope scope(ThisThread(), {__builtin_dwarf_cfa(), __builtin_return_address(0), unbuilt});
  work(unbuilt);
  scope.FinishBuilding();
}

}  // namespace Memory::Detail
