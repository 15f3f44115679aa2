// The slow paths of identity and casts.

#include "collector/runtime/Owners.h"
#include "memory/Runtime.h"

namespace Memory::Detail {

using namespace Internal;  // NOLINT(google-build-using-namespace)

Slot Refresh(Slot slot) noexcept {
  const Mutator& member = MemberFor(slot.bits);
  return Stamped(member, Internal::Refresh(member, slot.bits));
}

std::uint64_t LookUpIdentity(Word bits) noexcept {
  if (!HasTarget(bits)) return bits & ~kDeadBit;
  const Mutator& member = MemberFor(bits);
  CheckedTarget(member, bits);
  Heap& heap = member.GetHeap();
  Accessor& target = heap.TargetOf(bits);
  if (const Word serial = target.Serial(); serial != 0) return serial;
  const HeapGuard guard(heap.lock);
  return heap.SerialOf(target);
}

bool NameOneObject(Word left, Word right) noexcept {
  if (left == 0 || right == 0) return false;
  const auto target_of = [](Word bits) { return &CheckedTarget(MemberFor(bits), bits); };
  if (HasTarget(left) && HasTarget(right)) return target_of(left) == target_of(right);
  // One has been nulled already, and the other may be about to be.
  const auto dead_form = [&](Word bits) {
    return HasTarget(bits) ? kDeadBit | target_of(bits)->Serial() : bits;
  };
  return dead_form(left) == dead_form(right);
}

Slot CastPointer(Slot slot, const TypeInfo& wanted) noexcept {
  if (!HasTarget(slot.bits)) return {};
  slot = Refresh(slot);
  if (!HasTarget(slot.bits)) return {};
  const Accessor& object = BlockOf(slot.bits);
  if (object.Type().is_array) return {};
  const void* found = object.Type().info->FindSubobject(object.Element(0), wanted);
  slot.bits = found != nullptr ? PointerInto(object, reinterpret_cast<Address>(found)) : 0;
  return slot;
}

Slot PointerTo(const void* subobject) noexcept {
  const auto address = reinterpret_cast<Address>(subobject);
  if (!Arena::Contains(address) ||
      Arena::ChunkOf(address).owner.load(std::memory_order_relaxed) == nullptr) {
    return {};
  }
  const Mutator& member = MemberFor(address);
  Heap& heap = member.GetHeap();
  const HeapGuard guard(heap.lock);
  const Accessor* object = heap.pools.FindBlock(address);
  if (object == nullptr || !object->IsObject() || object == heap.shell) return {};
  if (heap.epoch.IsDead(*object)) return {};
  return Stamped(member, HandOut(member, PointerInto(*object, address)));
}

void ExpireObject(Word bits) noexcept {
  if (!HasTarget(bits)) return;
  const Mutator& member = MemberFor(bits);
  CheckedTarget(member, bits);
  member.GetHeap().TargetOf(bits).Set(Accessor::kExpired);
}

}  // namespace Memory::Detail
