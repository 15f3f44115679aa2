#pragma once

#include <span>

#include "heap/Accessor.h"
#include "heap/Arena.h"
#include "reflection/Tracer.h"

// Between a pointer's bits and its block. Each takes a pointer that has a target.
namespace Memory::Internal {

using Detail::HasTarget;
using Reflection::Slot;

inline Address AddressOf(Word bits) { return bits & Detail::kAddressMask; }

// The block that the pointer names, which may be a marker.
inline Accessor& BlockOf(Word bits) {
  const Word offset = Detail::OffsetOf(bits);
  if (offset == Detail::kFarOffset) [[unlikely]] {
    return Accessor::At(Arena::PoolOf(AddressOf(bits)).begin);
  }
  return Accessor::At(AddressOf(bits) - offset - kHeaderSize);
}

// The same subobject at the object's present place.
inline Word Forward(Word bits) {
  Accessor& block = BlockOf(bits);
  return bits + (block.Current().Begin() - block.Begin());
}

// An object that never needed a serial is told apart by the place where it died.
inline Word DeadPointerTo(const Accessor& block) {
  constexpr Word kByAddress = Word{1} << 47;
  return Detail::kDeadBit | (block.Serial() != 0 ? block.Serial() : kByAddress | block.Begin());
}

// Starts to load the target's header, so that the cache misses of a batch overlap.
inline void PrefetchHeader(Word bits) {
  __builtin_prefetch(
      reinterpret_cast<void*>(AddressOf(bits) - Detail::OffsetOf(bits) - kHeaderSize));
}

// Whether a pointer to this address might name a marker or a failed block.
inline bool IsNearRelics(Address address) { return Arena::SlotOf(address).census.Relics() != 0; }

// Calls `action(slot)` for each pointer with a target, by the time of Flush().
template <class Action>
class SlotVisitor final : public Reflection::Tracer {
 public:
  explicit SlotVisitor(Action action) : action_(action) {}

 private:
  void Take(std::span<Slot* const> slots) override {
    for (Slot* slot : slots) {
      if (HasTarget(slot->bits)) action_(*slot);
    }
  }

  Action action_;
};

}  // namespace Memory::Internal
