#pragma once

#include <cstddef>
#include <cstdint>

#include "collector/Budget.h"
#include "collector/Heap.h"

namespace Memory::Internal {

// Moves the objects out of sparse pools, leaving a marker for each.
class Evacuator {
 public:
  explicit Evacuator(Heap& heap) : heap_(heap) {}

  void Begin(MovePolicy policy, bool force_update);

  // Keeps a swept pool to be emptied, or offers its gaps for allocation.
  void Consider(Pool& pool);
  [[nodiscard]] bool HasSources() const {
    return source_ != nullptr || waiting_.Front() != nullptr;
  }

  // What the stack names must have been pinned in this safe point.
  bool Run(Budget& budget);
  void Cancel() {
    waiting_ = {};
    source_ = nullptr;
  }

  // One-cycle collection: updates every pointer now, and frees the markers that Run left.
  void ForceUpdate(Budget& budget);

  [[nodiscard]] bool HasMoved() const { return moved_objects_ != moved_before_; }  // Since Begin.
  [[nodiscard]] std::uint64_t MovedObjects() const { return moved_objects_; }

 private:
  [[nodiscard]] bool IsWorthMoving(Space space) const;
  bool Move(Accessor& object, std::size_t size, Budget& budget);
  void UpdateMembers(Budget& budget);

  // Of the pools chosen in one space.
  struct Totals {
    std::size_t capacity = 0;
    std::size_t occupied = 0;
  };

  Heap& heap_;
  MovePolicy policy_ = MovePolicy::kNone;
  bool force_update_ = false;
  Totals totals_[Detail::kSpaceCount];
  Queue<Pool> waiting_;
  Queue<Pool> emptied_;
  Pool* source_ = nullptr;
  Address cursor_ = 0;
  std::uint64_t moved_objects_ = 0;
  std::uint64_t moved_before_ = 0;
};

}  // namespace Memory::Internal
