#include "heap/CellTable.h"

#include <mutex>
#include <new>

namespace Memory::Internal {
namespace {

constexpr std::size_t kCellsPerSegment = (kChunkSize - sizeof(CellTable::Segment)) / sizeof(Cell);

// Stands for the lock of a heap that has ended.
constinit std::mutex orphans_mutex;

Pool& ChunkOf(const void* address) { return Arena::ChunkOf(reinterpret_cast<Address>(address)); }

}  // namespace

CellTable::~CellTable() {
  while (Segment* segment = all_.First()) {
    all_.Remove(*segment);
    segment->table = nullptr;
    ChunkOf(segment).owner.store(nullptr, std::memory_order_relaxed);
    if (segment->in_use == 0) ReleaseChunk(*segment);
  }
}

bool CellTable::IsFull(const Segment& segment) { return segment.in_use == kCellsPerSegment; }

void CellTable::ReleaseChunk(Segment& segment) {
  Arena::Release(ChunkOf(&segment), 1, !segment.keep_pages);
}

Cell* CellTable::Allocate() {
  pools_.Lock().AssertExclusive();
  if (partly_used_.First() == nullptr) {
    Segment* fresh = idle_.First();
    if (fresh != nullptr) {
      idle_.Remove(*fresh);
    } else {
      Pool* chunk = pools_.Faults().Allows() ? Arena::Acquire(1, &pools_) : nullptr;
      if (chunk == nullptr) return nullptr;
      chunk->kind = PoolKind::kCells;
      Unpoison(chunk->begin, sizeof(Segment));
      fresh = ::new (reinterpret_cast<void*>(chunk->begin)) Segment{};
      fresh->table = this;
      fresh->keep_pages = pools_.Settings().keep_pages;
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
  if (table != nullptr) table->pools_.Lock().AssertExclusive();
  MEMORY_ASSERT(segment.in_use != 0, "a cell was released twice");
  cell.Set(Detail::kDeadBit | reinterpret_cast<Word>(std::exchange(segment.free, &cell)));
  if (table != nullptr && IsFull(segment)) table->partly_used_.PushFront(segment);
  if (--segment.in_use != 0) return;
  if (table == nullptr) {
    ReleaseChunk(segment);
    return;
  }
  table->partly_used_.Remove(segment);
  table->idle_.PushFront(segment);
}

static_assert(sizeof(CellTable::Segment) % sizeof(Cell) == 0);

bool CellTable::ReleaseSpareSegment() {
  Segment* spare = idle_.First() != nullptr ? SomeSegments::Next(*idle_.First()) : nullptr;
  if (spare == nullptr) return false;
  idle_.Remove(*spare);
  all_.Remove(*spare);
  ReleaseChunk(*spare);
  return true;
}

}  // namespace Memory::Internal
