#pragma once

#include <cstddef>
#include <cstdint>

#include "collector/cycle/BorrowScan.h"
#include "collector/cycle/CardScan.h"
#include "collector/cycle/Destroyer.h"
#include "collector/cycle/Evacuator.h"
#include "collector/cycle/HolderRescan.h"
#include "collector/cycle/Marker.h"
#include "collector/state/Budget.h"
#include "collector/state/CyclePlan.h"
#include "collector/state/Heap.h"

namespace Memory::Internal {

// One collection, as a list of phases that can each stop after any unit of work.
class Cycle {
 public:
  explicit Cycle(Heap& heap)
      : heap_(heap),
        marker_(heap),
        cards_(heap, marker_),
        holders_(heap, marker_),
        borrows_(heap, marker_),
        destroyer_(heap),
        evacuator_(heap) {}

  // The world has just been stopped, so the program may have run since the last call.
  void NoteStop() { ++stop_; }
  void Begin(const CyclePlan& plan);
  // Works on the current phase, and enters the next if it finishes.
  void Advance(Budget& budget);
  // Otherwise Advance runs beside other threads, and takes the lock where it needs it.
  [[nodiscard]] bool NeedsStoppedWorld() const;
  // The rest of this cycle moves nothing, since another is to follow at once.
  void CancelMoves() { moves_cancelled_ = true; }

  // A cycle on which only a stress mode has worked keeps every object that has a destructor, since
  // such safe points promise to run none.
  void AllowDestructors() { allows_destructors_ = true; }
  [[nodiscard]] bool MayRunDestructors() const {
    return GetPhase() == Phase::kDestroy && !borrows_.SparedAll();
  }

  [[nodiscard]] Phase GetPhase() const { return heap_.phase; }
  Marker& GetMarker() { return marker_; }
  HolderRescan& GetHolders() { return holders_; }
  Destroyer& GetDestroyer() { return destroyer_; }
  Mover& GetMover() { return evacuator_.GetMover(); }
  [[nodiscard]] CycleReport Report() const;
  // Brings the heap's view up to date. It needs the lock.
  void UpdateView();

 private:
  template <class Visit>
  bool WalkCells(std::initializer_list<CellTable*> tables, Budget& budget, const Visit& visit);
  void ShadeStacks();
  bool ShadeRoots(Budget& budget);
  bool ShadePutOffRoots(Budget& budget);
  bool Mark(Budget& budget);
  void EndMarking();
  bool ClearWeakCells(Budget& budget);
  bool Sweep(Budget& budget);
  bool PinAll(Budget& budget);
  bool Move(Budget& budget);
  bool Release(Budget& budget);

  Heap& heap_;
  Marker marker_;
  CardScan cards_;
  HolderRescan holders_;
  BorrowScan borrows_;
  Destroyer destroyer_;
  Evacuator evacuator_;
  CyclePlan plan_;
  std::uint64_t stop_ = 0;
  std::uint64_t stacks_shaded_in_ = 0;  // These two are stops.
  std::uint64_t marked_in_ = 0;
  std::size_t tables_begun_ = 0;
  CellTable::Cursor cell_cursor_;
  Pool* next_to_sweep_ = nullptr;
  std::size_t root_count_ = 0;
  std::size_t cells_walked_ = 0;
  bool cards_are_clean_ = false;
  bool roots_put_off_ = false;  // Those inside the heap, in the checked build.
  bool shading_put_off_roots_ = false;
  bool warned_of_root_leak_ = false;
  bool pins_are_set_ = false;
  bool moves_cancelled_ = false;
  bool allows_destructors_ = false;
  std::size_t external_bytes_ = 0;
};

}  // namespace Memory::Internal
