#include "collector/cycle/Evacuator.h"

#include <algorithm>
#include <string>

#include "reflection/Layout.h"
#include "reflection/Moving.h"

namespace Memory::Internal {
namespace {

using Reflection::MoveKind;

void CheckNoPointerToOldBlock(const Accessor& copy, const Accessor& old, std::size_t size,
                              Reflection::WordRange epochs) {
  const TypeInfo& type = *copy.Type().info;
  if (type.shape == Reflection::Shape::kScalar) return;
  for (std::size_t index = 0; index < copy.Count(); ++index) {
    const auto* element = static_cast<std::byte*>(copy.Element(index));
    const void* found = Reflection::FindRawPointerInto(type, copy.Element(index),
                                                       {old.Payload(), size - kHeaderSize}, epochs);
    if (found == nullptr) continue;
    Fatal({type.name, " has moved, and its pointer at offset ",
           std::to_string(static_cast<const std::byte*>(found) - element),
           " still points into its old block. Mark the class MEMORY_IMMOVABLE, or update the "
           "pointer in a move constructor. If the word is only uninitialised, zero it."});
  }
}

}  // namespace

void Evacuator::Begin(MovePolicy policy, bool force_update, std::size_t gaps_wanted) {
  gaps_wanted_ = gaps_wanted;
  room_taken_ = copied_bytes_ = 0;
  policy_ = policy;
  force_update_ = force_update;
  moved_before_ = moved_objects_;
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
  Totals& totals = totals_[IndexOf(pool.space)];
  // Until the next cycle frees it, an emptied pool takes room for its copies, and keeps the program
  // from its gaps. Those are no loss if they went unused, as when they are too small.
  const std::size_t gaps = pool.gaps_unused ? 0 : capacity - pool.occupied;
  const std::size_t room = room_taken_ + pool.occupied + gaps;
  if (!sparse || !CanAfford(room) || !IsMovable(pool.space) || pool.census.objects == 0 ||
      (policy_ != MovePolicy::kAll && gaps_wanted_ != 0 && !pool.gaps_unused)) {
    gaps_wanted_ -= std::min(gaps_wanted_, gaps);
    pool.gaps_unused |= sparse;
    heap_.pools.Offer(pool);
    return;
  }
  room_taken_ = room;
  totals.capacity += capacity;
  totals.occupied += pool.occupied;
  waiting_.PushBack(pool);
}

// Moving must free a pool, or the last, part-filled one would move in every cycle; and enough of
// the heap to be worth the pass that then updates every pointer.
bool Evacuator::IsWorthMoving(Space space) const {
  constexpr std::size_t kLeastShareFreed = 128;
  const Totals& totals = totals_[IndexOf(space)];
  const std::size_t least_freed = std::max(heap_.pools.GetTuning().pool_bytes,
                                           heap_.pools.GetCensus().bytes / kLeastShareFreed);
  return policy_ == MovePolicy::kAll || totals.occupied + least_freed <= totals.capacity;
}

// False when there is no room for the copy.
bool Evacuator::Move(Accessor& object, std::size_t size, Budget& budget) {
  const TypeInfo& type = *object.Type().info;
  const std::size_t count = object.Count();
  const MoveKind kind =
      count != 0 ? Reflection::MoveKindOf(type, object.Element(0)) : MoveKind::kBytes;
  if (kind == MoveKind::kStaysPut) return true;
  // A move constructor reaches the object's pointers with no barrier.
  if (kind != MoveKind::kBytes) opener_.Open(object);
  Accessor* copy = heap_.pools.AllocateCopy(object, size);
  if (copy == nullptr) return false;

  heap_.shell = &object;
  heap_.shell_copy = copy;
  Reflection::Relocate(type, kind, copy->Element(0), object.Element(0), count);
  heap_.shell = heap_.shell_copy = nullptr;
  heap_.pools.TurnIntoMarker(object, size, *copy);
  if (kind == MoveKind::kBytes) {
    Poison(object.Payload(), size - kHeaderSize);
  } else {
    shells_[shell_count_++] = {&object, static_cast<std::uint32_t>(count), copy->TypeIndex(), kind};
  }
  ++moved_objects_;
  if (kChecked) CheckNoPointerToOldBlock(*copy, object, size, heap_.sightings.Epochs());
  budget.Spend(1, size / kGranule + (kind == MoveKind::kBytes ? 4 : 64 * count));
  return true;
}

void Evacuator::DestroyShells() {
  for (const Shell& shell : std::span(shells_).first(std::exchange(shell_count_, 0))) {
    const ManagedType& type = TypeTable::At(shell.type_index);
    const Address first =
        type.is_array ? shell.marker->Begin() + type.fixed_size : shell.marker->Payload();
    Reflection::DestroyShells(*type.info, shell.kind, reinterpret_cast<void*>(first), shell.count);
    Poison(shell.marker->Payload(), shell.marker->MarkerSize() - kHeaderSize);
  }
}

bool Evacuator::Run(Budget& budget) {
  const auto may_go_on = [&] { return !budget.IsSpent() && shell_count_ < shells_.size(); };
  while (HasSources() && may_go_on()) {
    if (source_ == nullptr) {
      Pool& pool = *waiting_.Pop();
      budget.Spend(1, 16);
      // The program may have used up the room since the pool was chosen.
      if (!IsWorthMoving(pool.space) || !CanAfford(copied_bytes_ + pool.occupied)) {
        heap_.pools.Offer(pool);
        continue;
      }
      source_ = &pool;
      copied_bytes_ += pool.occupied;
      cursor_ = pool.begin;
      emptied_bytes_ += pool.end - pool.begin;
    }
    while (cursor_ < source_->end && may_go_on()) {
      Accessor& block = Accessor::At(cursor_);
      const std::size_t size = block.Size();
      if (!block.IsObject() || block.Has(Accessor::kPinned) || Move(block, size, budget)) {
        cursor_ += size;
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
  return !HasSources() && !HasShells();
}

void Evacuator::UpdateMembers(Budget& budget) {
  SlotVisitor updater([&](Slot& slot) {
#if MEMORY_CHECKED
    // Another thread may have stored a local here, whose old stamp only the old address excuses.
    if (BlockOf(slot.bits).IsMarker()) slot.epoch = heap_.sightings.Epoch();
#endif
    if (Arena::SlotOf(AddressOf(slot.bits)).census.markers != 0) slot.bits = Forward(slot.bits);
  });
  heap_.pools.ForEachPool([&](const Pool& pool) {
    budget.Spend(pool.census.objects, 0);
    pool.ForEachBlock([&](Accessor& block) {
      if (block.IsObject() && block.Type().holds_pointers) block.Trace(updater);
      // It outlasts the markers that are about to be freed, so it must not lead through them.
      if (block.IsMarker() && block.IsKept()) block.Keep(block.Current());
    });
  });
  updater.Flush();
}

void Evacuator::ForceUpdate(Budget& budget) {
  heap_.pools.Flush();
  if (HasMoved()) {
    heap_.ForEachTable([](const CellTable& table) {
      table.ForEachTarget([](Cell& cell) { cell.Set(Forward(cell.Bits())); });
    });
    heap_.open_log.FollowMarkers();
    UpdateMembers(budget);
  }
  while (Pool* pool = emptied_.Pop()) {
    pool->ForEachBlock([](const Accessor& block) {
      if (block.IsMarker() ? block.IsKept() : !block.IsGap()) Marks::Set(block.Begin());
    });
    if (heap_.pools.Sweep(*pool)) heap_.pools.Offer(*pool);
  }
}

}  // namespace Memory::Internal
