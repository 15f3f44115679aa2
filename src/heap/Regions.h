#pragma once

#include <cstddef>

#include "heap/PoolManager.h"

// Filling one pool. Only the region's owner touches what these touch, so they take no lock.
namespace Memory::Internal {

// The region must have a pool.
inline Pool& PoolOf(const Region& region) { return Arena::ChunkOf(region.limit - 1); }

// Ends the run of blocks that `region.start` began, and makes the pool walkable.
inline void Seal(Region& region) {
  PoolOf(region).uncounted_bytes += static_cast<std::uint32_t>(region.cursor - region.start);
  region.start = region.cursor;
  if (region.cursor != region.limit) WriteGap(region.cursor, region.limit);
}

// The pool must have a gap to allocate from.
inline void EnterNextGap(Region& region, Pool& pool) {
  const Accessor gap = Accessor::At(pool.begin + pool.first_gap);
  region.start = region.cursor = pool.begin + pool.first_gap;
  region.limit = region.cursor + gap.GapSize();
  pool.first_gap = static_cast<std::uint32_t>(gap.NextGap());
  if (pool.first_gap == 0) pool.largest_gap = 0;
  __builtin_prefetch(reinterpret_cast<void*>(pool.begin + pool.first_gap), 1);
  // Short gaps give the processor no stream to follow.
  constexpr std::size_t kBytesAhead = 1024;
  constexpr std::size_t kLinesFetched = 6;
  for (std::size_t line = 0; line < kLinesFetched; ++line) {
    __builtin_prefetch(reinterpret_cast<void*>(region.cursor + kBytesAhead + line * kCacheLine), 1);
  }
}

// Room for a block whose payload is aligned, or zero. Smaller gaps on the way are passed over until
// the next sweep.
inline Address Bump(Region& region, std::size_t size, std::size_t alignment) {
  if (region.limit == 0) return 0;
  Address at = 0;
  for (;;) {
    at = Detail::RoundUp(region.cursor + kHeaderSize, alignment) - kHeaderSize;
    if (at + size <= region.limit) break;
    Pool& pool = PoolOf(region);
    if (pool.largest_gap < size) return 0;
    Seal(region);
    EnterNextGap(region, pool);
  }
  if (at != region.cursor) {
    Seal(region);
    WriteGap(region.cursor, at);
    region.start = at;
  }
  region.cursor = at + size;
  ++region.objects;
  Unpoison(at, size);
  Detail::EraseResidue(at, size);
  // A pointer with a far offset finds the block's start there.
  if (size > Detail::kLargestNearBlock) IndexBlock(PoolOf(region), at, at + size);
  return at;
}

}  // namespace Memory::Internal
