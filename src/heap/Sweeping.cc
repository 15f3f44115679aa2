// PoolManager: turning unmarked blocks into gaps.

#include <algorithm>

#include "heap/PoolManager.h"

namespace Memory::Internal {
namespace {

constexpr std::size_t kSmallestBlock = kHeaderSize + kGranule;

void ClearMarks(Address begin, Address end) {
  // Only words that are set are written, so that untouched pages of the table stay unmapped.
  for (std::uint64_t& word : Marks::Words(begin, end)) {
    if (word != 0) word = 0;
  }
}

}  // namespace

bool PoolManager::Sweep(Pool& pool) {
  const std::size_t marked = Marks::Count(pool);
  census_ -= pool.census;
  if (marked == 0) {
    pools_.Remove(pool);
    supply_.GiveBack(pool);
    return false;
  }

  if (pool.kind == PoolKind::kLarge) {
    const Accessor& block = Accessor::At(pool.begin);
    const std::size_t length = SliceLength(block);
    ClearMarks(pool.begin, SliceMark(block, length != 0 ? block.Array().capacity / length : 0) + 1);
  } else {
    // A pool that is nearly full, and lost nothing, is not worth reading.
    const std::size_t capacity = pool.end - pool.begin;
    const bool full = pool.census.bytes >= capacity - capacity / 32;
    if (full && marked == pool.census.Blocks()) {
      pool.largest_gap = 0;
      pool.occupied = static_cast<std::uint32_t>(capacity);
    } else {
      RebuildGaps(pool);
    }
    ClearMarks(pool.begin, pool.end);
  }
  census_ += pool.census;
  return true;
}

// Reads only the marked blocks: the dead are never visited.
void PoolManager::RebuildGaps(Pool& pool) {
  Census census;
  std::size_t largest_gap = 0;
  Accessor* last_gap = nullptr;
  const auto free = [&](Address begin, Address end) {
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

  Marks::ForEach(pool, [](const Accessor& block) {
    __builtin_prefetch(&block);
    __builtin_prefetch(reinterpret_cast<void*>(block.Begin() + kCacheLine), 1);
  });
  Address cursor = pool.begin;
  std::size_t occupied = 0;
  std::size_t largest_need = 0;
  Marks::ForEach(pool, [&](const Accessor& block) {
    if (block.Begin() != cursor) free(cursor, block.Begin());
    const std::size_t size = block.Size();
    cursor = block.Begin() + size;
    census.Count(block, size);
    if (!block.IsObject()) return;
    const std::size_t need = Detail::RoundUp(size, block.Type().info->alignment);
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
