#include "collector/Destroyer.h"

#include <algorithm>

namespace Memory::Internal {
namespace {

constexpr std::size_t kDestructorEffort = Budget::kEffortBetweenReadings / 2;

}  // namespace

void Destroyer::Begin(Pool* first) {
  pool_ = first;
  cursor_ = destroyed_bytes_ = owned_bytes_ = 0;
}

double Destroyer::OwnedPerByte() const {
  return static_cast<double>(owned_bytes_) /
         static_cast<double>(std::max<std::size_t>(destroyed_bytes_, 1));
}

// An array is destroyed from its end, an element at a time. True when nothing of it is left.
bool Destroyer::DestroySome(Accessor& object, Reflection::Tracer& condemner) {
  const std::size_t count = object.Count();
  if (count == 0) return true;
  const ManagedType& type = object.Type();
  object.Trace(condemner, count - 1, 1);
  condemner.Flush();
  if (type.is_array) --object.Array().size;
  type.info->destructor(object.Element(count - 1), 1);
  return count == 1;
}

bool Destroyer::Run(Budget& budget) {
  SlotVisitor condemner([this](Slot& slot) {
    heap_.sightings.Stamp(slot);
    slot.bits = Forward(slot.bits);
    const Accessor& target = BlockOf(slot.bits);
    if (heap_.pools.IsDead(target)) slot.bits = DeadPointerTo(target);
  });

  while (pool_ != nullptr && !budget.IsSpent()) {
    if (cursor_ == 0) {
      const bool has_dying =
          HasDestructors(pool_->space) && Marks::Count(*pool_) != pool_->census.Blocks();
      cursor_ = has_dying ? pool_->begin : pool_->end;
      budget.Spend(1, 64);
    }
    while (cursor_ < pool_->end && !budget.IsSpent()) {
      Accessor& block = Accessor::At(cursor_);
      if (block.IsObject() && heap_.pools.IsDead(block)) {
        const bool gone = DestroySome(block, condemner);
        budget.Spend(1, kDestructorEffort);
        if (!gone) continue;
        destroyed_bytes_ += block.Size();
      } else {
        budget.Spend(0, 1);
      }
      cursor_ = block.End();
    }
    if (cursor_ < pool_->end) break;
    pool_ = PoolList::Next(*pool_);
    cursor_ = 0;
  }
  owned_bytes_ += condemner.TakeOwnedBytes();
  return pool_ == nullptr;
}

}  // namespace Memory::Internal
