#pragma once

#include <cstddef>
#include <cstdint>

#include "reflection/TypeInfo.h"

namespace Memory::Reflection {

bool HasVirtualBases(const TypeInfo& type);

// Calls `visit(type, address)` for an object and for each of its bases, nearest first. A virtual
// base is visited once for each path to it.
template <class Visit>
void ForEachSubobject(const TypeInfo& type, void* object, const Visit& visit) {
  visit(type, static_cast<std::byte*>(object));
  for (const BaseInfo& base : type.bases) ForEachSubobject(*base.type, base.upcast(object), visit);
}

// Calls `visit(type, address)` for each member that the class or one of its bases lists, and for
// each base that reflection cannot see into.
template <class Visit>
void ForEachMember(const TypeInfo& type, void* object, const Visit& visit) {
  ForEachSubobject(type, object, [&](const TypeInfo& part, std::byte* address) {
    if (part.shape != Shape::kReflected) visit(part, address);
    for (const PropertyInfo& property : part.properties) {
      visit(*property.type, address + property.GetPropertyOffset());
    }
  });
}

// Whether a reflected class's listed bases and members explain all of it, padding aside.
// `instance` may be null unless the class has virtual bases.
bool ListsEverything(const TypeInfo& type, void* instance);

struct WordRange {
  std::uint64_t first;
  std::uint64_t count;

  [[nodiscard]] bool Contains(std::uint64_t word) const { return word - first < count; }
};

// A word of `object` that could be a raw pointer to one of `addresses`, or null. Members of other
// known types, integers included, are passed over.
const void* FindRawPointerInto(const TypeInfo& type, void* object, WordRange addresses);

}  // namespace Memory::Reflection
