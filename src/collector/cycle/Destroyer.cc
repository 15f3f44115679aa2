#include "collector/cycle/Destroyer.h"

#include <algorithm>

namespace Memory::Internal {
namespace {

constexpr std::size_t kDestructorEffort = Budget::kEffortBetweenReadings / 4;
constexpr std::size_t kBatchBytes = 2048;

}  // namespace

void Destroyer::Begin(Pool* first) {
  pool_ = first;
  cursor_ = 0;
  toll_ = {};
}

void Destroyer::Take(std::span<Slot* const> slots) {
  effort_ += slots.size();
  for (const Slot* slot : slots) {
    if (HasTarget(slot->bits)) PrefetchHeader(slot->bits);
  }
  for (Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    heap_.sightings.Stamp(*slot);
    slot->bits = Forward(slot->bits);
    const Accessor& target = BlockOf(slot->bits);
    if (heap_.pools.IsDead(target)) slot->bits = DeadPointerTo(target);
  }
}

bool Destroyer::IsDying(const Accessor& block) const {
  return block.IsObject() && heap_.pools.IsDead(block);
}

// Several objects at once, so that their cache misses overlap. An array may be huge, so its
// elements are prepared one by one.
void Destroyer::PrepareBatch(Budget& budget) {
  const Address end = std::min(pool_->end, cursor_ + kBatchBytes);
  for (Address line = end; line < std::min(pool_->end, end + kBatchBytes); line += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<void*>(line));
  }
  for (prepared_ = cursor_; prepared_ < end && effort_ < Budget::kEffortBetweenReadings;) {
    const Accessor& block = Accessor::At(prepared_);
    if (IsDying(block) && !block.Type().is_array) {
      heap_.sightings.Renew(block);
      block.Trace(*this);
    }
    prepared_ = block.End();
  }
  Flush();
  budget.Spend(0, Budget::kEffortBetweenReadings / 2 + std::exchange(effort_, 0));
}

// An array is destroyed from its end, an element at a time. True when nothing of it is left.
bool Destroyer::DestroySome(Accessor& object) {
  const std::size_t count = object.Count();
  if (count == 0) return true;
  const ManagedType& type = object.Type();
  if (type.is_array) {
    heap_.sightings.RenewElement(object, count - 1);
    object.Trace(*this, count - 1, 1);
    Flush();
    --object.Array().size;
  }
  type.info->destructor(object.Element(count - 1), 1);
  return count == 1;
}

bool Destroyer::Run(Budget& budget) {
  while (pool_ != nullptr && !budget.IsSpent()) {
    if (cursor_ == 0) {
      const bool has_dying = HasDestructors(pool_->space) &&
                             heap_.pools.CountSurvivors(*pool_) != pool_->census.Blocks();
      cursor_ = prepared_ = has_dying ? pool_->begin : pool_->end;
      budget.Spend(1, 64);
    }
    while (cursor_ < pool_->end && !budget.IsSpent()) {
      if (cursor_ == prepared_) PrepareBatch(budget);
      Accessor& block = Accessor::At(cursor_);
      if (IsDying(block)) {
        const bool gone = DestroySome(block);
        budget.Spend(1, kDestructorEffort + std::exchange(effort_, 0));
        if (!gone) continue;
        toll_.bytes += block.Size();
      }
      cursor_ = block.End();
    }
    if (cursor_ < pool_->end) break;
    pool_ = heap_.pools.NextCondemned(*pool_);
    cursor_ = 0;
  }
  toll_.owned_bytes += TakeOwnedBytes();
  return pool_ == nullptr;
}

}  // namespace Memory::Internal
