#include "collector/cycle/DyingPointers.h"

#include <algorithm>

namespace Memory::Internal {

void DyingPointers::Take(std::span<Slot* const> slots) {
  effort_ += slots.size();
  for (const Slot* slot : slots) {
    if (HasTarget(slot->bits)) PrefetchHeader(slot->bits);
  }
  for (Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    heap_.stamps.StampDying(*slot);
    slot->bits = Forward(slot->bits);
    Accessor& target = BlockOf(slot->bits);
    if (!heap_.epoch.IsDead(target)) continue;
    // A pointer to an element has an offset, and is no more an owner than a pointer to an object.
    const bool is_owner =
        target.IsObject() && target.Type().IsDependent() && OffsetOf(slot->bits) == 0;
    const bool in_container = !Arena::Contains(reinterpret_cast<Address>(slot));
    if (is_owner && (!in_container || in_containers_.Push(target))) {
      const bool is_shared = target.Has(Accessor::kRewritten) &&
                             (target.Type().kind == BlockKind::kClosure || is_in_last_);
      is_in_backlog_&& is_shared ? PutLast(target) : Add(target);
    } else {
      slot->bits = DeadPointerTo(target);
    }
  }
}

// It is traced again, so that its own dependents follow it.
void DyingPointers::PutLast(Accessor& dependent) {
  if (dependent.Has(Accessor::kLast) || !last_.Push(dependent)) return;
  dependent.Set(Accessor::kLast);
  if (dependent.Type().holds_pointers && !Deferred::Test(dependent.Begin()))
    backlog_.Add(dependent);
}

Accessor* DyingPointers::TakeWaitingDependent() {
  while (Accessor* dependent = waiting_.Pop()) {
    if (!dependent->Has(Accessor::kLast)) return dependent;
  }
  while (Accessor* dependent = last_.Pop()) {
    dependent->Clear(Accessor::kLast);
    incomplete_ |= !waiting_.Push(*dependent);
  }
  return waiting_.Pop();
}

void DyingPointers::Add(Accessor& dying) {
  MEMORY_ASSERT_SLOW(heap_.epoch.IsDead(dying), "a survivor's pointers are being rewritten");
  const ManagedType& type = dying.Type();
  if (type.kind == BlockKind::kObject) return dying.Trace(*this);
  if (dying.Has(Accessor::kRewritten)) return;
  dying.Set(Accessor::kRewritten);
  if (type.trace != nullptr) backlog_.Add(dying);
  if (type.IsDependent() && type.info->destructor != nullptr) incomplete_ |= !found_.Push(dying);
}

bool DyingPointers::Finish(Budget& budget) {
  constexpr std::size_t kElementsAtOnce = 64;
  for (Flush(); HasWork(); Flush()) {
    budget.Spend(0, std::exchange(effort_, 0));
    if (current_ == nullptr) current_ = backlog_.Take();
    is_in_backlog_ = true;
    is_in_last_ = current_->Has(Accessor::kLast);
    const std::size_t count = std::min(kElementsAtOnce, current_->Count() - next_element_);
    current_->Trace(*this, std::exchange(next_element_, next_element_ + count), count);
    effort_ += 4 + count;
    if (next_element_ == current_->Count()) {
      current_ = nullptr;
      next_element_ = 0;
    }
    if (!budget.IsOutOfTime()) continue;
    Flush();
    if (HasWork()) return false;
  }
  budget.Spend(0, std::exchange(effort_, 0));
  is_in_backlog_ = false;
  kept_any_ |= in_containers_.Size() != 0;
  while (Accessor* dependent = in_containers_.Pop()) Rescue(*dependent);
  // A dependent is found after its holder, or else by an earlier call. So the latest call's go
  // first, in the order in which they were found.
  while (Accessor* dependent = found_.Pop()) incomplete_ |= !waiting_.Push(*dependent);
  return true;
}

// Its pointers have been rewritten, so they name only survivors and further dependents.
void DyingPointers::Rescue(Accessor& dependent) {
  MEMORY_ASSERT(!HasWork(), "a destructor ran before its object was ready");
  const auto keep = [&](Accessor& block) {
    if (!block.IsObject() || !block.Has(Accessor::kRewritten) || block.Tag() == 0) return;
    block.Clear(Accessor::kRewritten);
    Marks::Set(block.Begin());
    if (block.Type().holds_pointers) backlog_.Add(block);
  };
  SlotVisitor keeper([&](const Slot& slot) { keep(BlockOf(slot.bits)); });
  keep(dependent);
  while (const Accessor* block = backlog_.Take()) {
    block->Trace(keeper);
    keeper.Flush();
  }
}

}  // namespace Memory::Internal
