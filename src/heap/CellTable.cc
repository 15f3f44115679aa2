#include "heap/CellTable.h"

#include <mutex>
#include <new>

namespace Memory::Internal {
namespace {

constexpr std::size_t kCellsPerSegment = (kSlotSize - sizeof(CellTable::Segment)) / sizeof(Cell);

// Stands for the lock of a heap that has ended.
constinit std::mutex orphans_mutex;

Pool& SlotOf(const void* address) { return Arena::SlotOf(reinterpret_cast<Address>(address)); }

}  // namespace

CellTable::~CellTable() {
  while (Segment* segment = all_.First()) {
    all_.Remove(*segment);
    segment->table = nullptr;
    SlotOf(segment).owner.store(nullptr, std::memory_order_relaxed);
    if (segment->in_use == 0) ReleaseSlot(*segment);
  }
}

bool CellTable::IsFull(const Segment& segment) { return segment.in_use == kCellsPerSegment; }

void CellTable::ReleaseSlot(Segment& segment) {
  Arena::Release(SlotOf(&segment), 1, !segment.keep_pages);
}

Cell* CellTable::Allocate() {
  if (partly_used_.First() == nullptr) {
    Segment* fresh = idle_.First();
    if (fresh != nullptr) {
      idle_.Remove(*fresh);
    } else {
      Pool* slot = pools_.Faults().Allows() ? Arena::Acquire(1, &pools_) : nullptr;
      if (slot == nullptr) return nullptr;
      slot->kind = PoolKind::kCells;
      Unpoison(slot->begin, sizeof(Segment));
      fresh = ::new (reinterpret_cast<void*>(slot->begin)) Segment{};
      fresh->table = this;
      fresh->keep_pages = pools_.GetTuning().keep_pages;
      fresh->unused = fresh->First();
      all_.PushFront(*fresh);
    }
    partly_used_.PushFront(*fresh);
  }

  Segment& segment = *partly_used_.First();
  Cell* cell = segment.free;
  if (cell != nullptr) {
    segment.free = reinterpret_cast<Cell*>(cell->Bits() & ~Detail::kDeadBit);
  } else {
    cell = segment.unused++;
    Unpoison(reinterpret_cast<Address>(cell), sizeof(Cell));
  }
  ++segment.in_use;
  if (IsFull(segment)) partly_used_.Remove(segment);
  return ::new (cell) Cell{};
}

void CellTable::Release(Cell& cell) {
  Segment& segment = SegmentOf(cell);
  CellTable* table = segment.table;
  std::unique_lock lock(orphans_mutex, std::defer_lock);
  if (table == nullptr) lock.lock();
  cell.Set(Detail::kDeadBit | reinterpret_cast<Word>(std::exchange(segment.free, &cell)));
  if (table != nullptr && IsFull(segment)) table->partly_used_.PushFront(segment);
  if (--segment.in_use != 0) return;
  if (table == nullptr) {
    ReleaseSlot(segment);
    return;
  }
  table->partly_used_.Remove(segment);
  table->idle_.PushFront(segment);
}

Cell* CellTable::Find(Address address) const {
  if (!Arena::Contains(address) || address % sizeof(Cell) != 0) return nullptr;
  const Pool& slot = Arena::SlotOf(address);
  if (slot.owner.load(std::memory_order_relaxed) != &pools_ || slot.kind != PoolKind::kCells) {
    return nullptr;
  }
  auto* cell = reinterpret_cast<Cell*>(address);
  Segment& segment = SegmentOf(*cell);
  return segment.table == this && segment.First() <= cell && cell < segment.unused ? cell : nullptr;
}

static_assert(sizeof(CellTable::Segment) % sizeof(Cell) == 0);

bool CellTable::ReleaseSpareSegment() {
  Segment* spare = idle_.First() != nullptr ? SomeSegments::Next(*idle_.First()) : nullptr;
  if (spare == nullptr) return false;
  idle_.Remove(*spare);
  all_.Remove(*spare);
  ReleaseSlot(*spare);
  return true;
}

}  // namespace Memory::Internal
