#include "collector/cycle/HolderRescan.h"

namespace Memory::Internal {
namespace {

using Detail::kUnloggedBit;
using Detail::kUntouchedBit;

// About what Tuning::rescan_limit takes.
constexpr std::chrono::microseconds kTimeForAPass{500};
constexpr std::size_t kPoolsNotWorthAWait = 4;

// The objects of a pool that the cycle keeps so far.
template <class Visit>
void ForEachKept(const Epoch& epoch, const Pool& pool, const Visit& visit) {
  const auto visit_object = [&](Accessor& block) {
    if (block.IsObject()) visit(block);
  };
  if (pool.epoch.load(std::memory_order_relaxed) == epoch.Number()) {
    return pool.ForEachBlock(visit_object);
  }
  Marks::ForEach(pool, visit_object);
  if (epoch.IsYoung()) Tenure::ForEach(pool, visit_object);
}

}  // namespace

void HolderRescan::Begin(std::uint64_t stop) {
  MEMORY_ASSERT(log_.Size() == 0, "the last marking left holders in the log");
  const bool young = heap_.epoch.IsYoung();
  stage_ = !young || HasRemembered() ? Stage::kBeforePass : Stage::kSettled;
  // A young cycle must look at the old holders even if the program never runs.
  exact_stop_ = young ? 0 : stop;
  first_pass_ = !young;
  log_is_whole_ = true;
  waited_ = kept_remembered_ = false;
  too_many_for_young_ &= young;
}

bool HolderRescan::HasRemembered() const {
  const PoolManager& pools = heap_.pools;
  for (Pool* pool = pools.FirstCondemned(); pool != nullptr; pool = pools.NextCondemned(*pool)) {
    if (pool->has_remembered.load(std::memory_order_relaxed)) return true;
  }
  return false;
}

// The checked build would take a slot that no pass has stamped for a stray.
bool HolderRescan::MustBeExact() const {
  return !heap_.epoch.IsYoung() &&
         (has_raw_transfers_ || !log_is_whole_ || (kChecked && !heap_.is_tuned));
}

bool HolderRescan::IsSettled(std::uint64_t stop) {
  MEMORY_ASSERT(!marker_.HasGrey(), "holders are traced again only when nothing is grey");
  if (stage_ == Stage::kSettled) return true;
  if (stage_ == Stage::kPassed) return !MustBeExact();
  if (stop != exact_stop_) {
    return stage_ == Stage::kExact && marker_.Discoveries() == exact_discoveries_;
  }
  stage_ = Stage::kExact;
  exact_discoveries_ = marker_.Discoveries();
  return true;
}

void HolderRescan::Unsettle() {
  if (stage_ == Stage::kExact) stage_ = Stage::kBeforePass;
}

Word HolderRescan::BarrierBit() const {
  if (!heap_.epoch.IsMarking() || heap_.epoch.IsYoung()) return 0;
  if (stage_ == Stage::kPassing || stage_ == Stage::kPassed) return kUnloggedBit;
  return first_pass_ ? kUntouchedBit : 0;
}

void HolderRescan::NoteAccess(Accessor& holder) {
  const Word bit = BarrierBit();
  if (!holder.Has(bit)) return;
  if (bit == kUntouchedBit) return holder.Clear(bit);
  const HeapGuard guard(heap_.lock);
  if (!holder.Has(bit)) return;
  if (log_.Push(holder)) {
    holder.Clear(bit);
  } else {
    log_is_whole_ = false;
  }
}

// This takes no account of the budget: a container must be seen wherever it is at each safe point.
// The work is in proportion to what the program has done since the last one.
void HolderRescan::DrainLog(Budget& budget) {
  while (Accessor* holder = log_.Pop()) {
    holder->Set(kUnloggedBit);
    if (!holder->IsObject()) continue;
    marker_.Shade(*holder);
    marker_.Retrace(*holder);
  }
  marker_.Flush();
  log_effort_ = marker_.TakeEffort();
  budget.Spend(0, log_effort_);
}

// Gives the effort.
std::size_t HolderRescan::RescanNextPool() {
  const Pool& pool = *std::exchange(next_pool_, HolderPoolList::Next(*next_pool_));
  const bool is_new = pool.epoch.load(std::memory_order_relaxed) == heap_.epoch.Number();
  // A holder that is grey has yet to be traced at all, so what it holds shows nothing.
  const bool is_telling = first_pass_ && !is_new && !marker_.HasGrey();
  const std::uint64_t before = marker_.Discoveries();
  bool any_touched = false;
  ForEachKept(heap_.epoch, pool, [&](const Accessor& holder) {
    any_touched |= !holder.Has(kUntouchedBit);
    if (holder.Has(kUntouchedBit)) marker_.Retrace(holder);
  });
  marker_.Flush();
  has_raw_transfers_ |= is_telling && marker_.Discoveries() != before;
  if (any_touched) {
    ForEachKept(heap_.epoch, pool, [&](Accessor& holder) {
      if (holder.Has(kUntouchedBit)) return;
      holder.Set(kUntouchedBit);
      marker_.Retrace(holder);
    });
    marker_.Flush();
  }
  return 16 + marker_.TakeEffort();
}

// A pass gets the start of a step, rather than run over the end of one.
bool HolderRescan::ShouldWait(const Budget& budget) {
  std::size_t pools = 0;
  for (const Pool* pool = heap_.pools.FirstHolderPool();
       pool != nullptr && pools <= kPoolsNotWorthAWait; pool = HolderPoolList::Next(*pool)) {
    ++pools;
  }
  waited_ = !waited_ && pools > kPoolsNotWorthAWait && budget.EndsWithin(kTimeForAPass);
  return waited_;
}

bool HolderRescan::StartPass(std::uint64_t stop, Budget& budget) {
  const bool young = heap_.epoch.IsYoung();
  if (!young || !too_many_for_young_) {
    if (stage_ == Stage::kBeforePass && ShouldWait(budget)) {
      budget.RunOut();
      return false;
    }
    heap_.pools.Flush();
    next_pool_ = heap_.pools.FirstHolderPool();
    // A full cycle's pass will go on anyway, so it may as well use what time the step has left.
    for (std::size_t effort = 0;
         next_pool_ != nullptr && (effort < heap_.tuning.rescan_limit || MustBeExact() ||
                                   (!young && !heap_.is_tuned && budget.HasTimeLeft()));) {
      const std::size_t more = RescanNextPool();
      effort += more;
      budget.Spend(0, more);
    }
    if (next_pool_ == nullptr) {
      stage_ = Stage::kExact;
      exact_stop_ = stop;
      exact_discoveries_ = marker_.Discoveries() - (marker_.HasGrey() ? 1 : 0);
      first_pass_ = false;
      return true;
    }
  }
  stage_ = young ? Stage::kRemembering : Stage::kPassing;
  if (young) next_pool_ = heap_.pools.FirstCondemned();
  too_many_for_young_ = true;
  return true;
}

// It does at least as much as the log took, so that a busy program cannot hold it up for long.
bool HolderRescan::ContinuePass(Budget& budget) {
  heap_.pools.Flush();
  while (next_pool_ != nullptr && !MustBeExact()) {
    if (marker_.HasGrey()) return true;
    if (budget.IsSpent() && log_effort_ == 0) return false;
    const std::size_t effort = RescanNextPool();
    log_effort_ -= std::min(log_effort_, effort);
    budget.Spend(budget.IsSpent() ? 0 : 1, effort);
  }
  stage_ = Stage::kPassed;
  first_pass_ = false;
  return true;
}

bool HolderRescan::ShadeRemembered(Budget& budget) {
  kept_remembered_ = true;
  for (; next_pool_ != nullptr; next_pool_ = heap_.pools.NextCondemned(*next_pool_)) {
    if (!next_pool_->has_remembered.load(std::memory_order_relaxed)) continue;
    if (budget.IsSpent()) return false;
    Remembered::ForEach(*next_pool_, [&](Accessor& block) { marker_.Keep(block); });
    budget.Spend(1, Budget::kEffortBetweenReadings);
  }
  stage_ = Stage::kSettled;
  return true;
}

bool HolderRescan::Run(std::uint64_t stop, Budget& budget) {
  heap_.lock.AssertWorldStopped();
  if (stage_ == Stage::kRemembering) return ShadeRemembered(budget);
  return stage_ == Stage::kPassing ? ContinuePass(budget) : StartPass(stop, budget);
}

}  // namespace Memory::Internal
