#pragma once

#include <cstddef>
#include <cstdint>

#include "memory/Runtime.h"
#include "reflection/TypeInfo.h"

namespace Memory::Internal {

using Reflection::TypeInfo;

// Objects of one space share pools. Indexes ThreadState::regions.
enum class Space : std::uint8_t {
  kNone,
  kMovable,
  kMovableWithDestructor,
  kFixed,
  kFixedWithDestructor,
};

constexpr std::size_t IndexOf(Space space) { return static_cast<std::size_t>(space); }
constexpr bool IsMovable(Space space) {
  return space == Space::kMovable || space == Space::kMovableWithDestructor;
}
constexpr bool HasDestructors(Space space) {
  return space == Space::kMovableWithDestructor || space == Space::kFixedWithDestructor;
}

// What a header's type index leads to, with the fields that marking reads copied in.
struct ManagedType {
  const TypeInfo* info;  // The element's, for an array.
  void (*trace)(void* first, std::size_t count, Reflection::Tracer& tracer);
  std::size_t fixed_size;   // The whole block of an object; all before an array's elements.
  std::uint32_t alignment;  // At least a granule.
  bool is_array;
  bool holds_pointers;
  Space space;
};

// Process-wide. Index zero stands for free memory.
class TypeTable {
 public:
  static constexpr std::size_t kCapacity = std::size_t{1} << 16;

  static std::uint16_t IndexOf(const TypeInfo& info, bool is_array);  // Registers on first use.
  static const ManagedType& At(std::uint16_t index) { return types[index]; }

 private:
  static ManagedType types[kCapacity];
};

}  // namespace Memory::Internal
