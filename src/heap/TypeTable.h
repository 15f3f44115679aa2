#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/Space.h"
#include "memory/Runtime.h"
#include "reflection/TypeInfo.h"

namespace Memory::Internal {

using Reflection::BlockKind;
using Reflection::TypeInfo;

// What a header's type index leads to, with the fields that marking reads copied in.
struct ManagedType {
  const TypeInfo* info;  // The element's, for an array.
  void (*trace)(void* first, std::size_t count, Reflection::Tracer& tracer);
  std::size_t fixed_size;   // The whole block of an object; all before an array's elements.
  std::uint16_t alignment;  // At least a granule.
  BlockKind kind;
  bool is_array;
  bool holds_pointers;
  Space space;
  // A header has room for only the low part of a serial. The high part, its era, is here, and a
  // type has a further entry for each later era in which one of its objects got a serial.
  std::uint16_t era;
  std::uint16_t next_era;

  [[nodiscard]] bool IsDependent() const { return kind >= BlockKind::kStorage; }
};

// Process-wide. Index zero stands for free memory.
class TypeTable {
 public:
  static constexpr std::size_t kCapacity = std::size_t{1} << 16;

  // These register on first use.
  static std::uint16_t IndexOf(const TypeInfo& info, BlockKind kind);
  static std::uint16_t IndexInEra(std::uint16_t index, std::uint16_t era);

  static const ManagedType& At(std::uint16_t index) { return types[index]; }

 private:
  static std::uint16_t Add(const ManagedType& type);

  static ManagedType types[kCapacity];
};

}  // namespace Memory::Internal
