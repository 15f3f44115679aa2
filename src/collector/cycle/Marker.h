#pragma once

#include <cstddef>
#include <cstdint>

#include "collector/cycle/Backlog.h"
#include "collector/cycle/Worklist.h"
#include "collector/state/Budget.h"
#include "collector/state/Heap.h"

namespace Memory::Internal {

// Finds what is reachable. An object is white (no mark bit), grey (marked, and waiting to be
// traced) or black. New objects are black from birth, and in a young cycle so are old ones, apart
// from their dirty cards. The write barrier shades what is stored, so no slot inside a black object
// names a white one. Marking writes to no header.
class Marker final : private Reflection::Tracer {
 public:
  explicit Marker(Heap& heap);

  void Begin();

  // Makes the target at least grey, and gives the pointer brought up to date.
  Word Shade(Word bits);
  void Shade(Accessor& object);
  void Shade(Cell& cell) { cell.Set(Shade(cell.Bits())); }
  // For a block that something names which cannot be updated, so a stub or a failed block must
  // stay.
  void Keep(Accessor& block);

  // Traces a black object, or some of its elements, again. It takes effect by the time of Flush.
  void Retrace(const Accessor& object, std::size_t first, std::size_t count);
  void Retrace(const Accessor& object) { Retrace(object, 0, object.Count()); }
  using Tracer::Flush;
  // The work since the last call; see Budget::Spend.
  std::size_t TakeEffort() { return std::exchange(effort_, 0); }

  // True when nothing is grey.
  bool Drain(Budget& budget);
  [[nodiscard]] bool HasGrey() const { return Waiting() != 0 || array_ != nullptr; }
  void ForEachGrey(Callback<const Accessor&> visit) const;
  // Grows whenever an object turns grey, or a slot is found to name a stub that is not kept.
  [[nodiscard]] std::uint64_t Discoveries() const { return scanned_ + Waiting() + stubs_passed_; }

  // Returns a piece of the worklist's memory, if it has any to spare.
  bool ReleaseSome() { return worklist_.ReleaseSpare(); }

  // What the objects marked since Begin own outside the heap.
  std::size_t TakeExternalBytes() { return TakeOwnedBytes(); }
  // The calls of Retrace since Begin. A large one counts as many.
  [[nodiscard]] std::size_t Retraces() const { return retraces_; }

 private:
  void Take(std::span<Slot* const> slots) override;
  void TakeWithoutBranches(std::span<Slot* const> slots);
  void TakeYoung(std::span<Slot* const> slots);
  [[nodiscard]] std::size_t Waiting() const { return worklist_.Size() + backlog_.Size(); }
  [[nodiscard]] bool IsNew(Word bits) const;
  void ShadeInline(Accessor& object);
  void Push(Accessor& object);
  void Scan(Accessor& object);
  [[nodiscard]] bool IsFrontWide() const;
  std::size_t Fetch(std::span<Accessor*> batch);
  bool ScanBatches(Budget& budget);
  bool ScanSlices(Budget& budget);

  Heap& heap_;
  const Epoch& epoch_;
  PoolManager& pools_;
  Worklist worklist_;
  Backlog backlog_;
  std::size_t effort_ = 0;
  std::size_t retraces_ = 0;
  std::uint64_t scanned_ = 0;
  std::uint64_t stubs_passed_ = 0;
  // Large arrays are scanned in slices: this one from `next_element_` on, and then those queued.
  Accessor* array_ = nullptr;
  std::size_t next_element_ = 0;
  Queue<Pool> arrays_;
};

}  // namespace Memory::Internal
