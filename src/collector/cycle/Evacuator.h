#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "collector/Budget.h"
#include "collector/Heap.h"
#include "collector/cycle/Opener.h"

namespace Memory::Internal {

// Moves the objects out of sparse pools, leaving a marker for each.
class Evacuator {
 public:
  Evacuator(Heap& heap, Opener& opener) : heap_(heap), opener_(opener) {}

  // `gaps_wanted` is the allocation that is expected, which will fill sparse pools at no cost.
  void Begin(MovePolicy policy, bool force_update, std::size_t gaps_wanted);

  // Keeps a swept pool to be emptied, or offers its gaps for allocation.
  void Consider(Pool& pool);
  [[nodiscard]] bool HasSources() const {
    return source_ != nullptr || waiting_.Front() != nullptr;
  }

  // What the stack names must have been pinned since the world stopped. True when no source and no
  // shell is left.
  bool Run(Budget& budget);
  // What move constructors left behind. They must be destroyed before the safe point ends.
  [[nodiscard]] bool HasShells() const { return shell_count_ != 0; }
  void DestroyShells();
  void Cancel() {
    waiting_ = {};
    source_ = nullptr;
  }

  // One-cycle collection: updates every pointer now, and frees the markers that Run left.
  void ForceUpdate(Budget& budget);

  [[nodiscard]] bool HasMoved() const { return moved_objects_ != moved_before_; }  // Since Begin.
  [[nodiscard]] std::uint64_t MovedObjects() const { return moved_objects_; }
  [[nodiscard]] std::size_t EmptiedBytes() const { return HasMoved() ? emptied_bytes_ : 0; }

 private:
  [[nodiscard]] bool CanAfford(std::size_t room) const;
  [[nodiscard]] bool IsWorthMoving(Space space) const;
  bool Move(Accessor& object, std::size_t size, Budget& budget);
  void UpdateMembers(Budget& budget);

  // Of the pools chosen in one space.
  struct Totals {
    std::size_t capacity = 0;
    std::size_t occupied = 0;
  };

  struct Shell {
    const Accessor* marker;
    std::uint32_t count;
    std::uint16_t type_index;
    Reflection::MoveKind kind;
  };

  Heap& heap_;
  Opener& opener_;
  MovePolicy policy_ = MovePolicy::kNone;
  bool force_update_ = false;
  std::size_t gaps_wanted_ = 0;
  std::size_t room_taken_ = 0;  // From under the limit, by the pools chosen.
  std::size_t copied_bytes_ = 0;
  Totals totals_[Detail::kSpaceCount];
  Queue<Pool> waiting_;
  Queue<Pool> emptied_;
  Pool* source_ = nullptr;
  Address cursor_ = 0;
  std::uint64_t moved_objects_ = 0;
  std::uint64_t moved_before_ = 0;
  std::size_t emptied_bytes_ = 0;
  std::size_t shell_count_ = 0;
  std::array<Shell, 1024> shells_;
};

}  // namespace Memory::Internal
