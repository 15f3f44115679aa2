#pragma once

#include "collector/cycle/Worklist.h"

namespace Memory::Internal {

// The old objects that the program has opened, and so may have pointed at young ones. A young cycle
// starts from them. An entry may repeat, and may have become a marker.
class OpenLog {
 public:
  explicit OpenLog(PoolManager& pools) : lists_{Worklist(pools), Worklist(pools)} {}

  void Add(Accessor& object) { complete_ &= filling_->Push(object); }
  // False once memory has run out: only a full cycle is then sound.
  [[nodiscard]] bool IsComplete() const { return complete_; }

  // Starts the next epoch's list. A young cycle must then take every entry of the last one.
  void BeginEpoch(bool young);
  Accessor* TakeEarlier() { return earlier_->Pop(); }

  template <class Visit>
  void PeekEarlier(std::size_t most, const Visit& visit) const {
    for (const Accessor* block : earlier_->Peek(most)) visit(*block);
  }

  // Before markers are freed.
  void FollowMarkers();
  bool ReleaseSome() { return filling_->ReleaseSpare() || earlier_->ReleaseSpare(); }

  void ForEach(Callback<Accessor&> visit) const { filling_->ForEach(visit); }

 private:
  Worklist lists_[2];
  Worklist* filling_ = &lists_[0];
  Worklist* earlier_ = &lists_[1];
  bool complete_ = true;
};

}  // namespace Memory::Internal
