#pragma once

#include <span>

#include "heap/Accessor.h"
#include "heap/Arena.h"
#include "reflection/Tracer.h"

// Between a pointer's bits and its block. Each takes a pointer that has a target.
namespace Memory::Internal {

using Detail::AddressOf;
using Detail::HasTarget;
using Detail::OffsetOf;
using Detail::TagOf;
using Reflection::Slot;

// Zero in the unchecked build.
inline std::uint64_t StampOf([[maybe_unused]] const Slot& slot) {
#if MEMORY_CHECKED
  return slot.stamp;
#else
  return 0;
#endif
}

// The subobject lies so far in that its stretch of the block index starts inside the block. An
// empty one may lie just past the end.
[[gnu::cold]] inline Accessor& FarBlockOf(Word bits) {
  const Address inside = AddressOf(bits) - 1;
  const Pool& pool = Arena::PoolOf(inside);
  if (pool.kind != PoolKind::kSmall) return Accessor::At(pool.begin);
  return Accessor::At(pool.begin + Arena::IndexEntryOf(inside).load(std::memory_order_relaxed));
}

// The block that the pointer names, which may be a stub.
inline Accessor& BlockOf(Word bits) {
  if (OffsetOf(bits) == Detail::kFarOffset) [[unlikely]]
    return FarBlockOf(bits);
  return Accessor::At(Detail::PayloadOf(bits) - kHeaderSize);
}

// A pointer to the subobject at `address` of an object.
inline Word PointerInto(const Accessor& object, Address address) {
  return Detail::PointerBits(object.Tag(), object.Payload(), address);
}

// The same subobject at the object's present place.
inline Word Forward(Word bits) {
  Accessor& block = BlockOf(bits);
  if (!block.IsStub()) return bits;
  const Accessor& object = block.Current();
  return ((bits & ~Detail::kTagMask) | object.Tag()) + (object.Begin() - block.Begin());
}

// An object that never needed a serial is told apart by the place where it died.
inline Word DeadPointerTo(const Accessor& block) {
  constexpr Word kByAddress = Word{1} << 47;
  return Detail::kDeadBit | (block.Serial() != 0 ? block.Serial() : kByAddress | block.Begin());
}

// Starts to load the target's header, so that the cache misses of a batch overlap.
inline void PrefetchHeader(Word bits) {
  __builtin_prefetch(reinterpret_cast<void*>(Detail::PayloadOf(bits) - kHeaderSize));
}

// Whether a pointer to this address might name a stub or a failed block.
inline bool IsNearStubsOrFailed(Address address) {
  return Arena::ChunkOf(address).census.StubsAndFailed() != 0;
}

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
