#include "collector/cycle/Destroyer.h"

#include <algorithm>

namespace Memory::Internal {
namespace {

constexpr std::size_t kDestructorEffort = Budget::kEffortBetweenReadings / 4;
constexpr std::size_t kBatchBytes = 2048;

}  // namespace

void Destroyer::Begin() {
  StartWalk();
  takes_dependents_ = false;
  destroyed_ = {};
}

void Destroyer::StartWalk() {
  pool_ = heap_.pools.FirstCondemned();
  cursor_ = 0;
}

bool Destroyer::NeedsDestroying(const Accessor& block) const {
  return block.IsObject() && block.Tag() != 0 && heap_.epoch.IsDead(block) &&
         block.Type().info->destructor != nullptr;
}

// Several objects at once, so that their cache misses overlap. A dependent that no holder has led
// to yet is a batch by itself, since a later one may be its holder.
void Destroyer::AddBatch(Budget& budget) {
  const Address end = std::min(pool_->end, cursor_ + kBatchBytes);
  for (Address line = end; line < std::min(pool_->end, end + kBatchBytes); line += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<void*>(line));
  }
  for (added_ = cursor_; added_ < end && pointers_.Effort() < Budget::kEffortBetweenReadings;) {
    Accessor& block = Accessor::At(added_);
    const bool dying = NeedsDestroying(block) && !block.Has(Accessor::kRewritten);
    const bool alone = dying && block.Type().IsDependent();
    if (alone && added_ != cursor_) break;
    if (dying) pointers_.Add(block);
    added_ = block.End();
    if (alone) break;
  }
  budget.Spend(0, (added_ - cursor_) / kGranule);
  is_ready_ = false;
}

// An array is destroyed from its end, an element at a time. True when nothing of it is left.
bool Destroyer::DestroySome(Accessor& block, Budget& budget) {
  heap_.lock.AssertNotHeld();
  const std::size_t count = block.Count();
  const ManagedType& type = block.Type();
  if (count != 0) {
    if (type.is_array) --block.Array().size;
    type.info->destructor(block.Element(count - 1), 1);
  }
  budget.Spend(1, kDestructorEffort);
  if (type.is_array && block.Count() != 0) return false;
  destroyed_.bytes += block.Size();
  // Empty storage does no harm. A pointer to anything else is stale from now on.
  if (type.kind != BlockKind::kStorage) block.EraseTag();
  return true;
}

bool Destroyer::WalkPool(Budget& budget) {
  if (cursor_ == 0) {
    const bool has_dying = pool_->space.HasDestructors() &&
                           heap_.pools.CountSurvivors(*pool_) != pool_->census.Blocks();
    cursor_ = added_ = has_dying ? pool_->begin : pool_->end;
    budget.Spend(1, 64);
  }
  while (cursor_ < pool_->end && !budget.IsSpent()) {
    if (cursor_ == added_) AddBatch(budget);
    is_ready_ = is_ready_ || pointers_.Finish(budget);
    if (!is_ready_) return false;
    Accessor& block = Accessor::At(cursor_);
    if (!NeedsDestroying(block) || block.Type().IsDependent() != takes_dependents_ ||
        DestroySome(block, budget)) {
      cursor_ = block.End();
    }
  }
  return cursor_ == pool_->end;
}

bool Destroyer::DestroyDependents(Budget& budget) {
  while (!budget.IsSpent()) {
    if (dependent_ == nullptr) dependent_ = pointers_.TakeWaitingDependent();
    if (dependent_ == nullptr) return true;
    if (!NeedsDestroying(*dependent_) || DestroySome(*dependent_, budget)) dependent_ = nullptr;
  }
  return false;
}

bool Destroyer::Run(Budget& budget) {
  MEMORY_ASSERT(!heap_.epoch.IsMarking(), "destructors cannot run during marking");
  pointers_.WalkPlainContainers(heap_.MayWalkPlainContainers());
  bool finished = false;
  while (!finished && !budget.IsSpent()) {
    if (pool_ != nullptr) {
      if (!WalkPool(budget)) break;
      pool_ = heap_.pools.NextCondemned(*pool_);
      cursor_ = 0;
    } else if (DestroyDependents(budget)) {
      takes_dependents_ = pointers_.TakeListIsIncomplete();
      finished = !takes_dependents_;
      if (!finished) StartWalk();
    }
  }
  destroyed_.owned_bytes += pointers_.TakeOwnedBytes();
  return finished;
}

}  // namespace Memory::Internal
