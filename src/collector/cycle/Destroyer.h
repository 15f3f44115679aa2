#pragma once

#include <cstddef>

#include "collector/cycle/DyingPointers.h"
#include "collector/state/Budget.h"
#include "collector/state/CyclePlan.h"
#include "collector/state/Heap.h"

namespace Memory::Internal {

// Runs the destructors of unmarked objects, and then those of their dependents. Dead headers and
// stubs stay in place until it has finished.
class Destroyer {
 public:
  explicit Destroyer(Heap& heap) : heap_(heap), pointers_(heap) {}

  void Begin();
  bool Run(Budget& budget);

  DyingPointers& Pointers() { return pointers_; }
  [[nodiscard]] Destroyed GetDestroyed() const { return destroyed_; }  // Since Begin.

 private:
  [[nodiscard]] bool NeedsDestroying(const Accessor& block) const;
  void StartWalk();
  void AddBatch(Budget& budget);
  bool DestroySome(Accessor& block, Budget& budget);
  bool WalkPool(Budget& budget);
  bool DestroyDependents(Budget& budget);

  Heap& heap_;
  DyingPointers pointers_;
  Pool* pool_ = nullptr;
  Address cursor_ = 0;  // Zero before the pool's first block.
  Address added_ = 0;   // The dying objects below this have been given to `pointers_`.
  bool is_ready_ = true;
  bool takes_dependents_ = false;  // This walk is for those that could not be listed.
  Accessor* dependent_ = nullptr;  // Partly destroyed.
  Destroyed destroyed_;
};

}  // namespace Memory::Internal
