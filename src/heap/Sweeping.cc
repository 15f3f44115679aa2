// PoolManager: turning unmarked blocks into gaps.

#include <algorithm>

#include "heap/PoolManager.h"
#include "heap/Slices.h"

namespace Memory::Internal {

// Moves a small pool's marks into its tenure bits, and gives their number.
std::size_t PoolManager::PromoteSurvivors(const Pool& pool) const {
  const std::span<std::uint64_t> marks = Marks::Words(pool.begin, pool.end);
  const std::span<std::uint64_t> tenure = Tenure::Words(pool.begin, pool.end);
  std::uint64_t any = 0;
  for (std::size_t at = 0; at < marks.size(); ++at) any |= marks[at] | tenure[at];
  if (any == 0) return 0;

  std::size_t count = 0;
  for (std::size_t at = 0; at < marks.size(); ++at) {
    tenure[at] = std::exchange(marks[at], 0) | (young_ ? tenure[at] : 0);
    count += CountBits(tenure[at]);
  }
  return count;
}

bool PoolManager::Sweep(Pool& pool) {
  std::size_t kept = 0;
  if (pool.kind == PoolKind::kLarge) {
    kept = CountSurvivors(pool);
    const Slices slices(Accessor::At(pool.begin));
    const Address bits_end = slices ? slices.Bit(slices.Capacity()) : pool.begin + 1;
    Marks::ClearWords(pool.begin, bits_end);
    if (kept != 0) {
      Tenure::Set(pool.begin);
    } else {
      Tenure::ClearWords(pool.begin, bits_end);
    }
  } else {
    kept = PromoteSurvivors(pool);
  }

  census_ -= pool.census;
  if (kept == 0) {
    pools_.Remove(pool);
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
