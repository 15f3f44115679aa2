#include "collector/cycle/CardScan.h"

#include <algorithm>
#include <array>

#include "heap/Cards.h"

namespace Memory::Internal {

void CardScan::ScanSmallPool(const Pool& pool) {
  // The objects lie far apart, so a batch is fetched before any is read.
  std::array<Address, 32> batch;
  std::size_t count = 0;
  const auto trace_batch = [&] {
    for (const Address at : std::span(batch).first(std::exchange(count, 0))) {
      const Accessor& block = Accessor::At(at);
      if (block.IsObject() && block.Type().holds_pointers) marker_.Retrace(block);
    }
  };
  Address last = 0;
  Cards::Clean(pool.begin, heap_.epoch.PreviousCardBit(), [&](Address low, Address high) {
    high = std::min(high, pool.end);
    // The old block before the run may reach into it.
    const Address before = Tenure::Previous(pool, low);
    Address at = before > last ? before : Tenure::Next(low + kGranule, high);
    for (; at < high; at = Tenure::Next(std::max(at, low) + kGranule, high)) {
      __builtin_prefetch(reinterpret_cast<void*>(at));
      batch[count++] = last = at;
      if (count == batch.size()) trace_batch();
    }
  });
  trace_batch();
}

void CardScan::ScanArrayChunk(const Accessor& array, Address chunk) {
  const auto elements = reinterpret_cast<Address>(array.Element(0));
  const std::size_t size = array.Type().info->size;
  std::size_t done = 0;
  Cards::Clean(chunk, heap_.epoch.PreviousCardBit(), [&](Address low, Address high) {
    if (high <= elements) return;
    const std::size_t first = std::max(done, (std::max(low, elements) - elements) / size);
    done = std::min(array.Count(), (high - 1 - elements) / size + 1);
    if (first < done) marker_.Retrace(array, first, done - first);
  });
}

void CardScan::ScanChunk(Address chunk) {
  const Pool& pool = Arena::PoolOf(chunk);
  MEMORY_ASSERT(pool.HoldsBlocks(), "a dirty card is in no pool");
  const Address bits_end = pool.kind == PoolKind::kLarge ? pool.begin + 1 : pool.end;
  if (heap_.epoch.IsYoung() && Tenure::Next(pool.begin, bits_end) != bits_end) {
    if (pool.kind == PoolKind::kSmall) return ScanSmallPool(pool);
    const Accessor& block = Accessor::At(pool.begin);
    if (block.IsObject() && block.Type().is_array) return ScanArrayChunk(block, chunk);
    if (block.IsObject()) marker_.Retrace(block);
    return Cards::Clear(pool, heap_.epoch.PreviousCardBit());
  }
  Cards::ClearChunk(chunk, heap_.epoch.PreviousCardBit());
}

bool CardScan::Run(Budget& budget) {
  heap_.lock.AssertWorldStopped();
  while (!budget.IsSpent()) {
    const Address chunk =
        Cards::NextDirtyChunk(next_chunk_, heap_.pools, heap_.epoch.PreviousCardBit());
    if (chunk == 0) return true;
    ScanChunk(chunk);
    marker_.Flush();
    next_chunk_ = chunk + kChunkSize;
    budget.Spend(1, 64 + marker_.TakeEffort());
  }
  return false;
}

}  // namespace Memory::Internal
