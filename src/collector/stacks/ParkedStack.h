#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "heap/CallStack.h"
#include "heap/Lists.h"
#include "heap/Scratch.h"

namespace Memory {
class ICollector;
}

namespace Memory::Internal {

// Words that a test puts in the place of a thread's stack.
using InjectedStack = std::optional<std::span<const std::uintptr_t>>;

// Takes the address in a word that may be a pointer, and where the word lies. That is kInjectedWord
// for a word of an injected stack, and kCopiedWord for one that is no longer in its place.
using AddressVisitor = Callback<Address, Address>;
inline constexpr Address kCopiedWord = 0;
inline constexpr Address kInjectedWord = 1;

// Of the running stack, from `lowest` up.
void ForEachAddressOnStack(const InjectedStack& injected, Address lowest, AddressVisitor visit);

// The stack of a blocked thread or a parked fiber. It is read twice. A copy from when it was parked
// has its registers, and what a blocked thread has since overwritten; the stack itself has what
// other threads have since stored in its locals.
class ParkedStack {
 public:
  // Takes the running stack, from `lowest` up. False when memory has run out.
  [[nodiscard]] bool Capture(const InjectedStack& injected, Address lowest);
  void ForEachAddress(AddressVisitor visit) const;

  Links<ParkedStack> links;
  ICollector* heap = nullptr;  // For a fiber; null once that heap has ended.

 private:
  std::optional<LiveStack> live_;
  FaultInjector never_armed_;
  ScratchList<Address> words_{never_armed_};
};

}  // namespace Memory::Internal
