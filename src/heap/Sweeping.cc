// PoolManager: turning unmarked blocks into gaps.

#include <algorithm>

#include "heap/Cards.h"
#include "heap/OldPlaces.h"
#include "heap/PoolManager.h"

namespace Memory::Internal {
namespace {

void ClearPinnedAndRemembered(Pool& pool) {
  const Address end = pool.kind == PoolKind::kLarge ? pool.begin + 1 : pool.end;
  if (std::exchange(pool.has_pins, false)) Pinned::ClearWords(pool.begin, end);
  if (pool.has_remembered.load(std::memory_order_relaxed)) {
    pool.has_remembered.store(false, std::memory_order_relaxed);
    Remembered::ClearWords(pool.begin, end);
  }
}

}  // namespace

// Moves a small pool's marks into its tenure bits, and gives their number.
std::size_t PoolManager::PromoteSurvivors(const Pool& pool) const {
  const std::span<std::uint64_t> marks = Marks::Words(pool.begin, pool.end);
  const std::span<std::uint64_t> tenure = Tenure::Words(pool.begin, pool.end);
  std::uint64_t any = 0;
  for (std::size_t at = 0; at < marks.size(); ++at) any |= marks[at] | tenure[at];
  if (any == 0) return 0;

  const bool young = epoch_.IsYoung();
  std::size_t count = 0;
  for (std::size_t at = 0; at < marks.size(); ++at) {
    const std::uint64_t kept = std::exchange(marks[at], 0) | (young ? tenure[at] : 0);
    __atomic_store_n(&tenure[at], kept, __ATOMIC_RELAXED);
    count += CountBits(kept);
  }
  return count;
}

bool PoolManager::Sweep(Pool& pool) {
  lock_.AssertExclusive();
  MEMORY_ASSERT(!epoch_.IsMarking(), "a pool was swept during marking");
  MEMORY_ASSERT(pool.user == nullptr, "a pool was swept while it was being filled");
  CheckOldPlaces(pool);
  ClearPinnedAndRemembered(pool);
  pool.swept_in = epoch_.Number();
  std::size_t kept = 0;
  if (pool.kind == PoolKind::kLarge) {
    kept = CountSurvivors(pool);
    Marks::Clear(pool.begin);
    kept != 0 ? Tenure::Set(pool.begin) : Tenure::Clear(pool.begin);
  } else {
    kept = PromoteSurvivors(pool);
  }

  census_ -= pool.census;
  if (kept == 0) {
    pools_.Remove(pool);
    if (pool.space.upkeep == Upkeep::kHolder) holder_pools_.Remove(pool);
    Cards::Clear(pool, epoch_.CardBit() | epoch_.PreviousCardBit());
    supply_.GiveBack(pool);
    return false;
  }
  if (pool.kind == PoolKind::kSmall) {
    // A pool that is nearly full, and lost nothing, is not worth reading.
    const std::size_t capacity = pool.end - pool.begin;
    const bool full = pool.census.bytes >= capacity - capacity / 32;
    if (full && kept == pool.census.Blocks()) {
      pool.first_gap = pool.largest_gap = 0;
      pool.occupied = static_cast<std::uint32_t>(capacity);
    } else {
      RebuildGaps(pool);
    }
  }
  census_ += pool.census;
  return true;
}

// Reads only the survivors: the dead are never visited.
void PoolManager::RebuildGaps(Pool& pool) {
  Census census;
  std::size_t largest_gap = 0;
  Accessor* last_gap = nullptr;
  pool.first_gap = 0;
  const auto free = [&](Address begin, Address end) __attribute__((always_inline)) {
    Poison(begin, end - begin);
    WriteGap(begin, end);
    if (end - begin < kSmallestBlock) return;
    largest_gap = std::max(largest_gap, end - begin);
    if (last_gap == nullptr) {
      pool.first_gap = static_cast<std::uint32_t>(begin - pool.begin);
    } else {
      *last_gap = Accessor::Gap(last_gap->GapSize(), begin - pool.begin);
    }
    last_gap = &Accessor::At(begin);
  };

  Tenure::ForEach(pool, [](const Accessor& block) { __builtin_prefetch(&block, 1); });
  Address cursor = pool.begin;
  std::size_t occupied = 0;
  std::size_t largest_need = 0;
  Tenure::ForEach(pool, [&](const Accessor& block) __attribute__((always_inline)) {
    if (block.Begin() != cursor) free(cursor, block.Begin());
    const std::size_t size = block.Size();
    cursor = block.Begin() + size;
    census.Count(block, size);
    if (!block.IsObject()) return;
    const std::size_t need = Detail::RoundUp(size, block.Type().alignment);
    occupied += need;
    largest_need = std::max(largest_need, need);
  });
  if (cursor != pool.end) free(cursor, pool.end);
  // A tail too short for these objects would be wasted in any other pool too.
  if (pool.end - cursor < largest_need) occupied += pool.end - cursor;

  pool.census = census;
  pool.indexed = 0;
  pool.largest_gap = static_cast<std::uint32_t>(largest_gap);
  pool.occupied = static_cast<std::uint32_t>(occupied);
}

}  // namespace Memory::Internal
