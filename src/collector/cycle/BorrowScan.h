#pragma once

#include <bitset>
#include <cstdint>

#include "collector/cycle/Marker.h"

namespace Memory::Internal {

// Lets a borrow hold its owner. Once all else that is reachable has been marked, this shades each
// white object that owns memory outside the heap into which a stack points. The program can make no
// new borrow from such an object afterwards, except out of one that it has already.
class BorrowScan final : private Reflection::Tracer {
 public:
  BorrowScan(Heap& heap, Marker& marker)
      : Tracer(StorageUse::kReport), heap_(heap), marker_(marker), borrows_(heap.pools.Faults()) {}

  void Begin() { stage_ = Stage::kToStart; }
  // The program may go from an object that is marked late to a new borrow, so the walk is repeated
  // until nothing has been marked since its start.
  [[nodiscard]] bool IsDone() const {
    return stage_ == Stage::kDone && (spares_all_ || marker_.Discoveries() == discoveries_);
  }
  // False if the budget ran out. `spare_all` keeps every object that has a destructor.
  bool Run(bool spare_all, Budget& budget);
  [[nodiscard]] bool SparedAll() const { return spares_all_; }

 private:
  enum class Stage : std::uint8_t { kToStart, kWalking, kDone };

  void Take(std::span<Slot* const> slots) override { effort_ += slots.size(); }
  void TakeStorage(Address begin, std::size_t size) override;
  void Start(bool spare_all);
  bool Examine(Accessor& block);

  Heap& heap_;
  Marker& marker_;
  ScratchList<Address> borrows_;  // In address order.
  std::bitset<4096> pages_;       // A hash of theirs, which spares most searches.
  Stage stage_ = Stage::kDone;
  bool spares_all_ = false;
  bool is_borrowed_ = false;       // The object at the cursor.
  std::uint64_t discoveries_ = 0;  // At the start.
  Pool* pool_ = nullptr;
  Address cursor_ = 0;  // Zero before the pool's first block.
  std::size_t next_element_ = 0;
  std::size_t effort_ = 0;
};

}  // namespace Memory::Internal
