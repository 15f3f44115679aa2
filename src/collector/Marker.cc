#include "collector/Marker.h"

#include <algorithm>
#include <array>

namespace Memory::Internal {
namespace {

// Objects are prefetched a batch ahead of their scan.
constexpr std::size_t kPrefetchBatch = 32;
constexpr std::size_t kSlicesPerTurn = 8;

}  // namespace

Marker::Marker(Heap& heap) : heap_(heap), worklist_(heap.pools) {}

void Marker::Begin() {
  colour_ = heap_.pools.Colour();
  rescan_from_ = nullptr;
}

[[gnu::always_inline]] inline void Marker::ShadeInline(Accessor& object) {
  std::uint64_t& word = Arena::MarkWordOf(object.Begin());
  const std::uint64_t bit = Marks::BitOf(object.Begin());
  if ((word & bit) != 0) return;
  word |= bit;
  if (!worklist_.Push(object)) [[unlikely]]
    Overflow(object);
}

void Marker::Shade(Accessor& object) { ShadeInline(object); }

void Marker::Shade(Word& bits) {
  if (HasTarget(bits) && IsNearRelics(BlockOf(bits).Begin())) bits = heap_.Refresh(bits);
  if (HasTarget(bits)) ShadeInline(BlockOf(bits));
}

void Marker::Overflow(const Accessor& object) {
  if (!std::exchange(Arena::SlotOf(object.Begin()).overflowed, true)) ++overflowed_;
}

void Marker::Take(std::span<Slot* const> slots) {
  effort_ += slots.size();
  // A target's header is read only where it might be a marker, so most visits touch one mark bit.
  const bool has_relics = heap_.pools.GetCensus().Relics() != 0;
  if (has_relics) {
    for (const Slot* slot : slots) {
      if (HasTarget(slot->bits) && IsNearRelics(AddressOf(slot->bits))) PrefetchHeader(slot->bits);
    }
  }
  for (Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    heap_.sightings.Stamp(*slot);
    Accessor& target = BlockOf(slot->bits);
    if (has_relics && IsNearRelics(target.Begin()) && !target.IsObject()) {
      Shade(slot->bits);
    } else {
      ShadeInline(target);
    }
  }
}

[[gnu::always_inline]] inline void Marker::Scan(Accessor& object) {
  if (object.Colour() == colour_) return;
  const ManagedType& type = object.Type();
  if (!type.is_array) {
    if (type.trace != nullptr) type.trace(reinterpret_cast<void*>(object.Payload()), 1, *this);
  } else if (type.trace != nullptr && heap_.pools.SliceLength(object) != 0) {
    Pool& pool = Arena::SlotOf(object.Begin());
    pool.next_slice = 0;
    sliced_.PushBack(pool);
    return;
  } else {
    effort_ += object.Count();
    object.Trace(*this);
  }
  object.SetScanned(colour_);
}

void Marker::ScanSlice(Accessor& array, std::size_t slice, std::size_t length) {
  const Address mark = PoolManager::SliceMark(array, slice);
  if (Marks::Test(mark)) return;
  Marks::Set(mark);
  const std::size_t first = slice * length;
  if (first < array.Count()) array.Trace(*this, first, std::min(length, array.Count() - first));
}

void Marker::Open(Accessor& object) {
  if (object.Colour() == colour_) return;
  Marks::Set(object.Begin());
  if (const std::size_t length = heap_.pools.SliceLength(object); length != 0) {
    const std::size_t count = object.Type().trace != nullptr ? object.Count() : 0;
    for (std::size_t slice = 0; slice * length < count; ++slice) ScanSlice(object, slice, length);
    object.SetScanned(colour_);
  } else {
    Scan(object);
  }
  Flush();
}

void Marker::OpenElement(Accessor& array, std::size_t index) {
  if (array.Colour() == colour_) return;
  const std::size_t length = heap_.pools.SliceLength(array);
  if (length == 0) {
    Open(array);
    return;
  }
  Shade(array);
  ScanSlice(array, std::min<std::size_t>(index, array.Array().capacity) / length, length);
  Flush();
}

// Scans until the worklist is empty or the budget is spent. False if there was nothing to scan.
bool Marker::ScanBatches(Budget& budget) {
  std::array<Accessor*, kPrefetchBatch> batches[2];
  std::size_t waiting = 0;
  bool scanned = false;
  for (std::size_t turn = 0;; turn ^= 1) {
    const std::size_t wanted = std::min<std::uint64_t>(kPrefetchBatch, budget.UnitsLeft());
    std::size_t fetched = 0;
    for (; fetched < wanted; ++fetched) {
      Accessor* object = worklist_.Pop();
      if (object == nullptr) break;
      __builtin_prefetch(object, 1);
      __builtin_prefetch(reinterpret_cast<void*>(object->Begin() + kCacheLine - kGranule));
      batches[turn][fetched] = object;
    }
    if (fetched == 0 && waiting == 0) return scanned;

    for (Accessor* object : std::span(batches[turn ^ 1]).first(waiting)) {
      // Any of them may hold a large container.
      if (effort_ >= Budget::kEffortBetweenReadings) [[unlikely]] {
        budget.Spend(0, std::exchange(effort_, 0));
      }
      if (budget.IsOutOfTime() && scanned) [[unlikely]] {
        if (!worklist_.Push(*object)) Overflow(*object);
      } else {
        Scan(*object);
        scanned = true;
      }
    }
    if (waiting != 0) Flush();
    waiting = fetched;
    budget.Spend(fetched, 4 * fetched + std::exchange(effort_, 0));
  }
}

// Slices wait until the worklist is empty, so that a huge array does not swell it.
bool Marker::ScanSlices(Budget& budget) {
  Pool* pool = sliced_.Front();
  if (pool == nullptr) return false;
  Accessor& array = Accessor::At(pool->begin);
  const std::size_t length = heap_.pools.SliceLength(array);
  const auto has_more = [&] {
    return array.Colour() != colour_ && pool->next_slice * length < array.Count();
  };
  const std::size_t wanted = std::min<std::uint64_t>(kSlicesPerTurn, budget.UnitsLeft());
  std::size_t scanned = 0;
  for (; scanned < wanted && has_more() && effort_ < Budget::kEffortBetweenReadings; ++scanned) {
    ScanSlice(array, pool->next_slice++, length);
  }
  Flush();
  budget.Spend(std::max<std::size_t>(scanned, 1), 16 * scanned + std::exchange(effort_, 0));
  if (has_more()) return true;
  if (array.Colour() != colour_) {
    // Nothing opened it whole in this cycle, so no raw pointer to all of it remains.
    array.Array().exposed = 0;
    array.SetScanned(colour_);
  }
  sliced_.Pop();
  return true;
}

// Runs only while no array is queued, so none can be queued twice.
bool Marker::RescanNextPool() {
  if (overflowed_ == 0) return false;
  Pool& pool = rescan_from_ != nullptr ? *rescan_from_ : *heap_.pools.FirstPool();
  rescan_from_ = PoolList::Next(pool);
  if (!std::exchange(pool.overflowed, false)) return true;
  --overflowed_;
  Marks::ForEach(pool, [&](Accessor& block) {
    if (block.IsObject()) Scan(block);
  });
  Flush();
  effort_ += Budget::kEffortBetweenReadings;
  return true;
}

bool Marker::Drain(Budget& budget) {
  effort_ = 0;  // What the barrier did was on the program's time.
  while (!budget.IsSpent()) {
    if (ScanBatches(budget) || ScanSlices(budget)) continue;
    if (!RescanNextPool()) return true;
    budget.Spend(1, 16 + std::exchange(effort_, 0));
  }
  return false;
}

}  // namespace Memory::Internal
