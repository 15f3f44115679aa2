#pragma once

#include <cstddef>
#include <cstdint>

#include "memory/Runtime.h"

// The inline halves of the write barrier, and of the test that each access makes.
namespace Memory::Detail {

// Follows every store of a pointer. A stack is scanned when marking ends, and a dirty card by the
// next young cycle, so neither needs anything more.
//
// Passing the slot's address on also keeps each local ObjectPtr in memory until its scope ends, so
// the optimiser cannot drop the owner of something that is borrowed.
[[gnu::always_inline]] inline void WriteBarrier(Slot& slot) {
  const ThreadState& thread = ThisThread();
  const auto address = reinterpret_cast<std::uintptr_t>(&slot);
  if (address - thread.stack_low < thread.stack_size) return;
  const std::uintptr_t offset = address - thread.arena_base;
  if (offset < thread.arena_size &&
      (__atomic_load_n(thread.cards + offset / kCardSize, __ATOMIC_RELAXED) & thread.card_bit) != 0)
      [[likely]]
    return;
  RecordStore(slot);
}

// Whether the header before `payload` is that of the object for which `bits` was made, and has none
// of the other flags in `mask`. A mask of zero never matches.
[[gnu::always_inline]] inline bool HeaderMatches(Word payload, Word bits, Word mask) {
  return ((HeaderBefore(payload) ^ bits) & mask) == kObjectBit;
}

// The present address in a pointer that is not null. One comparison finds a stub, a stale pointer,
// a thread that has not joined, and a holder that marking must hear of.
[[gnu::always_inline]] inline Word Access(Word bits) {
  if ((bits & (kDeadBit | kOffsetMask)) == 0 && HeaderMatches(AddressOf(bits), bits, AccessMask()))
      [[likely]]
    return AddressOf(bits);
  return AccessObject(bits);
}

// A serial that an object gets on first use and keeps through moves and death. Zero for null.
inline std::uint64_t IdentityOf(Word bits) {
  if (HasTarget(bits) && OffsetOf(bits) != kFarOffset &&
      HeaderMatches(PayloadOf(bits), TagOf(bits), AccessMask() & kAccessBits)) [[likely]] {
    const Word serial = HeaderBefore(PayloadOf(bits)) >> kSerialShift & (2 * kSerialsPerEra - 1);
    if (serial != 0 && serial < kSerialsPerEra) [[likely]]
      return serial;
  }
  return LookUpIdentity(bits);
}

inline bool SameObject(Word left, Word right) {
  if (left == right) return true;
  if (((left | right) & (kDeadBit | kOffsetMask)) == 0 && ThisThread().no_stubs) return false;
  return NameOneObject(left, right);
}

// The same object, named by its subobject `distance` bytes further on.
inline Word ShiftSubobject(Word bits, Word distance) {
  const Word payload = OffsetOf(bits) != kFarOffset ? PayloadOf(bits) : FindFarPayload(bits);
  return PointerBits(TagOf(bits), payload, AddressOf(bits) + distance);
}

// A pointer to an object that this thread has just made in its innermost heap.
inline Slot SlotOfNew(const ThreadState& thread, void* payload) {
  const Word bits = reinterpret_cast<Word>(payload) | TagOf(thread.birth_bits);
#if MEMORY_CHECKED
  return {bits, thread.stamp | kStampOfNewTarget};
#else
  return {bits};
#endif
}

template <class T>
T* AddressIn(Word bits) {
  return reinterpret_cast<T*>(AddressOf(bits));
}

// What `->` gives. It uses the address again when the expression ends, so the stack names the
// object throughout a call, whatever the optimiser does with `this` inside.
template <class T>
class Held {
 public:
  explicit Held(T* address) : address_(address) {}
  [[gnu::always_inline]] ~Held() { asm volatile("" : : "r"(address_)); }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  T* operator->() const { return address_; }
  operator T*() const { return address_; }

 private:
  T* address_;
};

}  // namespace Memory::Detail
