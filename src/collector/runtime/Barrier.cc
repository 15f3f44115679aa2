// The slow halves of the write barrier and of an access.

#include "memory/Barrier.h"

#include "collector/runtime/Owners.h"
#include "heap/Cards.h"

namespace Memory::Detail {
namespace {

using namespace Internal;  // NOLINT(google-build-using-namespace)

// A stale pointer that is only copied is no error, and nothing is done for it.
void ShadeStored(const Mutator& member, Slot& slot) {
  Heap& heap = member.GetHeap();
  if (heap.epoch.IsKept(BlockOf(slot.bits).Begin()) || heap.Resolve(slot.bits) == nullptr) return;
  const HeapGuard guard(heap.lock);
  slot.bits = HandOut(member, slot.bits);
}

void RescueIfDying(const Mutator& member, Word bits) {
  const Heap& heap = member.GetHeap();
  Accessor* target = heap.Resolve(bits);
  if (target != nullptr && target->IsObject() && target->Type().IsDependent()) {
    Collector::Of(member).GetCycle().GetDestroyer().Pointers().Rescue(*target);
  }
}

// So that the next young cycle finds the target.
void NoteNewTarget(const Heap& heap, const Slot& slot) {
  const auto place = reinterpret_cast<Address>(&slot);
  if (Arena::Contains(place)) {
    if (Arena::ChunkOf(place).owner.load(std::memory_order_relaxed) != &heap.pools) return;
    return Cards::Dirty(place, heap.epoch.CardBit());
  }
  const Accessor& target = BlockOf(slot.bits);
  const Word header = ReadUnchecked(target.Begin());
  if ((header & (kStubBit | kTagMask | kObjectBit)) == (kObjectBit | heap.epoch.Tag()) &&
      heap.epoch.IsNew(target.Begin())) {
    Remember(target);
  }
}

void Record(const Mutator& member, Slot& slot) {
  const Heap& heap = member.GetHeap();
  if (kChecked && !heap.stamps.IsCurrent(StampOf(slot))) return;
  if (heap.epoch.IsMarking()) {
    ShadeStored(member, slot);
  } else if (member.IsDestroying()) {
    RescueIfDying(member, slot.bits);
  }
  if (HasTarget(slot.bits) && TagOf(slot.bits) == heap.epoch.Tag()) NoteNewTarget(heap, slot);
}

// A thread that is blocked, or has not joined, may still copy a pointer.
[[gnu::noinline]] void RecordAsStranger(Slot& slot, Address target) {
  if (ThreadStackBounds().Contains(reinterpret_cast<Address>(&slot))) return;
  const auto lock = Visit::AdmitStranger();
  const PoolManager* owner = Arena::ChunkOf(target).owner.load(std::memory_order_relaxed);
  if (owner == nullptr) return;
  const Visit visit(Collector::Of(*owner).GetHeap());
  Record(visit.Self(), slot);
}

[[gnu::noinline]] void RecordSlowly(Slot& slot) {
  const Address target = AddressOf(slot.bits) - 1;
  if (!Arena::Contains(target)) return;
  const Mutator* member = Mutator::Around(target);
  if (member == nullptr || member->IsBlocked()) return RecordAsStranger(slot, target);
  Record(*member, slot);
}

[[gnu::noinline]] Word AccessSlowly(Word bits) {
  const Mutator& member = MemberFor(bits);
  Accessor& object = CheckedTarget(member, bits);
  if (object.IsFailed()) return 0;
  if (object.Has(kUnloggedBit)) Collector::Of(member).GetCycle().GetHolders().NoteAccess(object);
  return AddressOf(Forward(bits));
}

}  // namespace

void RecordStore(Slot& slot) noexcept {
  if (!HasTarget(slot.bits)) return;
  // Outside marking only a pointer to a new object matters, and that has this epoch's tag.
  if (thread_state.card_bit != 0 && !thread_state.has_outer_heap &&
      TagOf(slot.bits) != TagOf(thread_state.birth_bits)) {
    return;
  }
  RecordSlowly(slot);
}

Word AccessObject(Word bits) noexcept {
  if (!HasTarget(bits)) return 0;
  // A pointer to a later base comes here every time.
  const bool usable = OffsetOf(bits) != kFarOffset &&
                      HeaderMatches(PayloadOf(bits), TagOf(bits), thread_state.access_mask);
  return usable ? AddressOf(bits) : AccessSlowly(bits);
}

void* AccessErased(Word bits) noexcept {
  auto* const address = reinterpret_cast<void*>(AccessObject(bits));
  if (address == nullptr || OffsetOf(bits) != 0) return address;
  return Accessor::OfPayload(address).Element(0);
}

Word FollowStubs(Word bits) noexcept { return Forward(bits); }

Word FindFarPayload(Word bits) noexcept { return FarBlockOf(bits).Payload(); }

}  // namespace Memory::Detail
