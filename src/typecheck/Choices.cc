#include "typecheck/Choices.h"

#include <vector>

namespace Memory {

// The high bits of a product are the well-mixed ones, so the result comes from those.
std::size_t Choices::Below(std::size_t bound) {
  state_ = (state_ ^ state_ >> 29) * 0x9E3779B97F4A7C15 + 1;
  return static_cast<std::size_t>(static_cast<__uint128_t>(state_) * bound >> 64);
}

Detail::Slot Choices::Pick(const Reflection::TypeInfo& type) {
  std::vector<Detail::Slot> suitable;
  for (const void* object : objects_) {
    const Detail::Slot slot = Detail::CastPointer(Detail::PointerTo(object), type);
    if (slot.bits != 0) suitable.push_back(slot);
  }
  return suitable.empty() ? Detail::Slot{} : suitable[Below(suitable.size())];
}

}  // namespace Memory
