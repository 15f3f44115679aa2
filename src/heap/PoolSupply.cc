#include "heap/PoolSupply.h"

#include <cstring>
#include <utility>

#include "heap/Bitmaps.h"
#include "heap/OldPlaces.h"

namespace Memory::Internal {
namespace {

constexpr std::size_t kChunksPerPiece = 8;
constexpr std::size_t kMostQuarantined = 1024;
constexpr std::size_t kMostLargeTried = 64;

std::size_t ChunksFor(std::size_t bytes) { return Detail::RoundUp(bytes, kChunkSize) / kChunkSize; }
std::size_t ChunksOf(const Pool& pool) { return ChunksFor(pool.end - pool.Chunk()); }

void FillWithJunk(const Pool& pool) {
  constexpr int kJunk = 0xA5;
  const std::size_t bytes = std::min(pool.end - pool.begin, kChunkSize);
  Unpoison(pool.begin, bytes);
  std::memset(reinterpret_cast<void*>(pool.begin), kJunk, bytes);
  Poison(pool.begin, bytes);
  for (Address at = pool.begin; at < pool.begin + kChunkSize; at += kIndexStride) {
    Arena::IndexEntryOf(at).store(kJunk << 8 | kJunk, std::memory_order_relaxed);
  }
}

}  // namespace

PoolSupply::~PoolSupply() {
  while (ReleaseSome(0) != 0) {
  }
  while (Pool* pool = quarantined_.Pop()) EndQuarantine(*pool);
}

// Tuned pools are counted by the byte, so that small limits mean something.
std::size_t PoolSupply::CostOf(std::size_t bytes) const {
  return settings_.pool_bytes == kChunkSize ? Detail::RoundUp(bytes, kPageSize) : bytes;
}

Pool* PoolSupply::Take(std::size_t bytes) {
  const std::size_t cost = CostOf(bytes);
  if (cost > Headroom() || !faults_.Allows()) return nullptr;
  while (committed_ > limit_ - cost) ReleaseSome(0);
  Pool* pool = Arena::Acquire(ChunksFor(bytes), &owner_);
  if (pool == nullptr && EmptyBytes() != 0) {
    while (ReleaseSome(0) != 0) {
    }
    pool = Arena::Acquire(ChunksFor(bytes), &owner_);
  }
  if (pool == nullptr) return nullptr;
  pool->end = pool->begin + bytes;
  committed_ += cost;
  // Maps the pool's bits now, or one batch of marking could take hundreds of page faults.
  Marks::WordOf(pool->begin) = Tenure::WordOf(pool->begin) = 0;
  if (settings_.starts_with_junk) FillWithJunk(*pool);
  return pool;
}

// Faulting in fresh pages costs many times what filling them does, so a program that keeps making
// large arrays gets those of the dead ones.
Pool* PoolSupply::TakeLarge(std::size_t bytes) {
  if (settings_.quarantine || committed_ > limit_ || CostOf(bytes) > limit_ - committed_) {
    return Take(bytes);
  }
  Pool* pool = large_.PopMatching(
      kMostLargeTried, [&](const Pool& empty) { return ChunksOf(empty) == ChunksFor(bytes); });
  if (pool == nullptr) return Take(bytes);
  large_bytes_ -= CommittedBy(*pool);
  committed_ += CostOf(bytes) - CommittedBy(*pool);
  const Address old_end = Detail::RoundUp(pool->end, kPageSize);
  pool->begin = pool->Chunk();
  pool->end = pool->begin + bytes;
  const Address end = Detail::RoundUp(pool->end, kPageSize);
  if (end < old_end && !settings_.keep_pages) Discard(end, old_end - end);
  return pool;
}

Pool* PoolSupply::TakeSmall() {
  if (!settings_.quarantine && committed_ <= limit_) {
    if (Pool* pool = small_.Pop()) {
      small_bytes_ -= settings_.pool_bytes;
      return pool;
    }
  }
  Pool* pool = Take(settings_.pool_bytes);
  if (pool == nullptr) return nullptr;
  if (!settings_.keep_pages) Populate(pool->begin, settings_.pool_bytes);
  Poison(pool->begin, settings_.pool_bytes);
  return pool;
}

void PoolSupply::GiveBack(Pool& pool) {
  if (settings_.traps_old_places && pool.census.stubs != 0 && TrapOldPlaces(pool)) {
    committed_ -= CommittedBy(pool);
    return Quarantine(pool);
  }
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
    released = settings_.pool_bytes;
    small_bytes_ -= released;
    Release(*small_.Pop(), 1);
  }
  committed_ -= released;
  return released;
}

std::size_t PoolSupply::ReleaseLargePiece(Pool& pool) {
  const std::size_t before = CommittedBy(pool);
  const std::size_t chunks = ChunksOf(pool);
  if (chunks <= kChunksPerPiece || settings_.quarantine) {
    Release(*large_.Pop(), chunks);
    return before;
  }
  pool.end = pool.Chunk() + (chunks - kChunksPerPiece) * kChunkSize;
  Arena::Release(Arena::ChunkOf(pool.end), kChunksPerPiece, !settings_.keep_pages);
  return before - CommittedBy(pool);
}

void PoolSupply::Release(Pool& pool, std::size_t chunks) {
  if (!settings_.quarantine) {
    Arena::Release(pool, chunks, !settings_.keep_pages);
    return;
  }
  Quarantine(pool);
}

void PoolSupply::Quarantine(Pool& pool) {
  quarantined_.PushBack(pool);
  if (++quarantined_count_ <= kMostQuarantined) return;
  --quarantined_count_;
  EndQuarantine(*quarantined_.Pop());
}

// A chunk that the OS will not make usable again is never reused.
void PoolSupply::EndQuarantine(Pool& pool) const {
  if (pool.kind == PoolKind::kTrap && !EndTrap(pool)) {
    pool.owner.store(nullptr, std::memory_order_relaxed);
  } else {
    Arena::Release(pool, ChunksOf(pool), !settings_.keep_pages);
  }
}

}  // namespace Memory::Internal
