#include "collector/cycle/Evacuator.h"

#include <algorithm>

#include "collector/state/OwnedStorage.h"

namespace Memory::Internal {

void Evacuator::Begin(const CyclePlan& plan) {
  MEMORY_ASSERT(!HasSources() && !mover_.HasShells(), "the last cycle's moves are not over");
  gaps_wanted_ = plan.spare_bytes;
  storage_is_chosen_ = false;
  room_taken_ = copied_bytes_ = 0;
  policy_ = plan.policy;
  force_update_ = plan.force_update;
  moved_before_ = mover_.MovedObjects();
  std::ranges::fill(totals_, Totals{});
  emptied_ = {};
  emptied_bytes_ = 0;
}

bool Evacuator::CanAfford(std::size_t room) const {
  return force_update_ || policy_ == MovePolicy::kAll ||
         room <= heap_.pools.Supply().Headroom() / 4;
}

void Evacuator::Consider(Pool& pool) {
  if (pool.kind != PoolKind::kSmall) return;
  const std::size_t capacity = pool.end - pool.begin;
  const bool sparse = policy_ == MovePolicy::kAll ||
                      (policy_ == MovePolicy::kThorough && pool.occupied < capacity / 8 * 7) ||
                      (policy_ == MovePolicy::kSparse && pool.occupied < capacity / 2);
  Totals& totals = totals_[pool.space.Index()];
  // Until the next cycle frees it, an emptied pool takes room for its copies, and keeps the program
  // from its gaps. Those are no loss if they went unused, as when they are too small.
  const std::size_t gaps = pool.gaps_unused ? 0 : capacity - pool.occupied;
  const std::size_t room = room_taken_ + pool.occupied + gaps;
  if (!sparse || !CanAfford(room) || pool.space.mobility == Mobility::kFixed ||
      pool.census.objects == 0 ||
      (policy_ != MovePolicy::kAll && gaps_wanted_ != 0 && !pool.gaps_unused)) {
    gaps_wanted_ -= std::min(gaps_wanted_, gaps);
    pool.gaps_unused |= sparse;
    heap_.pools.Offer(pool);
    return;
  }
  room_taken_ = room;
  totals.capacity += capacity;
  totals.occupied += pool.occupied;
  (pool.space.mobility == Mobility::kMovable ? waiting_ : storage_).PushBack(pool);
}

// Moving must free a pool, or the last, part-filled one would move in every cycle; and enough of
// the heap to be worth the pass that then updates every pointer. The program may also have used up
// the room since the pool was considered.
bool Evacuator::Choose(Pool& pool) {
  constexpr std::size_t kLeastShareFreed = 128;
  const Totals& totals = totals_[pool.space.Index()];
  const std::size_t least_freed =
      std::max(heap_.pools.Settings().pool_bytes, heap_.pools.GetCensus().bytes / kLeastShareFreed);
  const bool worth_it =
      policy_ == MovePolicy::kAll || totals.occupied + least_freed <= totals.capacity;
  if (!worth_it || !CanAfford(copied_bytes_ + pool.occupied)) {
    heap_.pools.Offer(pool);
    return false;
  }
  copied_bytes_ += pool.occupied;
  return true;
}

void Evacuator::ChooseStoragePools() {
  for (Queue<Pool> considered = std::exchange(storage_, {}); Pool* pool = considered.Pop();) {
    pool->is_source = Choose(*pool);
    if (pool->is_source) storage_.PushBack(*pool);
  }
  owners_ = storage_.Front() != nullptr ? heap_.pools.FirstPool() : nullptr;
  cursor_ = 0;
}

void Evacuator::MoveStorageOf(const Accessor& owner, Budget& budget) {
  if (!owner.IsObject() || !owner.Type().info->traits.owns_storage || Pinned::Test(owner.Begin()) ||
      !CanMove(owner)) {
    return;
  }
  // An owner and all its storage are one unit, since a Vector may change hands between steps.
  Budget moves = Budget::Unlimited();
  OwnedStorage::ForEach(owner, [&](Slot& slot) {
    Accessor& storage = BlockOf(slot.bits).Current();
    if (Arena::ChunkOf(storage.Begin()).is_source && !Pinned::Test(storage.Begin()) &&
        !mover_.IsFull() && mover_.Move(storage, moves)) {
      slot.bits = Forward(slot.bits);
      budget.Spend(0, storage.StubSize() / kGranule + 64);
    }
  });
  budget.Spend(1, 16);
}

// Before any owner moves, so that each is met once.
void Evacuator::MoveStorage(Budget& budget) {
  if (!std::exchange(storage_is_chosen_, true)) ChooseStoragePools();
  for (; owners_ != nullptr; owners_ = PoolList::Next(*owners_), cursor_ = 0) {
    if (owners_->kind != PoolKind::kSmall || owners_->space.mobility != Mobility::kMovable)
      continue;
    cursor_ = std::max(cursor_, owners_->begin);
    for (; (cursor_ = Tenure::Next(cursor_, owners_->end)) < owners_->end; cursor_ += kGranule) {
      if (budget.IsSpent() || mover_.IsHalfFull()) return;
      MoveStorageOf(Accessor::At(cursor_), budget);
      budget.Spend(0, 2);
    }
  }
  while (Pool* pool = storage_.Pop()) {
    pool->is_source = false;
    if (pool->census.objects == 0) emptied_bytes_ += pool->end - pool->begin;
    // Storage whose owner stays put may have kept the pool open.
    if (pool->census.objects == 0 || (force_update_ && pool->census.stubs != 0)) {
      emptied_.PushBack(*pool);
    } else {
      heap_.pools.Offer(*pool);
    }
  }
}

void Evacuator::MoveObjects(Budget& budget) {
  const auto may_go_on = [&] { return !budget.IsSpent() && !mover_.IsHalfFull(); };
  while (HasSources() && may_go_on()) {
    if (source_ == nullptr) {
      Pool& pool = *waiting_.Pop();
      budget.Spend(1, 16);
      if (!Choose(pool)) continue;
      source_ = &pool;
      cursor_ = pool.begin;
      emptied_bytes_ += pool.end - pool.begin;
    }
    while (cursor_ < source_->end && may_go_on()) {
      Accessor& block = Accessor::At(cursor_);
      if (!block.IsObject() || Pinned::Test(cursor_) || !CanMove(block) ||
          mover_.Move(block, budget)) {
        cursor_ = block.End();
      } else if (Pool* spared = waiting_.Pop()) {
        // Short of memory: fill another sparse pool instead of emptying it.
        heap_.pools.Offer(*spared);
        budget.Spend(1, 16);
      } else {
        cursor_ = source_->end;
      }
    }
    if (cursor_ == source_->end) emptied_.PushBack(*std::exchange(source_, nullptr));
  }
}

bool Evacuator::Run(Budget& budget) {
  if (storage_.Front() != nullptr) MoveStorage(budget);
  if (storage_.Front() == nullptr) MoveObjects(budget);
  return !HasSources() && !mover_.HasShells();
}

void Evacuator::Cancel() {
  while (Pool* pool = storage_.Pop()) pool->is_source = false;
  waiting_ = {};
  source_ = nullptr;
}

void Evacuator::UpdateMembers(Budget& budget) {
  SlotVisitor updater([&](Slot& slot) {
    if (Arena::ChunkOf(AddressOf(slot.bits) - 1).census.stubs != 0) slot.bits = Forward(slot.bits);
  });
  heap_.pools.ForEachPool([&](const Pool& pool) {
    budget.Spend(pool.census.objects, 0);
    pool.ForEachBlock([&](Accessor& block) {
      if (block.IsObject() && block.Type().holds_pointers) block.Trace(updater);
      // It may outlast the stubs that are about to be freed, so it must not lead through them.
      if (block.IsStub()) block.ShortenChain();
    });
  });
  updater.Flush();
}

void Evacuator::ForceUpdate(Budget& budget) {
  heap_.lock.AssertWorldStopped();
  heap_.pools.Flush();
  if (HasStubsToFree()) {
    heap_.ForEachTable([](const CellTable& table) {
      table.ForEachTarget([](Cell& cell) { cell.Set(Forward(cell.Bits())); });
    });
    UpdateMembers(budget);
  }
  while (Pool* pool = emptied_.Pop()) {
    pool->ForEachBlock([](const Accessor& block) {
      if (block.IsStub() ? Pinned::Test(block.Begin()) : !block.IsGap()) Marks::Set(block.Begin());
    });
    if (heap_.pools.Sweep(*pool)) heap_.pools.Offer(*pool);
  }
}

}  // namespace Memory::Internal
