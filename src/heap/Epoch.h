#pragma once

#include <cstdint>

#include "heap/Bitmaps.h"

namespace Memory::Internal {

// One heap's marking state. An epoch runs from the start of one cycle to the start of the next.
// This changes only while the world is stopped, so any running member may read it.
class Epoch {
 public:
  // Heaps that share their tags take turns at them, so that a pointer from one that has ended is
  // stale in the next. One that does not share repeats exactly.
  Epoch(std::uint64_t first, bool shares_tags);

  // The tags repeat. Their number is a prime, so that a heap meets each of them however many other
  // heaps take turns with it.
  static constexpr Word NthTag(std::uint64_t n) { return (1 + n % 251) << Detail::kTagShift; }

  void BeginMarking(bool young);
  void EndMarking();

  [[nodiscard]] std::uint64_t Number() const { return number_; }
  [[nodiscard]] bool IsMarking() const { return marking_; }
  [[nodiscard]] bool IsYoung() const { return young_; }  // The latest cycle.

  // Of the blocks made in this epoch, and in the one before. They differ, and neither is zero.
  [[nodiscard]] Word Tag() const { return tag_; }
  [[nodiscard]] Word PreviousTag() const { return previous_tag_; }
  // A card has one bit for even epochs and one for odd, since a cycle cleans the last epoch's while
  // the program dirties this one's.
  [[nodiscard]] std::uint8_t CardBit() const { return 1 + number_ % 2; }
  [[nodiscard]] std::uint8_t PreviousCardBit() const { return CardBit() ^ 3; }

  [[nodiscard]] bool IsNew(Address block) const {
    return IsInCurrentPool(block) && !Tenure::Test(block);
  }
  // Whether the latest cycle keeps the block even without a mark.
  [[nodiscard]] bool IsExempt(Address block) const {
    return (young_ && Tenure::Test(block)) || IsInCurrentPool(block);
  }
  [[nodiscard]] bool IsKept(Address block) const { return Marks::Test(block) || IsExempt(block); }
  // Whether a block that is not a stub is known to hold no live object. A sweep changes the answer,
  // so this is for the thread that is collecting, or that holds the lock.
  [[nodiscard]] bool IsDead(const Accessor& block) const {
    return block.IsFailed() || (!marking_ && !IsKept(block.Begin()) &&
                                Arena::ChunkOf(block.Begin()).swept_in != number_);
  }

 private:
  [[nodiscard]] bool IsInCurrentPool(Address block) const {
    return Arena::ChunkOf(block).epoch.load(std::memory_order_relaxed) == number_;
  }
  void ChangeTag();

  const bool shares_tags_;
  std::uint64_t number_;
  Word tag_ = 0;
  Word previous_tag_ = 0;
  bool marking_ = false;
  bool young_ = false;
};

}  // namespace Memory::Internal
