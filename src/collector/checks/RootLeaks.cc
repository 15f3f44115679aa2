#include "collector/checks/RootLeaks.h"

#include <algorithm>

namespace Memory::Internal {
namespace {

// A chain of dying objects, each rooting the next, loses one link a round and is no leak.
constexpr int kMostRounds = 32;

Address HolderAddress(const Cell& cell) { return reinterpret_cast<Address>(HolderOf(cell)); }

struct Suspect {
  Accessor* holder;
  Accessor* target;
};

// Borrows the mark bits for what the suspects reach, and drops each suspect whose holder is not
// among them. False if memory ran out.
bool DropUnreached(Heap& heap, ScratchList<Suspect>& suspects) {
  ScratchList<Accessor*> reached(heap.pools.Faults());
  bool complete = true;
  const auto reach = [&](Accessor& object) {
    if (!object.IsObject() || heap.epoch.IsKept(object.Begin())) return;
    if (reached.Push(&object)) {
      Marks::Set(object.Begin());
    } else {
      complete = false;
    }
  };
  SlotVisitor tracer([&](const Slot& slot) {
    Slot copy = slot;
    heap.stamps.Stamp(copy);
    reach(BlockOf(slot.bits).Current());
  });

  for (const Suspect& suspect : suspects.Items()) reach(*suspect.target);
  for (std::size_t next = 0; next < reached.Items().size(); ++next) {
    reached.Items()[next]->Trace(tracer);
    tracer.Flush();
  }
  const auto dropped = std::ranges::remove_if(suspects.Items(), [](const Suspect& suspect) {
    return !Marks::Test(suspect.holder->Begin());
  });
  suspects.Truncate(suspects.Items().size() - dropped.size());
  for (const Accessor* object : reached.Items()) Marks::Clear(object->Begin());
  return complete;
}

}  // namespace

bool IsHeldInHeap(const Heap& heap, const Cell& cell) {
  return kChecked && heap.pools.FindPool(HolderAddress(cell)) != nullptr;
}

bool WarnOfRootLeak(Heap& heap) {
  heap.lock.AssertWorldStopped();
  heap.pools.Flush();
  ScratchList<Suspect> suspects(heap.pools.Faults());
  bool complete = true;
  heap.roots.ForEachTarget([&](const Cell& cell) {
    Accessor* holder = heap.pools.FindBlock(HolderAddress(cell));
    if (holder != nullptr && holder->IsObject() && !heap.epoch.IsKept(holder->Begin())) {
      complete &= suspects.Push({holder, &BlockOf(cell.Bits()).Current()});
    }
  });

  for (int round = 0; complete && !suspects.Items().empty() && round < kMostRounds; ++round) {
    const std::size_t before = suspects.Items().size();
    complete = DropUnreached(heap, suspects);
    if (!complete || suspects.Items().size() != before) continue;
    const Suspect& leak = suspects.Items().front();
    Warn({leak.holder->Type().info->name, " holds a RootPtr<", leak.target->Type().info->name,
          "> that keeps it alive, so it cannot be collected until that is reset. If that is not "
          "meant, use an ObjectPtr member, and list it in MEMORY_REFLECT."});
    return true;
  }
  return false;
}

}  // namespace Memory::Internal
