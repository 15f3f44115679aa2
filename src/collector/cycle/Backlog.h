#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "heap/Bitmaps.h"

namespace Memory::Internal {

// Objects to scan that are not on the worklist: a bit for each, and a queue of their pools. It
// needs no memory, and gives each pool's objects together and in address order.
class Backlog {
 public:
  [[nodiscard]] std::size_t Size() const { return size_; }
  // Whether the object is in the pool that is being taken.
  [[nodiscard]] bool IsAtHand(const Accessor& object) const {
    return (object.Begin() ^ first_) < kChunkSize;
  }

  // The object must not be here already. True if its pool joined the queue.
  bool Add(const Accessor& object) {
    Deferred::WordOf(object.Begin()) |= Deferred::BitOf(object.Begin());
    ++size_;
    Pool& pool = Arena::ChunkOf(object.Begin());
    if (pool.backlogged) return false;
    pool.backlogged = true;
    pools_.PushBack(pool);
    return true;
  }

  [[gnu::always_inline]] Accessor* Take() {
    if (size_ == 0) return nullptr;
    if (bits_ == 0) TakeNextWord();
    const int index = std::countr_zero(std::exchange(bits_, bits_ & (bits_ - 1)));
    Accessor* object = &Accessor::At(first_ + index * kGranule);
    if (--size_ == 0) Reset();
    return object;
  }

  void ForEach(Callback<const Accessor&> visit) const;

 private:
  void TakeNextWord();
  void Reset();

  Queue<Pool, &Pool::next_backlogged> pools_;
  std::size_t size_ = 0;
  std::uint64_t bits_ = 0;  // Taken from the bitmap; they stand for the granules from `first_` on.
  Address first_ = 0;
  Address end_ = 0;  // Of that pool.
};

}  // namespace Memory::Internal
