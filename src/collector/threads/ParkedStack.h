#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "heap/Lists.h"
#include "heap/Platform.h"
#include "heap/Scratch.h"

namespace Memory::Internal {

class Collector;

// Words that a test puts in the place of a thread's stack.
using InjectedStack = std::optional<std::span<const std::uintptr_t>>;

// Visits the address in each word of the running stack, from `lowest` up, that points into the
// arena or just past it.
void ForEachArenaWord(const InjectedStack& injected, Address lowest, Callback<Address> visit);

// The stack of a blocked thread or a parked fiber. It is read twice. A copy from when it was parked
// has its registers, and what a blocked thread has since overwritten; the stack itself has what
// other threads have since stored in its locals.
class ParkedStack {
 public:
  // Takes the running stack, from `lowest` up. False when memory has run out.
  [[nodiscard]] bool Capture(const InjectedStack& injected, Address lowest);
  void ForEachArenaWord(Callback<Address> visit) const;

  Links<ParkedStack> links;
  Collector* heap = nullptr;  // For a fiber; null once that heap has ended.

 private:
  std::optional<LiveStack> live_;
  FaultInjector never_armed_;
  ScratchList<Address> words_{never_armed_};
};

}  // namespace Memory::Internal
