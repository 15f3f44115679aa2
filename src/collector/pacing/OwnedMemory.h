#pragma once

#include <cstddef>
#include <utility>

#include "collector/state/CyclePlan.h"
#include "heap/PoolManager.h"

namespace Memory::Internal {

// Estimates what new objects own outside the heap: by a guess from what dead objects owned, and by
// tracing a sample of the newest, whichever gives more.
class OwnedMemory {
 public:
  explicit OwnedMemory(AllocationLog& log) : log_(log) {}

  // Each gives the bytes to add to what was given before.
  std::size_t Guess();
  std::size_t Sample(bool walks_plain_containers);
  // Where sampling stops other threads, it waits for about a megabyte at the last sample's rate.
  [[nodiscard]] bool WantsSample(bool shared) const {
    return unsampled_ != 0 && (!shared || unsampled_ >= next_sample_);
  }

  void LearnFrom(Destroyed destroyed, bool young);
  // What has been guessed, since the last call, from objects that died old.
  std::size_t TakeGuessFromOld() { return std::exchange(guessed_from_old_, 0); }

 private:
  // What one cycle's dead owned. They may have been one of a kind, so it is good for a limited
  // amount.
  struct Estimate {
    double owned_per_byte = 0;
    double left = 0;

    std::size_t Apply(std::size_t bytes);
  };

  [[nodiscard]] double Measure(bool walks_plain_containers) const;

  AllocationLog& log_;
  Estimate from_young_;
  Estimate from_old_;
  std::size_t guessed_from_old_ = 0;
  std::size_t unsampled_ = 0;  // Bytes of objects with destructors.
  std::size_t guessed_ = 0;    // For those.
  std::size_t next_sample_ = 0;
};

}  // namespace Memory::Internal
