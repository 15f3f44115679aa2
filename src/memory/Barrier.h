#pragma once

#include <cstddef>
#include <cstdint>

#include "memory/Runtime.h"

// The inline half of the access barrier. There is no write barrier. Each cycle closes every object,
// and the program's first access opens it again: that scans it if the cycle is still marking, and
// notes it for the next young cycle. So the program may copy, move or swap pointers by any means.
namespace Memory::Detail {

// For a pointer that has a target and names its start.
[[gnu::always_inline]] inline bool IsOpen(Word payload) {
  return (HeaderBefore(payload) & OpenBit()) != 0;
}

// The address in a pointer that has a target, ready to be read and written.
[[gnu::always_inline]] inline Word Open(Word bits) {
  if (OffsetOf(bits) == 0 && IsOpen(bits)) [[likely]]
    return bits;
  return OpenObject(bits);
}

// An array's present address, for code that touches none of its own pointers. Zero for null.
[[gnu::always_inline]] inline Word Resolve(Word bits) {
  if (!HasTarget(bits)) [[unlikely]]
    return 0;
  if ((HeaderBefore(bits) & kMarkerBit) != 0 || OpenBit() == 0) [[unlikely]]
    return ResolveArray(bits);
  return bits;
}

// A serial that an object gets on first use and keeps through moves and death. Zero for null.
inline std::uint64_t IdentityOf(Word bits) {
  if (HasTarget(bits) && OffsetOf(bits) != kFarOffset && OpenBit() != 0) [[likely]] {
    const Word header = HeaderBefore((bits & kAddressMask) - OffsetOf(bits));
    const Word serial = (header & ~kOpenBits) >> kSerialShift;
    if ((header & kMarkerBit) == 0 && serial != 0) [[likely]]
      return serial;
  }
  return LookUpIdentity(bits);
}

inline bool SameObject(Word left, Word right) {
  if (left == right) return true;
  if (OffsetOf(left | right) == 0 && ThisThread().no_markers) return false;
  return NameOneObject(left, right);
}

// A pointer that the collector handed out in the current cycle.
inline Slot FreshSlot(Word bits) {
#if MEMORY_CHECKED
  return {bits, ThisThread().epoch};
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
