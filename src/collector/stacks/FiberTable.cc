#include "collector/stacks/FiberTable.h"

#include <atomic>
#include <map>
#include <mutex>

#include "heap/SpinLock.h"

namespace Memory::Internal {
namespace {

struct Fiber {
  AddressRange bounds;
  ParkedStack* parked = nullptr;
};

constinit SpinLock table_lock;
// By the top of the stack. Never destroyed, since a FiberStack may be a global.
constinit std::atomic<std::map<Address, Fiber>*> fibers = nullptr;

Fiber* Find(Address address) {
  const auto above = fibers.load()->upper_bound(address);
  const bool found = above != fibers.load()->end() && above->second.bounds.Contains(address);
  return found ? &above->second : nullptr;
}

}  // namespace

void FiberTable::Add(AddressRange bounds) {
  const std::lock_guard lock(table_lock);
  if (fibers == nullptr) fibers = new std::map<Address, Fiber>;
  if (bounds.low == 0 || bounds.high <= bounds.low) Fatal({"a FiberStack was given no memory."});
  const auto above = fibers.load()->upper_bound(bounds.low);
  if (above != fibers.load()->end() && above->second.bounds.low < bounds.high) {
    Fatal({"a FiberStack overlaps another. Give it the stack's lowest address and its size."});
  }
  fibers.load()->emplace(bounds.high, Fiber{bounds});
}

ParkedStack* FiberTable::Remove(Address low) {
  const std::lock_guard lock(table_lock);
  return fibers.load()->extract(Find(low)->bounds.high).mapped().parked;
}

void FiberTable::NoteParked(Address on_stack, ParkedStack* parked) {
  if (fibers == nullptr) return;
  const std::lock_guard lock(table_lock);
  if (Fiber* fiber = Find(on_stack)) fiber->parked = parked;
}

Address FiberTable::TopOfStackAround(Address address) {
  // A fiber's stack may be an array on its thread's, so fibers come first.
  if (fibers != nullptr) {
    const std::lock_guard lock(table_lock);
    if (const Fiber* fiber = Find(address)) return fiber->bounds.high;
  }
  const AddressRange own = ThreadStackBounds();
  if (own.high == 0) Fatal({"the OS did not say where this thread's stack is."});
  if (!own.Contains(address)) {
    Fatal(
        {"a safe point was reached on a stack that is not the thread's own, such as a fiber's. "
         "Register that stack with a Memory::FiberStack."});
  }
  return own.high;
}

}  // namespace Memory::Internal
