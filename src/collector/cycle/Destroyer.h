#pragma once

#include <cstddef>

#include "collector/Budget.h"
#include "collector/Heap.h"

namespace Memory::Internal {

// Runs the destructors of unmarked objects. First it rewrites each one's pointers, so that those to
// other dying objects read null. Dead headers and markers stay in place until it has finished.
class Destroyer final : private Reflection::Tracer {
 public:
  explicit Destroyer(Heap& heap) : Tracer(/*fetches_storage=*/true), heap_(heap) {}

  // Takes the pools from `first` on.
  void Begin(Pool* first);
  bool Run(Budget& budget);

  // Of the objects destroyed since Begin.
  struct Toll {
    std::size_t bytes = 0;
    std::size_t owned_bytes = 0;  // Outside the heap.
  };
  [[nodiscard]] Toll GetToll() const { return toll_; }

 private:
  void Take(std::span<Slot* const> slots) override;
  [[nodiscard]] bool IsDying(const Accessor& block) const;
  void PrepareBatch(Budget& budget);
  bool DestroySome(Accessor& object);

  Heap& heap_;
  Pool* pool_ = nullptr;
  Address cursor_ = 0;    // Zero before the pool's first block.
  Address prepared_ = 0;  // Dying objects below this have had their pointers rewritten.
  std::size_t effort_ = 0;
  Toll toll_;
};

}  // namespace Memory::Internal
