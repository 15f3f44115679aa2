#include "collector/cycle/Cycle.h"

#include "collector/checks/RootLeaks.h"

namespace Memory::Internal {

void Cycle::Begin(const CyclePlan& plan) {
  heap_.lock.AssertWorldStopped();
  MEMORY_ASSERT(GetPhase() == Phase::kIdle, "a cycle began while another was under way");
  MEMORY_ASSERT(!plan.young || plan.policy == MovePolicy::kNone, "a young cycle cannot move");
  plan_ = plan;
  cards_are_clean_ = pins_are_set_ = moves_cancelled_ = allows_destructors_ = false;
  root_count_ = cells_walked_ = 0;
  heap_.epoch.BeginMarking(plan.young);
  heap_.pools.Condemn();
  heap_.stamps.BeginEpoch();
  marker_.Begin();
  cards_.Begin();
  holders_.Begin(stop_);
  borrows_.Begin();
  evacuator_.Begin(plan);
  ShadeStacks();
  heap_.phase = Phase::kRoots;
}

bool Cycle::NeedsStoppedWorld() const {
  if (GetPhase() != Phase::kMove) return GetPhase() <= Phase::kWeak;
  return !moves_cancelled_ && (evacuator_.HasSources() || plan_.force_update);
}

CycleReport Cycle::Report() const {
  return {.external_bytes = external_bytes_,
          .emptied_bytes = plan_.force_update ? 0 : evacuator_.EmptiedBytes(),
          .revisits = marker_.Retraces() + cells_walked_ / 4,
          .destroyed = destroyer_.GetDestroyed()};
}

void Cycle::UpdateView() {
  heap_.lock.AssertExclusive();
  const Epoch& epoch = heap_.epoch;
  HeapView& view = heap_.view;
  view.access_mask = Detail::kAccessBits | (holders_.IsLogging() ? Detail::kUnloggedBit : 0);
  view.birth_bits = Detail::kObjectBit | epoch.Tag();
  view.card_bit = epoch.IsMarking() ? 0 : epoch.CardBit();
  view.has_stubs = heap_.pools.GetCensus().stubs != 0 || GetPhase() == Phase::kMove;
  view.stamp = heap_.stamps.Current();
  view.oldest_stamps = heap_.stamps.GetOldest();
}

void Cycle::Advance(Budget& budget) {
  if (NeedsStoppedWorld()) heap_.lock.AssertWorldStopped();
  switch (GetPhase()) {
    case Phase::kIdle:
      break;
    case Phase::kRoots:
      if (ShadeRoots(budget)) heap_.phase = Phase::kMark;
      break;
    case Phase::kMark:
      if (Mark(budget)) heap_.phase = Phase::kWeak;
      break;
    case Phase::kWeak:  // Before destructors, so that none can lock a dying object.
      if (ClearWeakCells(budget)) heap_.phase = Phase::kDestroy;
      break;
    case Phase::kDestroy:  // Before sweeping, which erases dead headers and old stubs.
      if (destroyer_.Run(budget)) heap_.phase = Phase::kSweep;
      break;
    case Phase::kSweep:  // Before moving, which needs to know the sparse pools and the gaps.
      if (Sweep(budget)) heap_.phase = Phase::kMove;
      break;
    case Phase::kMove:  // Before releasing, so that copies go into pools that are still resident.
      if (Move(budget)) heap_.phase = Phase::kRelease;
      break;
    case Phase::kRelease:
      if (Release(budget)) heap_.phase = Phase::kIdle;
      break;
  }
}

template <class Visit>
bool Cycle::WalkCells(std::initializer_list<CellTable*> tables, Budget& budget,
                      const Visit& visit) {
  while (!budget.IsSpent()) {
    if (Cell* cell = cell_cursor_.Next()) {
      constexpr std::ptrdiff_t kLookAhead = 16;
      if (cell_cursor_.segment->unused - cell > kLookAhead && HasTarget(cell[kLookAhead].Bits())) {
        PrefetchHeader(cell[kLookAhead].Bits());
      }
      if (HasTarget(cell->Bits())) visit(*cell, tables.begin()[tables_begun_ - 1]->Kind());
      ++cells_walked_;
      budget.Spend(1, 8);
    } else if (tables_begun_ < tables.size()) {
      // A cell that was assigned before the last cycle began has an old target.
      const std::uint64_t since = plan_.young ? heap_.epoch.Number() - 1 : 0;
      cell_cursor_ = tables.begin()[tables_begun_++]->Begin(since);
    } else {
      tables_begun_ = 0;
      return true;
    }
  }
  return false;
}

// The conservative part of a collection: any word of a stack may be a pointer.
void Cycle::ShadeStacks() {
  heap_.stamps.BeginStackScan();
  heap_.ForEachBlockOnStacks([&](Accessor& block, Address where) {
    if (where != kCopiedWord)
      heap_.stamps.NoteOnStack(where == kInjectedWord ? block.Begin() : where);
    marker_.Keep(block);
  });
  heap_.stamps.EndStackScan();
  stacks_shaded_in_ = stop_;
}

bool Cycle::ShadeRoots(Budget& budget) {
  cards_are_clean_ = cards_are_clean_ || cards_.Run(budget);
  if (!cards_are_clean_) return false;
  return WalkCells({&heap_.roots, &heap_.pins}, budget, [&](Cell& cell, CellKind kind) {
    ++root_count_;
    if (kind == CellKind::kRoot && !plan_.young && !warned_of_root_leak_ &&
        IsHeldInHeap(heap_, cell)) {
      roots_put_off_ = true;
    } else {
      marker_.Shade(cell);
    }
  });
}

bool Cycle::ShadePutOffRoots(Budget& budget) {
  if (!std::exchange(shading_put_off_roots_, true)) {
    // The search cannot be split, so a step leaves a large root set to the next Collect.
    constexpr std::size_t kMostRootsSearchedInAStep = 4096;
    if (plan_.force_update || root_count_ <= kMostRootsSearchedInAStep) {
      warned_of_root_leak_ = WarnOfRootLeak(heap_);
    }
  }
  const auto shade = [&](Cell& cell, CellKind /*kind*/) { marker_.Shade(cell); };
  if (!WalkCells({&heap_.roots}, budget, shade)) return false;
  roots_put_off_ = shading_put_off_roots_ = false;
  holders_.Unsettle();
  borrows_.Begin();
  return true;
}

// No barrier sees a store to a local or a container that changes hands, so marking ends only in a
// stop in which those have been looked at and nothing is grey.
bool Cycle::Mark(Budget& budget) {
  if (std::exchange(marked_in_, stop_) != stop_) holders_.BeginStop(budget);
  for (bool in_budget = true; in_budget && marker_.Drain(budget);) {
    if (stacks_shaded_in_ != stop_) {
      ShadeStacks();
    } else if (!holders_.IsSettled(stop_)) {
      in_budget = holders_.Run(stop_, budget);
    } else if (!borrows_.IsDone()) {
      in_budget = borrows_.Run(!allows_destructors_, budget);
    } else if (roots_put_off_) {
      in_budget = ShadePutOffRoots(budget);
    } else {
      EndMarking();
      return true;
    }
  }
  return false;
}

void Cycle::EndMarking() {
  heap_.epoch.EndMarking();
  heap_.stamps.EndMarking(plan_.young, !holders_.KeptRememberedTargets());
  external_bytes_ = marker_.TakeExternalBytes();
  next_to_sweep_ = heap_.pools.FirstCondemned();
  destroyer_.Begin();
}

bool Cycle::ClearWeakCells(Budget& budget) {
  return WalkCells({&heap_.weak}, budget,
                   [&](Cell& cell, CellKind /*kind*/) { cell.Set(heap_.Refresh(cell.Bits())); });
}

bool Cycle::Sweep(Budget& budget) {
  while (next_to_sweep_ != nullptr && !budget.IsSpent()) {
    const HeapGuard guard(heap_.lock);
    Pool& pool = *std::exchange(next_to_sweep_, heap_.pools.NextCondemned(*next_to_sweep_));
    if (heap_.pools.Sweep(pool)) evacuator_.Consider(pool);
    budget.Spend(1, Budget::kEffortBetweenReadings);
  }
  return next_to_sweep_ == nullptr;
}

// A pin that is made after the walk sets its own bit. A stub that a stack names must outlast a
// force-update.
bool Cycle::PinAll(Budget& budget) {
  const auto pin = [](const Cell& cell, CellKind /*kind*/) { Pin(BlockOf(cell.Bits())); };
  pins_are_set_ = pins_are_set_ || WalkCells({&heap_.pins}, budget, pin);
  if (!pins_are_set_) return false;
  heap_.ForEachBlockOnStacks([](Accessor& block, Address /*where*/) {
    Pin(block.Current());
    Pin(block);
  });
  return true;
}

bool Cycle::Move(Budget& budget) {
  if (moves_cancelled_) {
    evacuator_.Cancel();
    cell_cursor_ = {};
    tables_begun_ = 0;
    return true;
  }
  const bool moves = evacuator_.HasSources() || (plan_.force_update && evacuator_.HasStubsToFree());
  if ((moves && !PinAll(budget)) || !evacuator_.Run(budget)) return false;
  if (plan_.force_update) evacuator_.ForceUpdate(budget);
  return true;
}

bool Cycle::Release(Budget& budget) {
  while (!budget.IsSpent()) {
    const HeapGuard guard(heap_.lock);
    bool released = heap_.pools.Supply().ReleaseSome(plan_.spare_bytes) != 0;
    // The next young cycle is soon, and will want the same lists again.
    if (!plan_.young) {
      released = released || marker_.ReleaseSome() || holders_.ReleaseSome() ||
                 destroyer_.Pointers().ReleaseSome();
      heap_.ForEachTable(
          [&](CellTable& table) { released = released || table.ReleaseSpareSegment(); });
    }
    if (!released) return true;
    budget.Spend(1, Budget::kEffortBetweenReadings);
  }
  return false;
}

}  // namespace Memory::Internal
