#pragma once

#include "collector/Collector.h"

// From a pointer to its heap, for the slow paths.
namespace Memory::Internal {

[[noreturn]] void ReportForeignPointer(const Mutator* member);

// The calling thread's membership of the heap that holds an address of the arena, or null.
inline Mutator* FindMember(Address address) {
  return Mutator::Of(Arena::SlotOf(address).owner.load(std::memory_order_relaxed));
}

// The same for a pointer's target. The thread must be running in that heap.
inline Mutator& MemberFor(Word bits) {
  Mutator* member = FindMember(AddressOf(bits));
  if (member == nullptr || member->IsBlocked()) [[unlikely]]
    ReportForeignPointer(member);
  return *member;
}

inline Heap& HeapOf(const Mutator& member) { return member.GetCollector().GetHeap(); }

inline Slot Stamped([[maybe_unused]] const Mutator& member, Word bits) {
#if MEMORY_CHECKED
  return {bits, HeapOf(member).sightings.Epoch()};
#else
  return {bits};
#endif
}

// While a cycle is marking, the program is only ever given pointers to marked objects. The heap's
// lock must be held.
inline Word HandOut(const Mutator& member, Word bits) {
  return member.Pools().IsMarking() ? member.GetCollector().GetCycle().GetMarker().Shade(bits)
                                    : HeapOf(member).Refresh(bits);
}

// Heap::Refresh, taking the lock only if it must.
inline Word Refresh(const Mutator& member, Word bits) {
  bits = Forward(bits);
  if (!member.Pools().IsDead(BlockOf(bits))) [[likely]]
    return bits;
  const std::lock_guard lock(member.Pools().Lock());
  return HeapOf(member).Refresh(bits);
}

}  // namespace Memory::Internal
