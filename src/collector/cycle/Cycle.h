#pragma once

#include <atomic>
#include <cstddef>

#include "collector/Budget.h"
#include "collector/Heap.h"
#include "collector/cycle/Destroyer.h"
#include "collector/cycle/Evacuator.h"
#include "collector/cycle/Marker.h"
#include "collector/cycle/Opener.h"
#include "collector/cycle/Stack.h"

namespace Memory::Internal {

struct CyclePlan {
  MovePolicy policy = MovePolicy::kNone;
  bool young = false;  // Frees only what was made since the last cycle began, and moves nothing.
  bool force_update = false;    // One-cycle: no marker is left for the next cycle.
  std::size_t spare_bytes = 0;  // Of empty pools to keep for the allocation that is expected.
};

struct CycleReport {
  std::size_t external_bytes = 0;  // Owned by the objects that it marked.
  std::size_t emptied_bytes = 0;   // Of pools that it left full of markers.
  std::size_t revisits = 0;        // Old objects, slices and cells that a young cycle visited.
  Destroyer::Toll toll;
};

// One collection, as a list of phases that can each stop after any unit of work.
class Cycle {
 public:
  explicit Cycle(Heap& heap)
      : heap_(heap),
        marker_(heap),
        opener_(heap, marker_),
        stack_(heap),
        destroyer_(heap),
        evacuator_(heap, opener_) {}

  // The one piece that cannot be split: what the stack and the open pins name.
  void Begin(const CyclePlan& plan);
  // Works on the current phase, and enters the next if it finishes.
  void Advance(Budget& budget);
  // Otherwise Advance runs beside other threads, and takes the lock where it needs it.
  [[nodiscard]] bool NeedsStoppedWorld() const;
  // The rest of this cycle moves nothing, since another is to follow at once.
  void CancelMoves() { moves_cancelled_ = true; }

  [[nodiscard]] Phase GetPhase() const { return phase_; }
  Marker& GetMarker() { return marker_; }
  Stack& GetStack() { return stack_; }
  Opener& GetOpener() { return opener_; }
  Evacuator& GetEvacuator() { return evacuator_; }
  [[nodiscard]] CycleReport Report() const;

 private:
  template <class Visit>
  bool WalkCells(std::initializer_list<CellTable*> tables, Budget& budget, const Visit& visit);
  bool ShadeRoots(Budget& budget);
  bool Mark(Budget& budget);
  bool SettleCells(Budget& budget);
  bool Sweep(Budget& budget);
  bool Move(Budget& budget);
  bool Release(Budget& budget);

  Heap& heap_;
  Marker marker_;
  Opener opener_;
  Stack stack_;
  Destroyer destroyer_;
  Evacuator evacuator_;
  CyclePlan plan_;
  std::atomic<Phase> phase_ = Phase::kIdle;
  std::size_t tables_begun_ = 0;
  CellTable::Cursor cell_cursor_;
  Pool* next_to_sweep_ = nullptr;
  std::size_t root_count_ = 0;
  std::size_t cells_walked_ = 0;
  bool roots_put_off_ = false;  // Those inside the heap, in the checked build.
  bool shading_put_off_roots_ = false;
  bool moves_cancelled_ = false;
  std::size_t external_bytes_ = 0;
};

}  // namespace Memory::Internal
