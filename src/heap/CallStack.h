#pragma once

#include <cstdint>

#include "heap/Platform.h"

// The machine's stacks and registers.
namespace Memory::Internal {

// Of the calling thread. Empty if the OS will not say.
AddressRange ThreadStackBounds();

// Spills the registers, and calls `body` with the lowest stack address that can hold the caller's
// data. As a tail call it leaves no word unwritten, where a stale pointer could keep garbage alive.
using SpilledBody = void (*)(void* context, std::uint64_t argument, Address lowest);
void CallWithRegistersOnStack(void* context, std::uint64_t argument,
                              SpilledBody body) asm("memory_call_with_registers_on_stack");

inline void WithRegistersOnStack(Callback<Address> body) {
  CallWithRegistersOnStack(&body, 0, [](void* erased, std::uint64_t /*unused*/, Address lowest) {
    (*static_cast<Callback<Address>*>(erased))(lowest);
  });
}

// Takes a word, and the address at which it was found or else zero.
using WordVisitor = Callback<std::uintptr_t, Address>;

// The part of a stack that is in use. Any thread may read it, even while its own thread runs.
class LiveStack {
 public:
  explicit LiveStack(AddressRange in_use);  // Of the running stack.
  // A packed struct may hold a pointer at any offset, so this also visits the unaligned words that
  // may point into `sought`, which is a terabyte at most.
  void ForEachWord(AddressRange sought, WordVisitor visit) const;

 private:
  AddressRange in_use_;
  // AddressSanitizer and SafeStack keep some of a function's locals apart from its frame.
  void* fake_stack_;
  AddressRange unsafe_stack_;
};

// False if the calling thread has left the function call with this frame and return address, as by
// longjmp. True if it is still inside it, or if the unwinder cannot tell.
bool MayBeInsideCall(const void* frame, const void* return_address);

}  // namespace Memory::Internal
