#include "collector/cycle/Backlog.h"

namespace Memory::Internal {

// A pool leaves the queue before its words are taken, so what is added behind them queues it again.
bool Backlog::TakeNextWord() {
  while (bits_ == 0) {
    first_ += Arena::kBytesPerBitWord;
    if (first_ >= end_) {
      Pool* pool = pools_.Pop();
      if (pool == nullptr) {
        // What it reaches would be freed, and its bit would outlive the pool.
        if (size_ != 0) Fatal({"the heap is broken: marking has lost an object."});
        first_ = end_ = 0;
        return false;
      }
      pool->backlogged = false;
      first_ = pool->begin & ~(Arena::kBytesPerBitWord - 1);
      end_ = pool->kind == PoolKind::kLarge ? pool->begin + 1 : pool->end;
    }
    bits_ = std::exchange(Deferred::WordOf(first_), 0);
  }
  return true;
}

}  // namespace Memory::Internal
