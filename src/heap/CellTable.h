#pragma once

#include <cstddef>

#include "heap/PoolManager.h"
#include "memory/Runtime.h"

namespace Memory::Internal {

using Detail::Cell;
using Detail::CellKind;

// The RootPtr or PinnedPtr that owns the cell, or null in the unchecked build.
inline const void* HolderOf([[maybe_unused]] const Cell& cell) {
#if MEMORY_CHECKED
  return cell.holder.load(std::memory_order_relaxed);
#else
  return nullptr;
#endif
}

// The cells behind one kind of RootPtr, PinnedPtr or WeakPtr. A cell never moves, and may outlive
// its table. A free cell has no target, so walks need not tell it from a null one.
class CellTable {
 public:
  // The start of an arena chunk; its cells follow.
  struct alignas(sizeof(Cell)) Segment {
    CellTable* table;  // Null once the heap has ended.
    Links<Segment> all;
    Links<Segment> with_room;
    Cell* free;
    Cell* unused;               // Cells from here on have never been handed out.
    std::uint64_t assigned_in;  // The last epoch in which one of its cells was given a target.
    std::uint32_t in_use;
    bool keep_pages;

    Cell* First() { return reinterpret_cast<Cell*>(this + 1); }
  };

  // A walk that can stop and carry on. It may miss cells that are made after it begins.
  struct Cursor {
    Segment* segment = nullptr;
    Cell* cell = nullptr;
    std::uint64_t since = 0;  // Segments that were last assigned before this epoch are passed over.

    Cell* Next();
  };

  CellTable(PoolManager& pools, CellKind kind) : pools_(pools), kind_(kind) {}
  ~CellTable();
  CellTable(const CellTable&) = delete;
  CellTable& operator=(const CellTable&) = delete;

  Cell* Allocate();  // Null when memory has run out.
  void Assign(Cell& cell, Word bits) const {
    pools_.Lock().AssertExclusive();
    cell.Set(bits);
    SegmentOf(cell).assigned_in = pools_.GetEpoch().Number();
  }
  static void Release(Cell& cell);
  static CellTable* Of(const Cell& cell) { return SegmentOf(cell).table; }

  [[nodiscard]] Cursor Begin(std::uint64_t since = 0) const {
    return {all_.First(), nullptr, since};
  }
  template <class Visit>
  void ForEachTarget(const Visit& visit) const {
    for (Cursor cursor = Begin(); Cell* cell = cursor.Next();) {
      if (Detail::HasTarget(cell->Bits())) visit(*cell);
    }
  }

  // Returns one segment that has no cell in use, if there are two. No walk may be under way.
  bool ReleaseSpareSegment();

  [[nodiscard]] CellKind Kind() const { return kind_; }
  [[nodiscard]] const PoolManager& Pools() const { return pools_; }

 private:
  using AllSegments = List<Segment, &Segment::all>;
  using SomeSegments = List<Segment, &Segment::with_room>;

  static Segment& SegmentOf(const Cell& cell) {
    return *reinterpret_cast<Segment*>(reinterpret_cast<Address>(&cell) & ~(kChunkSize - 1));
  }
  static bool IsFull(const Segment& segment);
  static void ReleaseChunk(Segment& segment);

  PoolManager& pools_;
  const CellKind kind_;
  AllSegments all_;
  SomeSegments partly_used_;
  SomeSegments idle_;
};

inline Cell* CellTable::Cursor::Next() {
  for (; segment != nullptr; segment = AllSegments::Next(*segment), cell = nullptr) {
    if (cell == nullptr) cell = segment->First();
    if (cell < segment->unused && segment->in_use != 0 && segment->assigned_in >= since)
      return cell++;
  }
  return nullptr;
}

}  // namespace Memory::Internal
