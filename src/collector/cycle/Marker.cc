#include "collector/cycle/Marker.h"

#include <algorithm>
#include <array>

namespace Memory::Internal {
namespace {

// Objects are prefetched a batch ahead of their scan.
constexpr std::size_t kPrefetchBatch = 32;
constexpr std::size_t kMarksAhead = 16;
constexpr std::size_t kSlicesPerTurn = 32;
constexpr std::size_t kBytesPerRescan = 128;
// Its bits may need a page fault.
constexpr std::size_t kEffortToQueueAPool = Budget::kEffortBetweenReadings / 16;

void PrefetchStart(const Accessor& object) {
  __builtin_prefetch(&object, 1);
  __builtin_prefetch(reinterpret_cast<void*>(object.Begin() + kCacheLine - kGranule));
}

}  // namespace

Marker::Marker(Heap& heap)
    : heap_(heap),
      pools_(heap.pools),
      worklist_(heap.pools, heap.pools.GetTuning().worklist_limit) {}

void Marker::Begin() {
  // Pins are set afresh after each full marking.
  cleared_by_scan_ =
      Detail::kOpenBits | Accessor::kColour | (pools_.IsYoung() ? 0 : Accessor::kPinned);
  rescans_ = 0;
}

[[gnu::always_inline]] inline void Marker::Push(Accessor& object) {
  if (!worklist_.Push(object)) [[unlikely]]
    backlog_.Add(object);
}

[[gnu::always_inline]] inline void Marker::ShadeInline(Accessor& object) {
  std::uint64_t& word = Marks::WordOf(object.Begin());
  const std::uint64_t bit = Marks::BitOf(object.Begin());
  if ((word & bit) != 0) return;
  word |= bit;
  Push(object);
}

void Marker::Shade(Accessor& object) {
  if (!pools_.IsExempt(object.Begin())) ShadeInline(object);
}

Word Marker::Shade(Word bits) {
  if (HasTarget(bits) && IsNearRelics(BlockOf(bits).Begin())) bits = heap_.Refresh(bits);
  if (HasTarget(bits)) Shade(BlockOf(bits));
  return bits;
}

// An object is scanned before the program can store in it, so no slot names a block of this epoch.
void Marker::Take(std::span<Slot* const> slots) {
  effort_ += slots.size();
  if (pools_.IsYoung()) return TakeYoung(slots);
  // A target's header is read only where it might be a marker, so most visits touch one mark bit.
  const bool has_relics = pools_.GetCensus().Relics() != 0;
  if (!has_relics) {
    const std::size_t fitting = std::min(worklist_.Room(), slots.size());
    TakeWithoutBranches(slots.first(fitting));
    slots = slots.subspan(fitting);
  }
  for (const Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    __builtin_prefetch(&Marks::WordOf(AddressOf(slot->bits)), 1);
    if (has_relics && IsNearRelics(AddressOf(slot->bits))) PrefetchHeader(slot->bits);
  }
  for (Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    heap_.sightings.Stamp(*slot);
    Accessor& target = BlockOf(slot->bits);
    if (has_relics && IsNearRelics(target.Begin()) && !target.IsObject()) {
      slot->bits = Shade(slot->bits);
    } else {
      ShadeInline(target);
    }
  }
}

// Whether a target is marked yet cannot be predicted, and a wrong guess throws away the loads of
// the mark bits that follow it.
void Marker::TakeWithoutBranches(std::span<Slot* const> slots) {
  Accessor** top = worklist_.Top();
  const Marks::View marks;
  const auto prefetch = [&](const Slot* slot) {
    __builtin_prefetch(&marks.WordOf(AddressOf(slot->bits)), 1);
  };
  const std::size_t ahead = std::min(kMarksAhead, slots.size());
  std::ranges::for_each(slots.first(ahead), prefetch);
  for (std::size_t at = 0; at < slots.size(); ++at) {
    if (at + ahead < slots.size()) prefetch(slots[at + ahead]);
    Slot* slot = slots[at];
    if (!HasTarget(slot->bits)) continue;
    heap_.sightings.Stamp(*slot);
    Accessor& target = BlockOf(slot->bits);
    std::uint64_t& word = marks.WordOf(target.Begin());
    const std::uint64_t bit = Marks::BitOf(target.Begin());
    *top = &target;
    top += (word & bit) == 0 ? 1 : 0;
    word |= bit;
  }
  worklist_.SetTop(top);
}

// Markers are old, so they stay, and pointers to them are left for a full cycle.
void Marker::TakeYoung(std::span<Slot* const> slots) {
  const bool has_failed = pools_.GetCensus().failed != 0;
  const auto last_epoch = static_cast<std::uint8_t>(pools_.Epoch() - 1);
  // Most targets are ruled out by their pool. The bits of the rest are fetched all at once.
  std::array<Slot*, kBatchSize> suspects;
  std::size_t count = 0;
  for (Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    heap_.sightings.Stamp(*slot);
    suspects[count] = slot;
    count += Arena::EpochHintOf(BlockOf(slot->bits).Begin()) == last_epoch ? 1 : 0;
  }
  for (const Slot* slot : std::span(suspects).first(count)) {
    __builtin_prefetch(&Tenure::WordOf(AddressOf(slot->bits)));
    __builtin_prefetch(&Marks::WordOf(AddressOf(slot->bits)), 1);
  }
  for (Slot* slot : std::span(suspects).first(count)) {
    // A shared virtual base is traced twice, so a slot may have been nulled since.
    if (!HasTarget(slot->bits)) continue;
    Accessor& target = BlockOf(slot->bits);
    if (Tenure::Test(target.Begin())) continue;
    if (has_failed && target.IsFailed()) {
      slot->bits = heap_.Refresh(slot->bits);
    } else {
      ShadeInline(target);
    }
  }
}

void Marker::SetScanned(Accessor& object, const ManagedType& type) const {
  object.Change(cleared_by_scan_, pools_.Colour() | (type.holds_pointers ? 0 : Detail::kOpenBits));
}

void Marker::Enqueue(Pool& array_pool) {
  if (std::exchange(array_pool.queued, true)) return;
  array_pool.next_slice = 0;
  sliced_.PushBack(array_pool);
}

[[gnu::always_inline]] inline void Marker::Scan(Accessor& object) {
  if (!pools_.IsUnscanned(object)) return;
  const ManagedType& type = object.Type();
  if (type.trace != nullptr) {
    if (type.is_array && Slices(object)) return Enqueue(Arena::SlotOf(object.Begin()));
    heap_.sightings.Renew(object);
    if (type.is_array) {
      effort_ += object.Count();
      object.Trace(*this);
    } else {
      type.trace(reinterpret_cast<void*>(object.Payload()), 1, *this);
    }
  }
  SetScanned(object, type);
}

// What an old object owns was counted when it became old.
template <class Work>
void Marker::CountingOnce(const Accessor& object, const Work& work) {
  if (!pools_.IsYoung() || !Tenure::Test(object.Begin())) return work();
  ++rescans_;
  const std::size_t counted = TakeOwnedBytes();
  work();
  rescans_ += (TakeOwnedBytes() + (Slices(object) ? 0 : object.Size())) / kBytesPerRescan;
  CountOwnedBytes(counted);
}

// The number of slices if there is none.
std::size_t Marker::NextSliceToScan(const Accessor& array, std::size_t from) const {
  const Slices slices(array);
  if (pools_.IsUnscanned(array)) return std::min(from, slices.Count());
  return pools_.IsYoung() && !array.Has(pools_.OpenBit()) ? slices.NextDirty(from) : slices.Count();
}

void Marker::ScanSlice(Accessor& array, std::size_t slice) {
  const Slices slices(array);
  if (slices.IsScanned(slice)) return;
  Marks::Set(slices.Bit(slice));
  pools_.Condemn(slices.GetPool());
  if (!slices.IsDirty(slice) && !pools_.IsUnscanned(array)) return;
  heap_.sightings.RenewSlice(array, slice);
  Tenure::Clear(slices.Bit(slice));
  CountingOnce(array, [&] { slices.Trace(*this, slice); });
}

void Marker::Blacken(Accessor& object) {
  const bool unscanned = pools_.IsUnscanned(object);
  if (unscanned && !pools_.IsExempt(object.Begin())) Marks::Set(object.Begin());
  if (const Slices slices{object}) {
    for (std::size_t slice = 0; (slice = NextSliceToScan(object, slice)) < slices.Count();
         ++slice) {
      ScanSlice(object, slice);
    }
    if (unscanned) SetScanned(object, object.Type());
  } else if (unscanned) {
    CountingOnce(object, [&] { Scan(object); });
  }
  Flush();
}

void Marker::BlackenSlice(Accessor& array, std::size_t slice) {
  ScanSlice(array, slice);
  Flush();
}

// Whether so many objects wait that each pool has several, and it pays to scan a pool at a time.
bool Marker::IsFrontWide() const {
  constexpr std::size_t kMostBytesApart = kSlotSize / 8;
  const std::size_t waiting = worklist_.Size() + backlog_.Size();
  return waiting > pools_.GetTuning().pool_bytes / 16 &&
         waiting > pools_.GetCensus().bytes / kMostBytesApart;
}

// Fills the start of `batch` with objects to scan, and gives their number.
std::size_t Marker::Fetch(std::span<Accessor*> batch) {
  const bool wide = IsFrontWide();
  std::size_t fetched = 0;
  while (fetched < batch.size()) {
    Accessor* object = worklist_.Pop();
    if (object == nullptr) {
      // Large arrays go first, so that one pass over the pools serves all their targets.
      if (sliced_.Front() == nullptr) object = backlog_.Take();
      if (object == nullptr) break;
    } else if (wide && !backlog_.IsAtHand(*object) && effort_ < Budget::kEffortBetweenReadings) {
      effort_ += backlog_.Add(*object) ? kEffortToQueueAPool : 1;
      continue;
    }
    PrefetchStart(*object);
    batch[fetched++] = object;
  }
  return fetched;
}

// Scans until the worklist is empty or the budget is spent. False if there was nothing to scan.
bool Marker::ScanBatches(Budget& budget) {
  std::array<Accessor*, kPrefetchBatch> batches[2];
  std::size_t waiting = 0;
  bool scanned = false;
  for (std::size_t turn = 0;; turn ^= 1) {
    const std::size_t wanted = std::min<std::uint64_t>(kPrefetchBatch, budget.UnitsLeft());
    const std::size_t fetched = Fetch(std::span(batches[turn]).first(wanted));
    if (fetched == 0 && waiting == 0) return scanned;

    for (Accessor* object : std::span(batches[turn ^ 1]).first(waiting)) {
      // Any of them may hold a large container.
      if (effort_ >= Budget::kEffortBetweenReadings) [[unlikely]] {
        budget.Spend(0, std::exchange(effort_, 0));
      }
      if (budget.IsOutOfTime() && scanned) [[unlikely]] {
        Push(*object);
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

// Takes a batch from the last epoch's open log. False if there was none.
bool Marker::ScanOpened(Budget& budget) {
  OpenLog& log = heap_.open_log;
  log.PeekEarlier(kPrefetchBatch, [](const Accessor& block) { PrefetchStart(block); });
  std::size_t taken = 0;
  for (; taken < kPrefetchBatch && !budget.IsSpent(); ++taken) {
    Accessor* block = log.TakeEarlier();
    if (block == nullptr) break;
    Accessor& object = block->Current();
    if (object.Type().is_array && Slices(object)) {
      Enqueue(Arena::SlotOf(object.Begin()));
    } else {
      CountingOnce(object, [&] { Scan(object); });
    }
    budget.Spend(1, 8 + std::exchange(effort_, 0));
  }
  Flush();
  return taken != 0;
}

// Slices wait until the worklist is empty, so that a huge array does not swell it.
bool Marker::ScanSlices(Budget& budget) {
  Pool* pool = sliced_.Front();
  if (pool == nullptr) return false;
  Accessor& array = Accessor::At(pool->begin);
  const Slices slices(array);
  const std::size_t count = slices.Count();
  const std::size_t wanted = std::min<std::uint64_t>(kSlicesPerTurn, budget.UnitsLeft());
  std::size_t scanned = 0;
  std::size_t slice = NextSliceToScan(array, pool->next_slice);
  for (; scanned < wanted && slice < count && effort_ < Budget::kEffortBetweenReadings; ++scanned) {
    ScanSlice(array, slice);
    slice = NextSliceToScan(array, slice + 1);
  }
  pool->next_slice = slice;
  // Dirty slices lie far apart, so the next turn's are fetched while this one's targets are
  // scanned.
  for (std::size_t ahead = slice, left = scanned; left != 0 && ahead < count; --left) {
    slices.Prefetch(ahead);
    ahead = NextSliceToScan(array, ahead + 1);
  }
  Flush();
  budget.Spend(std::max<std::size_t>(scanned, 1), 16 * scanned + std::exchange(effort_, 0));
  if (slice < count) return true;
  if (pools_.IsUnscanned(array)) {
    // Nothing opened it whole in this cycle, so no raw pointer to all of it remains.
    pool->exposed.store(false, std::memory_order_relaxed);
    SetScanned(array, array.Type());
  }
  sliced_.Pop()->queued = false;
  return true;
}

bool Marker::Drain(Budget& budget) {
  effort_ = 0;  // What the barrier did was on the program's time.
  while (!budget.IsSpent()) {
    if (!ScanBatches(budget) && !ScanOpened(budget) && !ScanSlices(budget)) return true;
  }
  return false;
}

}  // namespace Memory::Internal
