#include "collector/cycle/Marker.h"

#include <algorithm>
#include <array>

#include "collector/state/StalePointers.h"

namespace Memory::Internal {
namespace {

// Objects are prefetched a batch ahead of their scan.
constexpr std::size_t kPrefetchBatch = 32;
constexpr std::size_t kMarksAhead = 16;
constexpr std::size_t kSlicesPerTurn = 32;
constexpr std::size_t kBytesPerRetrace = 128;
// Its bits may need a page fault.
constexpr std::size_t kEffortToQueueAPool = Budget::kEffortBetweenReadings / 16;

void PrefetchStart(const Accessor& object) {
  __builtin_prefetch(&object);
  __builtin_prefetch(reinterpret_cast<void*>(object.Begin() + kCacheLine - kGranule));
}

}  // namespace

Marker::Marker(Heap& heap)
    : heap_(heap),
      epoch_(heap.epoch),
      pools_(heap.pools),
      worklist_(heap.pools, heap.tuning.worklist_limit) {}

void Marker::Begin() {
  MEMORY_ASSERT(!HasGrey(), "the last marking left something grey");
  retraces_ = 0;
}

[[gnu::always_inline]] inline void Marker::Push(Accessor& object) {
  if (!worklist_.Push(object)) [[unlikely]]
    backlog_.Add(object);
}

// Only while the world is stopped, since it writes the mark bits plainly.
[[gnu::always_inline]] inline void Marker::ShadeInline(Accessor& object) {
  std::uint64_t& word = Marks::WordOf(object.Begin());
  const std::uint64_t bit = Marks::BitOf(object.Begin());
  if ((word & bit) != 0) return;
  word |= bit;
  Push(object);
}

void Marker::Shade(Accessor& object) {
  heap_.lock.AssertExclusive();
  MEMORY_ASSERT(epoch_.IsMarking(), "an object was shaded outside marking");
  if (epoch_.IsKept(object.Begin())) return;
  MEMORY_ASSERT_SLOW(object.IsObject(), "what is being shaded is no object");
  Marks::Set(object.Begin());
  Push(object);
}

Word Marker::Shade(Word bits) {
  if (HasTarget(bits) && IsNearStubsOrFailed(BlockOf(bits).Begin())) bits = heap_.Refresh(bits);
  if (HasTarget(bits)) Shade(BlockOf(bits));
  return bits;
}

void Marker::Keep(Accessor& block) {
  heap_.lock.AssertWorldStopped();
  if (block.IsObject()) return Shade(block);
  if (!epoch_.IsExempt(block.Begin())) Marks::Set(block.Begin());
  if (!block.IsStub()) return;
  block.ShortenChain();
  Shade(block.Current());
}

// The tag rules out nearly every old target, with no lookup.
[[gnu::always_inline]] inline bool Marker::IsNew(Word bits) const {
  return TagOf(bits) == epoch_.Tag() && epoch_.IsExempt(BlockOf(bits).Begin());
}

void Marker::Take(std::span<Slot* const> slots) {
  effort_ += slots.size();
  if (epoch_.IsYoung()) return TakeYoung(slots);
  // A target's header is read only where it might be a stub, so most visits touch one mark bit.
  const bool has_stubs_or_failed = pools_.GetCensus().StubsAndFailed() != 0;
  if (!has_stubs_or_failed) {
    const std::size_t fitting = std::min(worklist_.Room(), slots.size());
    TakeWithoutBranches(slots.first(fitting));
    slots = slots.subspan(fitting);
  }
  for (const Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    const Address address = AddressOf(slot->bits);
    __builtin_prefetch(&Marks::WordOf(address), 1);
    if (has_stubs_or_failed && IsNearStubsOrFailed(address)) PrefetchHeader(slot->bits);
  }
  for (Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    heap_.stamps.Stamp(*slot);
    Accessor& target = BlockOf(slot->bits);
    if (has_stubs_or_failed && IsNearStubsOrFailed(target.Begin()) && !target.IsObject()) {
      if (heap_.Resolve(slot->bits) == nullptr) ReportStaleMember();
      stubs_passed_ += epoch_.IsKept(target.Begin()) ? 0 : 1;
      slot->bits = Shade(slot->bits);
    } else if (!IsNew(slot->bits)) {
      ShadeInline(target);
    }
  }
}

// Whether a target is marked yet cannot be predicted, and a wrong guess throws away the loads of
// the mark bits that follow it.
void Marker::TakeWithoutBranches(std::span<Slot* const> slots) {
  Accessor** top = worklist_.Top();
  const Marks::View marks;
  const Word new_tag = epoch_.Tag();
  const auto prefetch = [&](const Slot* slot) {
    __builtin_prefetch(&marks.WordOf(AddressOf(slot->bits)), 1);
  };
  const std::size_t ahead = std::min(kMarksAhead, slots.size());
  std::ranges::for_each(slots.first(ahead), prefetch);
  for (std::size_t at = 0; at < slots.size(); ++at) {
    if (at + ahead < slots.size()) prefetch(slots[at + ahead]);
    Slot* slot = slots[at];
    if (!HasTarget(slot->bits)) continue;
    heap_.stamps.Stamp(*slot);
    if (TagOf(slot->bits) == new_tag && IsNew(slot->bits)) [[unlikely]]
      continue;
    Accessor& target = BlockOf(slot->bits);
    std::uint64_t& word = marks.WordOf(target.Begin());
    const std::uint64_t bit = Marks::BitOf(target.Begin());
    *top = &target;
    top += (word & bit) == 0 ? 1 : 0;
    word |= bit;
  }
  worklist_.SetTop(top);
}

// Stubs are old, so they stay, and pointers to them are left for a full cycle.
void Marker::TakeYoung(std::span<Slot* const> slots) {
  const bool has_failed = pools_.GetCensus().failed != 0;
  const Word young_tag = epoch_.PreviousTag();
  // Most targets are ruled out by their tag. The bits of the rest are fetched all at once.
  std::array<Slot*, kBatchSize> suspects;
  std::size_t count = 0;
  for (Slot* slot : slots) {
    if (!HasTarget(slot->bits)) continue;
    heap_.stamps.Stamp(*slot);
    suspects[count] = slot;
    count += TagOf(slot->bits) == young_tag ? 1 : 0;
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

[[gnu::always_inline]] inline void Marker::Scan(Accessor& object) {
  const Word header = object.Bits();
  if ((header & (Detail::kAccessBits & ~Detail::kTagMask)) != Detail::kObjectBit ||
      TagOf(header) == 0) [[unlikely]]
    ReportStaleMember();
  ++scanned_;
  const ManagedType& type = TypeTable::At(static_cast<std::uint16_t>(header));
  if (type.trace == nullptr) return;
  if (!type.is_array) return type.trace(reinterpret_cast<void*>(object.Payload()), 1, *this);
  if (Pool& pool = Arena::ChunkOf(object.Begin()); pool.kind == PoolKind::kSmall) {
    effort_ += object.Count();
    object.Trace(*this);
  } else if (array_ == nullptr) {
    array_ = &object;
  } else {
    arrays_.PushBack(pool);
  }
}

// What it owns was counted when it was first traced.
void Marker::Retrace(const Accessor& object, std::size_t first, std::size_t count) {
  heap_.lock.AssertWorldStopped();
  MEMORY_ASSERT_SLOW(epoch_.IsKept(object.Begin()), "a white object was traced again");
  WalkPlainContainers(false);
  const std::size_t counted = TakeOwnedBytes();
  object.Trace(*this, first, count);
  retraces_ += 1 + (TakeOwnedBytes() + count * object.Type().info->size) / kBytesPerRetrace;
  CountOwnedBytes(counted);
  effort_ += 4;
}

// Whether so many objects wait that each pool has several, and it pays to scan a pool at a time.
bool Marker::IsFrontWide() const {
  constexpr std::size_t kMostBytesApart = kChunkSize / 8;
  return Waiting() > pools_.Settings().pool_bytes / 16 &&
         Waiting() > pools_.GetCensus().bytes / kMostBytesApart;
}

// Fills the start of `batch` with objects to scan, and gives their number.
std::size_t Marker::Fetch(std::span<Accessor*> batch) {
  const bool wide = IsFrontWide();
  std::size_t fetched = 0;
  while (fetched < batch.size()) {
    Accessor* object = worklist_.Pop();
    if (object == nullptr) {
      // Large arrays go first, so that one pass over the pools serves all their targets.
      if (array_ == nullptr) object = backlog_.Take();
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
        budget.Spend(0, TakeEffort());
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
    budget.Spend(fetched, 4 * fetched + TakeEffort());
  }
}

// Slices wait until the worklist is empty, so that a huge array does not swell it. Elements that
// the program moves behind the cursor pass the write barrier.
bool Marker::ScanSlices(Budget& budget) {
  if (array_ == nullptr) return false;
  const std::size_t bytes = std::max(heap_.tuning.slice_bytes, kGranule);
  const std::size_t length = (bytes - 1) / array_->Type().info->size + 1;
  const std::size_t size = array_->Count();
  const std::size_t wanted = std::min<std::uint64_t>(kSlicesPerTurn, budget.UnitsLeft());
  std::size_t slices = 0;
  for (; slices < wanted && next_element_ < size && effort_ < Budget::kEffortBetweenReadings;
       ++slices, next_element_ += length) {
    array_->Trace(*this, next_element_, std::min(length, size - next_element_));
  }
  Flush();
  budget.Spend(std::max<std::size_t>(slices, 1), 16 * slices + TakeEffort());
  if (next_element_ < size) return true;
  const Pool* next = arrays_.Pop();
  array_ = next != nullptr ? &Accessor::At(next->begin) : nullptr;
  next_element_ = 0;
  return true;
}

bool Marker::Drain(Budget& budget) {
  heap_.lock.AssertWorldStopped();
  WalkPlainContainers(heap_.MayWalkPlainContainers());
  while (HasGrey() && !budget.IsSpent()) {
    if (!ScanBatches(budget)) ScanSlices(budget);
  }
  return !HasGrey();
}

void Marker::ForEachGrey(Callback<const Accessor&> visit) const {
  worklist_.ForEach([&](const Accessor& object) { visit(object); });
  backlog_.ForEach(visit);
  if (array_ != nullptr) visit(*array_);
  for (const Pool* pool = arrays_.Front(); pool != nullptr; pool = pool->next_queued) {
    visit(Accessor::At(pool->begin));
  }
}

}  // namespace Memory::Internal
