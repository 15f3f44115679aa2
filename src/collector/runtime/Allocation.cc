// The slow paths of allocation and construction.

#include "collector/runtime/Owners.h"
#include "memory/Runtime.h"

namespace Memory::Detail {

#if MEMORY_CHECKED
inline namespace LibraryBuiltWithMemoryChecked1 {
#else
inline namespace LibraryBuiltWithMemoryChecked0 {
#endif
// Inline code names it only in assembly, which a link-time optimiser does not read.
[[gnu::used]] constinit thread_local ThreadState thread_state;
const char kBuild = 0;
}  // namespace

namespace {

using namespace Internal;  // NOLINT(google-build-using-namespace)

Accessor* AllocateIn(Mutator& member, const TypeInfo& type, BlockKind kind, std::size_t capacity) {
  if (member.IsBlocked()) ReportBlocked();
  member.NoteSlowAllocation();
  PoolManager& pools = member.GetHeap().pools;
  const std::uint16_t index = TypeTable::IndexOf(type, kind);
  Accessor* block = &member == Mutator::Innermost() ? pools.Allocate(index, capacity)
                                                    : pools.AllocateWithoutRegion(index, capacity);
  Collector& collector = Collector::Of(member);
  if (block == nullptr) {
    collector.GetSchedule().RequestCycle();
  } else if (block->Has(kUnloggedBit)) {
    // Its constructor may take over a container.
    collector.GetCycle().GetHolders().NoteAccess(*block);
  }
  return block;
}

Slot AllocateElements(Mutator& member, const TypeInfo& element, BlockKind kind,
                      std::size_t capacity) {
  const Accessor* block = AllocateIn(member, element, kind, capacity);
  return block != nullptr ? Stamped(member, PointerInto(*block, block->Payload())) : Slot{};
}

Mutator& MemberAt(VectorHome clues) {
  if (!thread_state.has_outer_heap) return Self();
  Mutator* home = nullptr;
  if (const auto address = reinterpret_cast<Address>(clues.vector); Arena::Contains(address)) {
    home = Mutator::Around(address);
  } else if (HasTarget(clues.storage)) {
    home = Mutator::Around(AddressOf(clues.storage));
  } else if (clues.storage == 0) {
    // It was made before the thread had joined any heap.
    home = Mutator::Find([](const Mutator& member) { return member.IsOutermost(); });
  } else {
    home = Mutator::Find(
        [&](const Mutator& member) { return clues.storage == member.GetHeap().EmptyStorage(); });
  }
  return home != nullptr ? *home : Self();
}

}  // namespace

void* AllocateObject(const TypeInfo& type, BlockKind kind) {
  const Accessor* block = AllocateIn(Self(), type, kind, 0);
  return block != nullptr ? reinterpret_cast<void*>(block->Payload()) : nullptr;
}

Slot AllocateArray(const TypeInfo& element, std::size_t capacity) {
  return AllocateElements(Self(), element, BlockKind::kArray, capacity);
}

Slot AllocateStorage(const TypeInfo& element, std::size_t capacity, VectorHome home) {
  return AllocateElements(MemberAt(home), element, BlockKind::kStorage, capacity);
}

bool IsInAnotherHeap(Word storage, VectorHome home) noexcept {
  return &MemberAt(home) != &MemberFor(storage);
}

Word EmptyStorageAt(VectorHome home) noexcept { return MemberAt(home).GetHeap().EmptyStorage(); }

void AbandonBlock(void* payload) noexcept { Mutator::AbandonBlock(payload); }

// A thread with no heap has no safe points to put off.
bool GrowPutOffCalls() noexcept {
  return Mutator::Innermost() != nullptr && Mutator::Innermost()->GetPutOffCalls().Grow();
}

void AbandonCallsAbove(unsigned depth) noexcept { Mutator::AbandonCallsAbove(depth); }

}  // namespace Memory::Detail
