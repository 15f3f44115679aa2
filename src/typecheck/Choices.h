#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "memory/Memory.h"

namespace Memory {

// The arbitrary decisions of one operation of a type check. The same input gives the same ones.
class Choices {
 public:
  // `objects` are the reachable ones, by their addresses.
  Choices(std::uint64_t seed, std::span<void* const> objects) : state_(seed), objects_(objects) {}

  // From 0 to `bound` - 1; 0 if `bound` is.
  std::size_t Below(std::size_t bound);
  bool Flip() { return Below(2) != 0; }

  // A reachable object that is a T or derives from one; null only if there is none.
  template <class T>
  ObjectPtr<T> Pick() {
    return Detail::PointerAccess::Make<ObjectPtr<T>>(Pick(Reflection::GetTypeInfo<T>()));
  }

 private:
  Detail::Slot Pick(const Reflection::TypeInfo& type);

  std::uint64_t state_;
  std::span<void* const> objects_;
};

}  // namespace Memory
