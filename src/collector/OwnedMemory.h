#pragma once

#include <cstddef>

#include "collector/Destroyer.h"
#include "heap/PoolManager.h"

namespace Memory::Internal {

// Estimates what new objects own outside the heap: by a guess from what dead objects owned, and by
// tracing a sample of the newest, whichever gives more.
class OwnedMemory {
 public:
  explicit OwnedMemory(AllocationLog& log) : log_(log) {}

  // Each gives the bytes to add to what was given before.
  std::size_t Guess();
  std::size_t Sample();
  // Where sampling stops other threads, it waits for about a megabyte at the last sample's rate.
  [[nodiscard]] bool WantsSample(bool shared) const {
    return unsampled_ != 0 && (!shared || unsampled_ >= next_sample_);
  }

  void LearnFrom(Destroyer::Toll toll);

 private:
  [[nodiscard]] double Measure() const;

  AllocationLog& log_;
  double owned_per_dead_byte_ = 0;
  double guess_left_ = 0;
  std::size_t unsampled_ = 0;  // Bytes of objects with destructors.
  std::size_t guessed_ = 0;    // For those.
  std::size_t next_sample_ = 0;
};

}  // namespace Memory::Internal
