#include "collector/cycle/Cycle.h"

#include <mutex>

#include "collector/checks/RootLeaks.h"

namespace Memory::Internal {

void Cycle::Begin(const CyclePlan& plan) {
  plan_ = plan;
  moves_cancelled_ = false;
  root_count_ = cells_walked_ = 0;
  heap_.pools.BeginMarking(plan.young);
  heap_.open_log.BeginEpoch(plan.young);
  heap_.sightings.BeginEpoch();
  marker_.Begin();
  evacuator_.Begin(plan.policy, plan.force_update, plan.spare_bytes);
  stack_.OpenNamed(marker_, opener_);
  heap_.open_pins.ForEachTarget([&](Cell& cell) {
    marker_.Shade(cell);
    if (HasTarget(cell.Bits())) opener_.Open(BlockOf(cell.Bits()));
  });
  phase_ = Phase::kRoots;
}

bool Cycle::NeedsStoppedWorld() const {
  if (phase_ != Phase::kMove) return phase_ <= Phase::kWeak;
  return !moves_cancelled_ && (evacuator_.HasSources() || plan_.force_update);
}

CycleReport Cycle::Report() const {
  return {.external_bytes = external_bytes_,
          .emptied_bytes = plan_.force_update ? 0 : evacuator_.EmptiedBytes(),
          .revisits = marker_.Rescans() + cells_walked_ / 4,
          .toll = destroyer_.GetToll()};
}

void Cycle::Advance(Budget& budget) {
  switch (GetPhase()) {
    case Phase::kIdle:
      break;
    case Phase::kRoots:
      if (ShadeRoots(budget)) phase_ = Phase::kMark;
      break;
    case Phase::kMark:
      if (Mark(budget)) phase_ = Phase::kWeak;
      break;
    case Phase::kWeak:  // Before destructors, so that none can lock a dying object.
      if (SettleCells(budget)) phase_ = Phase::kDestroy;
      break;
    case Phase::kDestroy:  // Before sweeping, which erases dead headers and old markers.
      if (destroyer_.Run(budget)) phase_ = Phase::kSweep;
      break;
    case Phase::kSweep:  // Before moving, which needs to know the sparse pools and the gaps.
      if (Sweep(budget)) phase_ = Phase::kMove;
      break;
    case Phase::kMove:  // Before releasing, so that copies go into pools that are still resident.
      if (Move(budget)) phase_ = Phase::kRelease;
      break;
    case Phase::kRelease:
      if (Release(budget)) phase_ = Phase::kIdle;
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
      const std::uint64_t since = plan_.young ? heap_.pools.Epoch() - 1 : 0;
      cell_cursor_ = tables.begin()[tables_begun_++]->Begin(since);
    } else {
      tables_begun_ = 0;
      return true;
    }
  }
  return false;
}

bool Cycle::ShadeRoots(Budget& budget) {
  return WalkCells({&heap_.roots, &heap_.pins}, budget, [&](Cell& cell, CellKind kind) {
    ++root_count_;
    if (kind == CellKind::kRoot && !plan_.young && IsHeldInHeap(heap_, cell)) {
      roots_put_off_ = true;
    } else {
      marker_.Shade(cell);
    }
  });
}

bool Cycle::Mark(Budget& budget) {
  if (!marker_.Drain(budget)) return false;
  if (std::exchange(roots_put_off_, false)) {
    // The search cannot be split, so a step leaves a large root set to the next Collect.
    constexpr std::size_t kMostRootsSearchedInAStep = 4096;
    if (plan_.force_update || root_count_ <= kMostRootsSearchedInAStep) CheckForRootLeaks(heap_);
    shading_put_off_roots_ = true;
  }
  if (shading_put_off_roots_) {
    const auto shade = [&](Cell& cell, CellKind /*kind*/) { marker_.Shade(cell); };
    shading_put_off_roots_ = !WalkCells({&heap_.roots}, budget, shade);
    return false;
  }
  heap_.pools.EndMarking();
  external_bytes_ = marker_.TakeExternalBytes();
  next_to_sweep_ = heap_.pools.FirstCondemned();
  destroyer_.Begin(next_to_sweep_);
  return true;
}

// Nulls weak pointers to the dead, and sets the pins that marking cleared.
bool Cycle::SettleCells(Budget& budget) {
  return WalkCells({&heap_.weak, &heap_.pins, &heap_.open_pins}, budget,
                   [&](Cell& cell, CellKind kind) {
                     cell.Set(heap_.Refresh(cell.Bits()));
                     if (kind == CellKind::kPin && HasTarget(cell.Bits())) {
                       BlockOf(cell.Bits()).Set(Accessor::kPinned);
                     }
                   });
}

bool Cycle::Sweep(Budget& budget) {
  while (next_to_sweep_ != nullptr && !budget.IsSpent()) {
    const std::lock_guard lock(heap_.pools.Lock());
    Pool& pool = *std::exchange(next_to_sweep_, heap_.pools.NextCondemned(*next_to_sweep_));
    if (heap_.pools.Sweep(pool)) evacuator_.Consider(pool);
    budget.Spend(1, Budget::kEffortBetweenReadings);
  }
  return next_to_sweep_ == nullptr;
}

bool Cycle::Move(Budget& budget) {
  if (moves_cancelled_) {
    evacuator_.Cancel();
    return true;
  }
  if (evacuator_.HasSources() || (plan_.force_update && evacuator_.HasMoved())) stack_.PinNamed();
  if (!evacuator_.Run(budget)) return false;
  if (plan_.force_update) evacuator_.ForceUpdate(budget);
  return true;
}

bool Cycle::Release(Budget& budget) {
  while (!budget.IsSpent()) {
    const std::lock_guard lock(heap_.pools.Lock());
    bool released = heap_.pools.Supply().ReleaseSome(plan_.spare_bytes) != 0;
    // The next young cycle is soon, and will want the same lists again.
    if (!plan_.young) {
      released = released || marker_.ReleaseSome() || heap_.open_log.ReleaseSome();
      heap_.ForEachTable(
          [&](CellTable& table) { released = released || table.ReleaseSpareSegment(); });
    }
    if (!released) return true;
    budget.Spend(1, Budget::kEffortBetweenReadings);
  }
  return false;
}

}  // namespace Memory::Internal
