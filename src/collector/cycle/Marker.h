#pragma once

#include <cstddef>

#include "collector/Budget.h"
#include "collector/Heap.h"
#include "collector/cycle/Backlog.h"
#include "collector/cycle/Worklist.h"
#include "heap/Slices.h"

namespace Memory::Internal {

// Finds what is reachable. An object is white (no mark bit), grey (marked) or black (marked, and no
// longer unscanned). In a young cycle an old object needs no mark: it is grey if the open log holds
// it, and otherwise black. A black object's pointers name no white object; after a full cycle they
// name no marker either, except what the stack named when the cycle began.
class Marker final : private Reflection::Tracer {
 public:
  explicit Marker(Heap& heap);

  void Begin();

  // Makes the target at least grey, and gives the pointer brought up to date.
  Word Shade(Word bits);
  void Shade(Accessor& object);
  void Shade(Cell& cell) { cell.Set(Shade(cell.Bits())); }

  // These scan at once.
  void Blacken(Accessor& object);
  void BlackenSlice(Accessor& array, std::size_t slice);

  // True when nothing is grey.
  bool Drain(Budget& budget);

  // Returns a piece of the worklist's memory, if it has any to spare.
  bool ReleaseSome() { return worklist_.ReleaseSpare(); }

  // What the objects marked since Begin own outside the heap.
  std::size_t TakeExternalBytes() { return TakeOwnedBytes(); }
  // The old objects and slices that a young cycle has had to scan. A large one counts as many.
  [[nodiscard]] std::size_t Rescans() const { return rescans_; }

 private:
  void Take(std::span<Slot* const> slots) override;
  void TakeWithoutBranches(std::span<Slot* const> slots);
  void TakeYoung(std::span<Slot* const> slots);
  void ShadeInline(Accessor& object);
  void Push(Accessor& object);
  void Scan(Accessor& object);
  void SetScanned(Accessor& object, const ManagedType& type) const;
  template <class Work>
  void CountingOnce(const Accessor& object, const Work& work);
  void Enqueue(Pool& array_pool);
  [[nodiscard]] std::size_t NextSliceToScan(const Accessor& array, std::size_t from) const;
  void ScanSlice(Accessor& array, std::size_t slice);
  [[nodiscard]] bool IsFrontWide() const;
  std::size_t Fetch(std::span<Accessor*> batch);
  bool ScanBatches(Budget& budget);
  bool ScanOpened(Budget& budget);
  bool ScanSlices(Budget& budget);

  Heap& heap_;
  PoolManager& pools_;
  Worklist worklist_;
  Backlog backlog_;
  Word cleared_by_scan_ = 0;
  std::size_t effort_ = 0;
  std::size_t rescans_ = 0;
  Queue<Pool> sliced_;  // Large arrays that are grey.
};

}  // namespace Memory::Internal
