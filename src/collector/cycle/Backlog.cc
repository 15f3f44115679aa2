#include "collector/cycle/Backlog.h"

namespace Memory::Internal {

// A pool leaves the queue before its words are taken, so what is added behind them queues it again.
void Backlog::TakeNextWord() {
  while (bits_ == 0) {
    first_ += Arena::kBytesPerBitWord;
    if (first_ >= end_) {
      Pool* pool = pools_.Pop();
      // What it reaches would be freed, and its bit would outlive the pool.
      if (pool == nullptr) Fatal({"the heap is broken: marking has lost an object."});
      pool->backlogged = false;
      first_ = pool->begin & ~(Arena::kBytesPerBitWord - 1);
      end_ = pool->kind == PoolKind::kLarge ? pool->begin + 1 : pool->end;
    }
    bits_ = std::exchange(Deferred::WordOf(first_), 0);
  }
}

// A pool may be queued for objects that were taken while it was at hand. Any may now be freed.
void Backlog::Reset() {
  while (Pool* pool = pools_.Pop()) pool->backlogged = false;
  first_ = end_ = 0;
}

void Backlog::ForEach(Callback<const Accessor&> visit) const {
  for (std::uint64_t bits = bits_; bits != 0; bits &= bits - 1) {
    visit(Accessor::At(first_ + std::countr_zero(bits) * kGranule));
  }
  if (first_ < end_) Deferred::ForEach(Arena::ChunkOf(first_), visit);
  for (const Pool* pool = pools_.Front(); pool != nullptr; pool = pool->next_backlogged) {
    Deferred::ForEach(*pool, visit);
  }
}

}  // namespace Memory::Internal
