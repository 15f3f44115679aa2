#pragma once

#include <cstddef>
#include <cstdint>

#include "memory/Runtime.h"

// The inline half of the access barrier. There is no write barrier: while a cycle is marking, an
// object is scanned before the program first touches it, so the program only ever holds pointers
// that the collector has seen, however it then copies, moves or swaps them.
namespace Memory::Detail {

inline bool BarrierIsOn() { return thread_state.barrier_mask != 0; }

inline bool NeedsSlowPath(Word bits) {
  return HasTarget(bits) &&
         (OffsetOf(bits) == kFarOffset ||
          ((HeaderOf(bits) ^ thread_state.barrier_expected) & thread_state.barrier_mask) != 0);
}

// The pointer's current value, for code that touches none of the target's own pointers.
inline Word Resolve(Word bits) {
  if (BarrierIsOn() && NeedsSlowPath(bits)) [[unlikely]]
    return FollowMarkers(bits);
  return bits;
}

// The pointer's current value, with the target ready to be read and written.
inline Word Open(Word bits) {
  if (BarrierIsOn() && NeedsSlowPath(bits)) [[unlikely]]
    return OpenObject(bits);
  return bits;
}

// A serial that an object gets on first use and keeps through moves and death. Zero for null.
inline std::uint64_t IdentityOf(Word bits) {
  if (!BarrierIsOn() && HasTarget(bits) && OffsetOf(bits) != kFarOffset) {
    if (const Word serial = HeaderOf(bits) >> kSerialShift; serial != 0) return serial;
  }
  return LookUpIdentity(bits);
}

inline bool SameObject(Word left, Word right) {
  if (left == right) return true;
  if (!BarrierIsOn() && OffsetOf(left | right) == 0) return false;
  return NameOneObject(left, right);
}

// A pointer that the collector handed out in the current cycle.
inline Slot FreshSlot(Word bits) {
#if MEMORY_CHECKED
  return {bits, thread_state.epoch};
#else
  return {bits};
#endif
}

template <class T>
T* AddressIn(Word bits) {
  return reinterpret_cast<T*>(bits & kAddressMask);
}

// Makes the optimiser keep this very address, not parts from which it could be rebuilt, so that
// the stack scan finds it.
template <class T>
T* Materialise(T* address) {
  asm("" : "+r"(address));
  return address;
}

}  // namespace Memory::Detail
