#pragma once

#include <cstddef>

#include "collector/Budget.h"
#include "collector/Heap.h"

namespace Memory::Internal {

// Runs the destructors of unmarked objects. Every dead header and marker stays in place until it
// has finished, because a dying object's pointers are rewritten from them.
class Destroyer {
 public:
  explicit Destroyer(Heap& heap) : heap_(heap) {}

  // Takes the pools from `first` on.
  void Begin(Pool* first);
  bool Run(Budget& budget);

  // For each byte of the objects destroyed since Begin, the bytes that they owned elsewhere.
  [[nodiscard]] double OwnedPerByte() const;

 private:
  bool DestroySome(Accessor& object, Reflection::Tracer& condemner);

  Heap& heap_;
  Pool* pool_ = nullptr;
  Address cursor_ = 0;  // Zero before the pool's first block.
  std::size_t destroyed_bytes_ = 0;
  std::size_t owned_bytes_ = 0;
};

}  // namespace Memory::Internal
