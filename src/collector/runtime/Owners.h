#pragma once

#include "collector/control/DefaultHeap.h"
#include "collector/state/StalePointers.h"

// From a pointer to its heap, for the slow paths.
namespace Memory::Internal {

// The calling thread is not running in the heap that holds `address`, if any does.
[[noreturn]] void ReportForeignPointer(Address address);
[[noreturn]] void ReportOutsider(const Mutator* member);

// The calling thread's membership of the heap of a pointer's target. It must be running there.
inline Mutator& MemberFor(Word bits) {
  const Address inside = AddressOf(bits) - 1;
  Mutator* member = Arena::Contains(inside) ? Mutator::Around(inside) : nullptr;
  if (member == nullptr || member->IsBlocked()) [[unlikely]]
    ReportForeignPointer(inside);
  return *member;
}

// The object or failed block that a pointer leads to. Stops the program if the pointer is stale.
inline Accessor& CheckedTarget(const Mutator& member, Word bits) {
  Accessor* target = member.GetHeap().Resolve(bits);
  if (target == nullptr) [[unlikely]]
    ReportStalePointer();
  return *target;
}

inline Slot Stamped([[maybe_unused]] const Mutator& member, Word bits) {
#if MEMORY_CHECKED
  const Heap& heap = member.GetHeap();
  const bool is_new =
      HasTarget(bits) && TagOf(bits) == heap.epoch.Tag() && heap.epoch.IsNew(BlockOf(bits).Begin());
  return {bits, heap.stamps.Current() | (is_new ? Detail::kStampOfNewTarget : 0)};
#else
  return {bits};
#endif
}

// Brings a pointer up to date, and shades its target if a cycle is marking. The heap's lock must be
// held.
inline Word HandOut(const Mutator& member, Word bits) {
  Heap& heap = member.GetHeap();
  return heap.epoch.IsMarking() ? Collector::Of(member).GetCycle().GetMarker().Shade(bits)
                                : heap.Refresh(bits);
}

// Heap::Refresh for a strong pointer, whose target is dead only if its constructor failed.
inline Word Refresh(const Mutator& member, Word bits) {
  const Accessor& target = CheckedTarget(member, bits);
  return target.IsFailed() ? DeadPointerTo(target) : Forward(bits);
}

}  // namespace Memory::Internal
