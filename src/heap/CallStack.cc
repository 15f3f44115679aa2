#include "heap/CallStack.h"

#include <pthread.h>
#include <unwind.h>

#include <bit>

#include "memory/Encoding.h"

// Weak, so that a program built with a sanitizer is served by a library built without it.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void* __asan_get_current_fake_stack();
[[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* stack, void* address, void** begin,
                                                 void** end);
[[gnu::weak]] void* __get_unsafe_stack_ptr();
[[gnu::weak]] void* __get_unsafe_stack_top();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace Memory::Internal {
namespace {

constexpr std::size_t kWordSize = sizeof(std::uintptr_t);
constexpr std::size_t kTopAddressByte = 5;

AddressRange FindStackBounds() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<Address>(low), reinterpret_cast<Address>(low) + size};
}

// The top bit of each byte of `word` that equals the top byte of `address`, and perhaps of others.
std::uint64_t BytesLikeTopOf(Address address, std::uint64_t word) {
  constexpr std::uint64_t kOnes = ~std::uint64_t{0} / 0xFF;
  const std::uint64_t difference = word ^ kOnes * (address >> 8 * kTopAddressByte & 0xFF);
  return (difference - kOnes) & ~difference & kOnes << 7;
}

template <class Visit>
void ScanRange(AddressRange range, AddressRange sought, const Visit& visit) {
  for (Address at = range.low; at < range.high; at += kWordSize) {
    const std::uintptr_t word = ReadUnchecked(at);
    visit(word, at);
    std::uint64_t hits = BytesLikeTopOf(sought.low, word) | BytesLikeTopOf(sought.high, word);
    hits &= ~(std::uint64_t{0x80} << 8 * kTopAddressByte);
    for (; hits != 0; hits &= hits - 1) {
      const Address start = at + std::countr_zero(hits) / 8 - kTopAddressByte;
      if (start < range.low || start + kWordSize > range.high) continue;
      const Address first = start / kWordSize * kWordSize;
      const std::size_t shift = 8 * (start - first);
      const std::uintptr_t packed = ReadUnchecked(first) >> shift | ReadUnchecked(first + kWordSize)
                                                                        << (64 - shift);
      if (sought.Contains(Detail::AddressOf(packed))) visit(packed, start);
    }
  }
}

}  // namespace

// Pushes the callee-saved registers, and a zero that aligns the stack. It changes none of them.
asm(R"(
  .pushsection .text
  .globl memory_call_with_registers_on_stack
  .type memory_call_with_registers_on_stack, @function
memory_call_with_registers_on_stack:
  .cfi_startproc
  .irp saved, %rbp, %rbx, %r12, %r13, %r14, %r15, $0
  pushq \saved
  .cfi_adjust_cfa_offset 8
  .endr
  movq %rdx, %rax
  movq %rsp, %rdx
  callq *%rax
  addq $56, %rsp
  .cfi_adjust_cfa_offset -56
  retq
  .cfi_endproc
  .size memory_call_with_registers_on_stack, . - memory_call_with_registers_on_stack
  .popsection
)");

AddressRange ThreadStackBounds() {
  static constinit thread_local AddressRange bounds;
  if (bounds.high == 0) bounds = FindStackBounds();
  return bounds;
}

LiveStack::LiveStack(AddressRange in_use)
    : in_use_(in_use),
      fake_stack_(__asan_get_current_fake_stack != nullptr ? __asan_get_current_fake_stack()
                                                           : nullptr) {
  if (__get_unsafe_stack_ptr == nullptr) return;
  unsafe_stack_ = {reinterpret_cast<Address>(__get_unsafe_stack_ptr()),
                   reinterpret_cast<Address>(__get_unsafe_stack_top())};
}

void LiveStack::ForEachWord(AddressRange sought, WordVisitor visit) const {
  ScanRange(unsafe_stack_, sought, visit);
  ScanRange(in_use_, sought, [&](std::uintptr_t word, Address where) {
    visit(word, where);
    void* begin = nullptr;
    void* end = nullptr;
    if (fake_stack_ != nullptr &&
        __asan_addr_is_in_fake_stack(fake_stack_, reinterpret_cast<void*>(word), &begin, &end) !=
            nullptr) {
      ScanRange({reinterpret_cast<Address>(begin), reinterpret_cast<Address>(end)}, sought, visit);
    }
  });
}

// With each caller, the unwinder gives the frame of the call that it is waiting for.
bool MayBeInsideCall(const void* frame, const void* return_address) {
  struct Search {
    Address frame;
    Address return_address;
    bool left = false;
  } search{reinterpret_cast<Address>(frame), reinterpret_cast<Address>(return_address)};
  const auto examine = [](_Unwind_Context* caller, void* erased) {
    Search& sought = *static_cast<Search*>(erased);
    if (_Unwind_GetCFA(caller) < sought.frame) return _URC_NO_REASON;
    sought.left =
        _Unwind_GetCFA(caller) != sought.frame || _Unwind_GetIP(caller) != sought.return_address;
    return _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(examine, &search);
  return !search.left;
}

}  // namespace Memory::Internal
