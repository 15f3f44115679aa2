#pragma once

#include <cstddef>
#include <cstdint>

#include "collector/cycle/Mover.h"
#include "collector/state/Budget.h"
#include "collector/state/CyclePlan.h"
#include "collector/state/Heap.h"

namespace Memory::Internal {

// Chooses the sparse pools, and empties them. Movable objects are found by walking those pools. A
// Vector's storage is found from its owner, since only that shows whether it may move.
class Evacuator {
 public:
  explicit Evacuator(Heap& heap) : heap_(heap), mover_(heap) {}

  void Begin(const CyclePlan& plan);

  // Keeps a swept pool to be emptied, or offers its gaps for allocation.
  void Consider(Pool& pool);
  [[nodiscard]] bool HasSources() const {
    return source_ != nullptr || waiting_.Front() != nullptr || storage_.Front() != nullptr;
  }

  // What the stacks and the pins name must be pinned. True when no source and no shell is left.
  bool Run(Budget& budget);
  void Cancel();

  // One-cycle collection: updates every pointer now, and frees the stubs that Run left.
  void ForceUpdate(Budget& budget);

  // Whether that has stubs to free, of this cycle or kept from the last.
  [[nodiscard]] bool HasStubsToFree() const {
    return emptied_.Front() != nullptr && heap_.pools.GetCensus().stubs != 0;
  }

  Mover& GetMover() { return mover_; }
  [[nodiscard]] bool HasMoved() const { return mover_.MovedObjects() != moved_before_; }
  [[nodiscard]] std::size_t EmptiedBytes() const { return HasMoved() ? emptied_bytes_ : 0; }

 private:
  [[nodiscard]] bool CanAfford(std::size_t room) const;
  bool Choose(Pool& pool);
  void ChooseStoragePools();
  void MoveStorageOf(const Accessor& owner, Budget& budget);
  void MoveStorage(Budget& budget);
  void MoveObjects(Budget& budget);
  void UpdateMembers(Budget& budget);

  // Of the pools that were considered sparse in one space.
  struct Totals {
    std::size_t capacity = 0;
    std::size_t occupied = 0;
  };

  Heap& heap_;
  Mover mover_;
  MovePolicy policy_ = MovePolicy::kNone;
  bool force_update_ = false;
  std::size_t gaps_wanted_ = 0;  // The allocation that is expected, which fills gaps at no cost.
  std::size_t room_taken_ = 0;   // From under the limit, by the pools chosen.
  std::size_t copied_bytes_ = 0;
  Totals totals_[Detail::kSpaceCount];
  Queue<Pool> waiting_;
  Queue<Pool> storage_;
  Queue<Pool> emptied_;
  bool storage_is_chosen_ = false;
  Pool* owners_ = nullptr;  // The pool whose objects' storage is moving.
  Pool* source_ = nullptr;
  Address cursor_ = 0;  // In one of those two.
  std::uint64_t moved_before_ = 0;
  std::size_t emptied_bytes_ = 0;
};

}  // namespace Memory::Internal
