#include "collector/cycle/HolderRescan.h"

#include <algorithm>

#include "collector/state/StalePointers.h"

namespace Memory::Internal {
namespace {

using Detail::kUnloggedBit;

// About what Tuning::rescan_limit takes.
constexpr std::chrono::microseconds kTimeForAPass{500};
constexpr std::size_t kCostlyLog = Tuning().rescan_limit;
constexpr std::size_t kPoolsNotWorthAWait = 4;

}  // namespace

void HolderRescan::Begin(std::uint64_t stop) {
  MEMORY_ASSERT(log_.Size() == 0, "the last marking left holders in the log");
  const bool young = heap_.epoch.IsYoung();
  stage_ = !young || HasRemembered() ? Stage::kBeforePass : Stage::kSettled;
  // A young cycle must look at the old holders even if the program never runs.
  exact_stop_ = young ? 0 : stop;
  log_size_before_ = 0;
  log_is_whole_ = true;
  log_is_costly_ = has_been_exact_ = waited_ = kept_remembered_ = false;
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
         (has_raw_transfers_ || !log_is_whole_ || log_is_costly_ || (kChecked && !heap_.is_tuned));
}

bool HolderRescan::IsSettled(std::uint64_t stop) {
  MEMORY_ASSERT(!marker_.HasGrey(), "holders are traced again only when nothing is grey");
  if (stage_ == Stage::kSettled) return true;
  if (stage_ == Stage::kPassed) {
    // One exact pass ends the logging, which is better than many steps that are nearly as long.
    log_is_costly_ = log_effort_ >= std::max(kCostlyLog, pass_effort_ / 4);
    return !MustBeExact();
  }
  if (stop != exact_stop_) {
    return stage_ == Stage::kExact && marker_.Discoveries() == exact_discoveries_;
  }
  stage_ = Stage::kExact;
  has_been_exact_ = true;
  exact_discoveries_ = marker_.Discoveries();
  return true;
}

void HolderRescan::Unsettle() {
  if (stage_ == Stage::kExact) stage_ = Stage::kBeforePass;
}

bool HolderRescan::IsLogging() const {
  return heap_.epoch.IsMarking() && !heap_.epoch.IsYoung() && stage_ != Stage::kExact;
}

// It only logs: the program may be in the middle of changing this holder's containers.
void HolderRescan::NoteAccess(Accessor& holder) {
  if (!IsLogging()) return;
  const HeapGuard guard(heap_.lock);
  if (!holder.Has(kUnloggedBit)) return;
  if (log_.Push(holder)) {
    holder.Clear(kUnloggedBit);
  } else {
    log_is_whole_ = false;
  }
}

// This costs time but no units, since the program's own work decides how much there is. True if the
// log is empty.
bool HolderRescan::TraceLog(Budget& budget, bool whole) {
  do {
    for (int batch = 0; batch < 16; ++batch) {
      Accessor* holder = log_.Pop();
      if (holder == nullptr) break;
      log_.PrefetchBelowTop();
      holder->Set(kUnloggedBit);
      if (!holder->IsObject()) continue;
      marker_.Shade(*holder);
      marker_.Retrace(*holder);
    }
    if (log_.Size() == 0) marker_.Flush();
    const std::size_t effort = marker_.TakeEffort();
    log_effort_ += effort;
    budget.Spend(0, effort);
  } while (log_.Size() != 0 && (whole || !budget.IsOutOfTime()));
  marker_.Flush();
  return log_.Size() == 0;
}

// Once the pass has begun, a container must be seen wherever it is at each safe point.
void HolderRescan::BeginStop(Budget& budget) {
  log_effort_ = 0;
  if (stage_ != Stage::kBeforePass) TraceLog(budget, true);
}

// Of those that the cycle keeps so far.
Accessor* HolderRescan::NextHolder() {
  for (; next_pool_ != nullptr; next_pool_ = HolderPoolList::Next(*next_pool_), cursor_ = 0) {
    const Pool& pool = *next_pool_;
    const bool keeps_all = pool.epoch.load(std::memory_order_relaxed) == heap_.epoch.Number();
    const Address end = pool.kind == PoolKind::kLarge ? pool.begin + 1 : pool.end;
    for (cursor_ = std::max(cursor_, pool.begin); cursor_ < end;) {
      if (!keeps_all) {
        const Address old = heap_.epoch.IsYoung() ? Tenure::Next(cursor_, end) : end;
        cursor_ = Marks::Next(cursor_, old);
        if (cursor_ == end) break;
      }
      Accessor& block = Accessor::At(cursor_);
      __builtin_prefetch(reinterpret_cast<void*>(cursor_ + 8 * kCacheLine));
      cursor_ = keeps_all ? block.End() : cursor_ + kGranule;
      if (block.IsObject()) return &block;
    }
  }
  return nullptr;
}

// Gives the effort.
std::size_t HolderRescan::RescanSome() {
  // A holder that is grey has yet to be traced at all, so what it holds shows nothing.
  const bool is_telling = !heap_.epoch.IsYoung() && !has_been_exact_ && !marker_.HasGrey();
  const std::uint64_t before = marker_.Discoveries();
  const std::size_t most = std::min(Budget::kEffortBetweenReadings, heap_.tuning.rescan_limit);
  std::size_t effort = 0;
  do {
    const Accessor* holder = NextHolder();
    if (holder == nullptr) break;
    marker_.Retrace(*holder);
    effort += marker_.TakeEffort();
  } while (effort < most);
  marker_.Flush();
  has_raw_transfers_ |= is_telling && marker_.Discoveries() != before;
  effort += marker_.TakeEffort();
  pass_effort_ += effort;
  return effort;
}

// A pass gets the start of a step, rather than run over the end of one.
bool HolderRescan::ShouldWait(const Budget& budget) {
  std::size_t pools = 0;
  for (const Pool* pool = heap_.pools.FirstHolderPool();
       pool != nullptr && pools <= kPoolsNotWorthAWait; pool = HolderPoolList::Next(*pool)) {
    ++pools;
  }
  return pools > kPoolsNotWorthAWait && budget.EndsWithin(kTimeForAPass) &&
         !std::exchange(waited_, true);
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
    cursor_ = pass_effort_ = 0;
    // A full cycle's pass will go on anyway, so it may as well use what time the step has left.
    for (std::size_t effort = 0;
         next_pool_ != nullptr && (effort < heap_.tuning.rescan_limit || MustBeExact() ||
                                   (!young && !heap_.is_tuned && budget.HasTimeLeft()));) {
      const std::size_t more = RescanSome();
      effort += more;
      budget.Spend(0, more);
    }
    // The last holder may itself have passed the limit.
    if (const Accessor* next = NextHolder()) cursor_ = next->Begin();
    if (next_pool_ == nullptr) {
      stage_ = Stage::kExact;
      exact_stop_ = stop;
      exact_discoveries_ = marker_.Discoveries() - (marker_.HasGrey() ? 1 : 0);
      has_been_exact_ = true;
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
    const std::size_t effort = RescanSome();
    log_effort_ -= std::min(log_effort_, effort);
    budget.Spend(budget.IsSpent() ? 0 : 1, effort);
  }
  stage_ = Stage::kPassed;
  if (!MustBeExact()) NoteInexactPass();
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
  if (stage_ == Stage::kPassing) return ContinuePass(budget);
  if (log_.Size() == 0) return StartPass(stop, budget);
  // A log that the program fills as fast as steps empty it is finished now.
  const bool is_growing = log_size_before_ != 0 && log_.Size() >= log_size_before_;
  log_size_before_ = log_.Size();
  return TraceLog(budget, is_growing);
}

}  // namespace Memory::Internal
