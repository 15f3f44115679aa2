#include "memory/Inspector.h"

#include "collector/control/Collector.h"

namespace Memory {

using Internal::Accessor;

namespace {

// Past another thread's cursor a pool cannot be walked, and whatever is not old is free.
Accessor* FindBlockAnywhere(Internal::PoolManager& pools, std::uintptr_t address) {
  const Internal::Pool* pool = pools.FindPool(address);
  if (pool == nullptr || !pools.IsFilledByAnotherThread(*pool) || address < pool->user->cursor) {
    return pools.FindBlock(address);
  }
  const std::uintptr_t old = Internal::Tenure::Previous(*pool, address);
  return old != 0 && address < Accessor::At(old).End() ? &Accessor::At(old) : nullptr;
}

}  // namespace

void Inspector::SetStack(std::span<const std::uintptr_t> words) {
  Internal::Mutator* self = Internal::Mutator::Of(&collector_.GetHeap().pools);
  if (self == nullptr) Internal::Fatal({"SetStack needs a thread that has joined the heap."});
  self->injected = words;
}

void Inspector::StartCycle(MovePolicy policy) { collector_.StartCycle({.policy = policy}); }
void Inspector::StartYoungCycle() { collector_.StartCycle({.young = true}); }
void Inspector::StepWork(std::size_t units) { collector_.StepWork(units); }
void Inspector::Collect(bool scan_stack, MovePolicy policy) {
  collector_.Collect(scan_stack, policy);
}
Phase Inspector::GetPhase() const { return collector_.GetCycle().GetPhase(); }
bool Inspector::IsYoungCycle() const { return collector_.GetHeap().epoch.IsYoung(); }
bool Inspector::KeptRememberedTargets() const {
  return collector_.GetCycle().GetHolders().KeptRememberedTargets();
}
std::uint64_t Inspector::WorkDone() const { return collector_.WorkDone(); }

void Inspector::FailAllocation(std::uint64_t nth, bool from_then_on) {
  collector_.GetHeap().pools.Faults().Arm(nth, from_then_on);
}

std::uint64_t Inspector::FailedAllocations() const {
  return collector_.GetHeap().pools.Faults().Failures();
}

std::size_t Inspector::RoomLeft(const Reflection::TypeInfo& type) const {
  const std::uint16_t index = Internal::TypeTable::IndexOf(type, Reflection::BlockKind::kObject);
  const Internal::Space space = Internal::TypeTable::At(index).space;
  const Detail::Region& region = Detail::thread_state.regions[space.Index()];
  return region.limit - region.cursor;
}

BlockInfo Inspector::Describe(std::uintptr_t address) const {
  Internal::PoolManager& pools = collector_.GetHeap().pools;
  Accessor* block = FindBlockAnywhere(pools, address);
  if (block == nullptr) {
    return {.state = pools.FindPool(address) != nullptr ? BlockState::kFree : BlockState::kOutside};
  }
  BlockInfo info{.payload = block->Payload(), .size = block->Size(), .header = block->Bits()};
  info.old = Internal::Tenure::Test(block->Begin());
  if (block->IsGap()) {
    info.state = BlockState::kFree;
  } else if (block->IsStub()) {
    info.state = BlockState::kStub;
    // A stub that nothing names may lead to a block that has been freed.
    while (block != nullptr && block->IsStub()) {
      info.moved_to = block->NewBlock() + Detail::kHeaderSize;
      Accessor* next = FindBlockAnywhere(pools, block->NewBlock());
      block = next != nullptr && next->Begin() == block->NewBlock() ? next : nullptr;
    }
  } else {
    const BlockState living =
        collector_.GetHeap().epoch.IsDead(*block) ? BlockState::kDead : BlockState::kLive;
    info.state = block->IsFailed() ? BlockState::kFailed : living;
    info.type = block->Type().info;
    info.is_array = block->Type().is_array;
    info.large = pools.FindPool(address)->kind == Internal::PoolKind::kLarge;
    info.pinned = Internal::Pinned::Test(block->Begin());
  }
  return info;
}

std::size_t Inspector::CountStubs() const { return collector_.GetHeap().pools.GetCensus().stubs; }

std::size_t Inspector::ChunksInUse() { return Internal::Arena::ChunksInUse(); }

}  // namespace Memory
