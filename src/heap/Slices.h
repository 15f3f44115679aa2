#pragma once

#include <algorithm>
#include <cstddef>

#include "heap/Bitmaps.h"

namespace Memory::Internal {

// A large array is scanned and opened in pieces. Each slice has a bit in each bitmap, after the
// array's own: in Marks once this cycle has scanned it, and in Tenure while it is dirty, which is
// from when the program opens it until it is next scanned.
class Slices {
 public:
  explicit Slices(const Accessor& block)
      : block_(block), length_(Arena::SlotOf(block.Begin()).slice_length) {}

  // False for a block that is scanned whole.
  explicit operator bool() const { return length_ != 0; }

  [[nodiscard]] Pool& GetPool() const { return Arena::SlotOf(block_.Begin()); }
  [[nodiscard]] std::size_t Length() const { return length_; }
  [[nodiscard]] std::size_t Count() const { return (block_.Array().size + length_ - 1) / length_; }
  [[nodiscard]] std::size_t Capacity() const { return block_.Array().capacity / length_ + 1; }
  [[nodiscard]] std::size_t Holding(std::size_t index) const {
    return std::min(index, block_.Array().capacity) / length_;
  }

  [[nodiscard]] Address Bit(std::size_t slice) const { return block_.Payload() + slice * kGranule; }
  [[nodiscard]] bool IsScanned(std::size_t slice) const { return Marks::Test(Bit(slice)); }
  [[nodiscard]] bool IsDirty(std::size_t slice) const { return Tenure::Test(Bit(slice)); }
  // Count() if there is none.
  [[nodiscard]] std::size_t NextDirty(std::size_t from) const {
    return (Tenure::Next(Bit(from), Bit(Count())) - Bit(0)) / kGranule;
  }

  void Prefetch(std::size_t slice) const {
    __builtin_prefetch(block_.Element(slice * length_));
    __builtin_prefetch(block_.Element(slice * length_ + length_ - 1));
  }
  void Trace(Reflection::Tracer& tracer, std::size_t slice) const {
    const std::size_t first = slice * length_;
    const std::size_t size = block_.Array().size;
    if (first < size) block_.Trace(tracer, first, std::min(length_, size - first));
  }

 private:
  const Accessor& block_;
  const std::size_t length_;
};

}  // namespace Memory::Internal
