#include "heap/PoolSupply.h"

#include <cstring>
#include <utility>

#include "heap/Bitmaps.h"

namespace Memory::Internal {
namespace {

constexpr std::size_t kSlotsPerPiece = 8;
constexpr std::size_t kMostQuarantined = 1024;
constexpr std::size_t kMostLargeTried = 64;

std::size_t SlotsFor(std::size_t bytes) { return Detail::RoundUp(bytes, kSlotSize) / kSlotSize; }
std::size_t SlotsOf(const Pool& pool) { return SlotsFor(pool.end - pool.Slot()); }

void FillWithJunk(const Pool& pool) {
  constexpr int kJunk = 0xA5;
  const std::size_t bytes = std::min(pool.end - pool.begin, kSlotSize);
  Unpoison(pool.begin, bytes);
  std::memset(reinterpret_cast<void*>(pool.begin), kJunk, bytes);
  Poison(pool.begin, bytes);
  std::memset(&Arena::CardOf(pool.begin), kJunk, kSlotSize / kCardSize * sizeof(std::uint16_t));
}

}  // namespace

PoolSupply::~PoolSupply() {
  while (ReleaseSome(0) != 0) {
  }
  while (Pool* pool = quarantined_.Pop())
    Arena::Release(*pool, SlotsOf(*pool), !tuning_.keep_pages);
}

// Tuned pools are counted by the byte, so that small limits mean something.
std::size_t PoolSupply::CostOf(std::size_t bytes) const {
  return tuning_.pool_bytes == kSlotSize ? Detail::RoundUp(bytes, kPageSize) : bytes;
}

Pool* PoolSupply::Take(std::size_t bytes) {
  const std::size_t cost = CostOf(bytes);
  if (cost > Headroom() || !faults_.Allows()) return nullptr;
  while (committed_ > limit_ - cost) ReleaseSome(0);
  Pool* pool = Arena::Acquire(SlotsFor(bytes), &owner_);
  if (pool == nullptr && EmptyBytes() != 0) {
    while (ReleaseSome(0) != 0) {
    }
    pool = Arena::Acquire(SlotsFor(bytes), &owner_);
  }
  if (pool == nullptr) return nullptr;
  pool->end = pool->begin + bytes;
  committed_ += cost;
  // Maps the pool's bits now, or one batch of marking could take hundreds of page faults.
  Marks::WordOf(pool->begin) = Tenure::WordOf(pool->begin) = 0;
  if (junk_) FillWithJunk(*pool);
  return pool;
}

// Faulting in fresh pages costs many times what filling them does, so a program that keeps making
// large arrays gets those of the dead ones.
Pool* PoolSupply::TakeLarge(std::size_t bytes) {
  if (tuning_.quarantine || committed_ > limit_ || CostOf(bytes) > limit_ - committed_) {
    return Take(bytes);
  }
  Pool* pool = large_.PopMatching(
      kMostLargeTried, [&](const Pool& empty) { return SlotsOf(empty) == SlotsFor(bytes); });
  if (pool == nullptr) return Take(bytes);
  large_bytes_ -= CommittedBy(*pool);
  committed_ += CostOf(bytes) - CommittedBy(*pool);
  const Address old_end = Detail::RoundUp(pool->end, kPageSize);
  pool->begin = pool->Slot();
  pool->end = pool->begin + bytes;
  const Address end = Detail::RoundUp(pool->end, kPageSize);
  if (end < old_end && !tuning_.keep_pages) Discard(end, old_end - end);
  return pool;
}

Pool* PoolSupply::TakeSmall() {
  if (!tuning_.quarantine && committed_ <= limit_) {
    if (Pool* pool = small_.Pop()) {
      small_bytes_ -= tuning_.pool_bytes;
      return pool;
    }
  }
  Pool* pool = Take(tuning_.pool_bytes);
  if (pool == nullptr) return nullptr;
  if (!tuning_.keep_pages) Populate(pool->begin, tuning_.pool_bytes);
  Poison(pool->begin, tuning_.pool_bytes);
  return pool;
}

void PoolSupply::GiveBack(Pool& pool) {
  const bool small = std::exchange(pool.kind, PoolKind::kEmpty) == PoolKind::kSmall;
  Poison(pool.begin, pool.end - pool.begin);
  (small ? small_ : large_).PushFront(pool);
  (small ? small_bytes_ : large_bytes_) += CommittedBy(pool);
}

std::size_t PoolSupply::ReleaseSome(std::size_t spare_bytes) {
  if (EmptyBytes() <= spare_bytes) return 0;
  std::size_t released = 0;
  if (Pool* large = large_.Front()) {
    released = ReleaseLargePiece(*large);
    large_bytes_ -= released;
  } else {
    released = tuning_.pool_bytes;
    small_bytes_ -= released;
    Release(*small_.Pop(), 1);
  }
  committed_ -= released;
  return released;
}

std::size_t PoolSupply::ReleaseLargePiece(Pool& pool) {
  const std::size_t before = CommittedBy(pool);
  const std::size_t slots = SlotsOf(pool);
  if (slots <= kSlotsPerPiece || tuning_.quarantine) {
    Release(*large_.Pop(), slots);
    return before;
  }
  pool.end = pool.Slot() + (slots - kSlotsPerPiece) * kSlotSize;
  Arena::Release(Arena::SlotOf(pool.end), kSlotsPerPiece, !tuning_.keep_pages);
  return before - CommittedBy(pool);
}

void PoolSupply::Release(Pool& pool, std::size_t slots) {
  if (!tuning_.quarantine) {
    Arena::Release(pool, slots, !tuning_.keep_pages);
    return;
  }
  quarantined_.PushBack(pool);
  if (++quarantined_count_ > kMostQuarantined) {
    Pool& oldest = *quarantined_.Pop();
    --quarantined_count_;
    Arena::Release(oldest, SlotsOf(oldest), !tuning_.keep_pages);
  }
}

}  // namespace Memory::Internal
