#pragma once

#include <cstddef>

#include "collector/Budget.h"
#include "collector/Heap.h"
#include "collector/Worklist.h"

namespace Memory::Internal {

// Finds what is reachable. An object is white (no mark bit), grey (marked) or black (marked, and
// its header has the cycle's colour). A black object's pointers name no white object and no marker,
// except what the stack named when the cycle began.
class Marker final : private Reflection::Tracer {
 public:
  explicit Marker(Heap& heap);

  void Begin();

  // Brings a pointer up to date and makes its target at least grey.
  void Shade(Word& bits);
  void Shade(Accessor& object);

  // Blackens an object, or the slice of an array that holds one element, before the program uses
  // it.
  void Open(Accessor& object);
  void OpenElement(Accessor& array, std::size_t index);

  // True when nothing is grey.
  bool Drain(Budget& budget);

  // Returns a piece of the worklist's memory, if it has any to spare.
  bool ReleaseSome() { return worklist_.ReleaseSpare(); }

  // What the objects scanned since Begin own outside the heap.
  std::size_t TakeExternalBytes() { return TakeOwnedBytes(); }

 private:
  void Take(std::span<Slot* const> slots) override;
  void ShadeInline(Accessor& object);
  void Overflow(const Accessor& object);
  void Scan(Accessor& object);
  void ScanSlice(Accessor& array, std::size_t slice, std::size_t length);
  bool ScanBatches(Budget& budget);
  bool ScanSlices(Budget& budget);
  bool RescanNextPool();

  Heap& heap_;
  Worklist worklist_;
  Word colour_ = 0;
  std::size_t effort_ = 0;
  Queue<Pool> sliced_;          // Large arrays that are grey.
  std::size_t overflowed_ = 0;  // Pools with the flag of that name.
  Pool* rescan_from_ = nullptr;
};

}  // namespace Memory::Internal
