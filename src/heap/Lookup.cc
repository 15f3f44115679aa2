// PoolManager: from any address to its block.

#include <algorithm>

#include "heap/PoolManager.h"

namespace Memory::Internal {

Pool* PoolManager::FindPool(Address address) const {
  if (!Arena::Contains(address) ||
      Arena::ChunkOf(address).owner.load(std::memory_order_relaxed) != this) {
    return nullptr;
  }
  Pool& pool = Arena::PoolOf(address);
  return pool.HoldsBlocks() && pool.begin <= address && address < pool.end ? &pool : nullptr;
}

void IndexBlock(const Pool& pool, Address begin, Address end) {
  for (Address at = Detail::RoundUp(begin, kIndexStride); at < end; at += kIndexStride) {
    Arena::IndexEntryOf(at).store(static_cast<std::uint16_t>(begin - pool.begin),
                                  std::memory_order_relaxed);
  }
}

// The block index is filled when a lookup first needs it, so small allocations pay nothing for it.
Accessor* PoolManager::FindBlock(Address address) {
  Pool* pool = FindPool(address);
  if (pool == nullptr) return nullptr;
  if (pool->kind == PoolKind::kLarge) return &Accessor::At(pool->begin);

  // Only the part of a pool below its user's cursor stands still. All that lies above it is old.
  const bool in_flux = IsFilledByAnotherThread(*pool);
  if (in_flux) {
    const Address old = Tenure::Previous(*pool, address);
    if (old != 0 && address < Accessor::At(old).End()) return &Accessor::At(old);
  } else if (pool->user != nullptr && pool->user->cursor != pool->user->limit) {
    WriteGap(pool->user->cursor, pool->user->limit);
  }

  Address at = pool->begin + pool->indexed;
  while (at <= address) {
    const Address end = Accessor::At(at).End();
    IndexBlock(*pool, at, end);
    at = end;
  }
  if (pool->user != nullptr && !in_flux) at = std::min(at, pool->user->cursor);
  pool->indexed = static_cast<std::uint32_t>(at - pool->begin);

  Accessor* block =
      &Accessor::At(pool->begin + Arena::IndexEntryOf(address).load(std::memory_order_relaxed));
  while (block->End() <= address) block = &Accessor::At(block->End());
  return block;
}

}  // namespace Memory::Internal
