#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "collector/state/Budget.h"
#include "collector/state/Heap.h"

namespace Memory::Internal {

// Moves one block at a time, and leaves a forwarding stub in its place.
class Mover {
 public:
  explicit Mover(Heap& heap) : heap_(heap) {}

  // The block must be able to move. False when there is no room for the copy.
  bool Move(Accessor& block, Budget& budget);
  [[nodiscard]] std::uint64_t MovedObjects() const { return moved_objects_; }

  // A shell is what the move constructors of library members leave behind. They must be destroyed
  // before the safe point ends.
  [[nodiscard]] bool HasShells() const { return shell_count_ != 0; }
  [[nodiscard]] bool IsFull() const { return shell_count_ == shells_.size(); }
  [[nodiscard]] bool IsHalfFull() const { return shell_count_ >= shells_.size() / 2; }
  void DestroyShells();

 private:
  struct Shell {
    const Accessor* stub;
    std::uint32_t count;
    std::uint16_t type_index;
    Reflection::MoveKind kind;
  };

  Heap& heap_;
  std::uint64_t moved_objects_ = 0;
  std::size_t shell_count_ = 0;
  std::array<Shell, 2048> shells_;
};

}  // namespace Memory::Internal
