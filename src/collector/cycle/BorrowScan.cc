#include "collector/cycle/BorrowScan.h"

#include <algorithm>

namespace Memory::Internal {

void BorrowScan::Start(bool spare_all) {
  bool complete = true;
  borrows_.Truncate(0);
  pages_.reset();
  heap_.stacks.ForEachAddress([&](Address address, Address /*where*/) {
    if (!Arena::Contains(address) && !Arena::Contains(address - 1)) {
      complete &= borrows_.Push(address);
      pages_[address / kPageSize % pages_.size()] = true;
    }
  });
  std::ranges::sort(borrows_.Items());
  // If memory ran out, any of them may be borrowed from.
  spares_all_ = spare_all || !complete;
  pool_ = spares_all_ || !borrows_.Items().empty() ? heap_.pools.FirstCondemned() : nullptr;
  cursor_ = 0;
  discoveries_ = marker_.Discoveries();
  stage_ = Stage::kWalking;
}

// An iterator may point just past the end.
void BorrowScan::TakeStorage(Address begin, std::size_t size) {
  const Address page = begin / kPageSize;
  if (page == (begin + size) / kPageSize && !pages_[page % pages_.size()]) return;
  const auto next = std::ranges::lower_bound(borrows_.Items(), begin);
  is_borrowed_ |= next != borrows_.Items().end() && *next - begin <= size;
  effort_ += 2;
}

// False if some of an array's elements are left.
bool BorrowScan::Examine(Accessor& block) {
  constexpr std::size_t kElementsAtOnce = 64;
  is_borrowed_ = spares_all_;
  if (!block.IsObject() || heap_.epoch.IsKept(block.Begin())) return true;
  if (!is_borrowed_ && block.Type().info->traits.owns_memory && next_element_ < block.Count()) {
    const std::size_t count = std::min(kElementsAtOnce, block.Count() - next_element_);
    block.Trace(*this, std::exchange(next_element_, next_element_ + count), count);
    effort_ += count;
    if (!is_borrowed_ && next_element_ < block.Count()) return false;
  }
  if (is_borrowed_) marker_.Shade(block);
  return true;
}

bool BorrowScan::Run(bool spare_all, Budget& budget) {
  heap_.lock.AssertWorldStopped();
  if (stage_ != Stage::kWalking) Start(spare_all);
  WalkPlainContainers(heap_.MayWalkPlainContainers());
  for (; pool_ != nullptr; pool_ = heap_.pools.NextCondemned(*pool_), cursor_ = 0) {
    if (!pool_->space.HasDestructors()) continue;
    if (cursor_ == 0) {
      if (budget.IsSpent()) return false;
      const bool has_white = heap_.pools.CountSurvivors(*pool_) != pool_->census.Blocks();
      cursor_ = has_white ? pool_->begin : pool_->end;
      budget.Spend(1, 64);
    }
    for (bool first = true; cursor_ < pool_->end; first = false) {
      if (!first && budget.IsOutOfTime()) return false;
      __builtin_prefetch(reinterpret_cast<void*>(cursor_ + 8 * kCacheLine));
      Accessor& block = Accessor::At(cursor_);
      if (Examine(block)) {
        cursor_ = block.End();
        next_element_ = 0;
      }
      budget.Spend(0, 2 + std::exchange(effort_, 0));
    }
  }
  stage_ = Stage::kDone;
  return true;
}

}  // namespace Memory::Internal
