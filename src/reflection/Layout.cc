#include "reflection/Layout.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

namespace Memory::Reflection {
namespace {

constexpr std::size_t kWordSize = sizeof(void*);

// Wider padding than this could hide a string or a container, whatever the alignment.
constexpr std::size_t kWidestTrustedPadding = 15;

// Calls `visit(start, size, alignment)` for each stretch of an object that reflection explains.
template <class Visit>
void ForEachKnownStretch(const TypeInfo& type, void* object, const Visit& visit) {
  ForEachSubobject(type, object, [&](const TypeInfo& part, std::byte* address) {
    if (part.traits.is_empty) return;
    if (part.shape != Shape::kReflected || part.traits.trivially_copyable) {
      visit(address, part.size, part.alignment);
      return;
    }
    const bool has_vtable = part.traits.is_polymorphic || HasVirtualBases(part);
    visit(address, has_vtable ? kWordSize : 0, part.alignment);
    for (const PropertyInfo& property : part.properties) {
      visit(address + property.GetPropertyOffset(), property.type->size, property.type->alignment);
    }
  });
}

const void* FindInWords(const std::byte* first, std::size_t bytes, WordRange addresses) {
  for (; bytes >= kWordSize; first += kWordSize, bytes -= kWordSize) {
    std::uint64_t word = 0;
    std::memcpy(&word, first, kWordSize);
    if (addresses.Contains(word)) return first;
  }
  return nullptr;
}

bool IsOrDerivesFrom(const TypeInfo& type, const TypeInfo& wanted) {
  return type == wanted || std::ranges::any_of(type.bases, [&](const BaseInfo& base) {
           return IsOrDerivesFrom(*base.type, wanted);
         });
}

// False if there are two. The way to a virtual base reads a vtable pointer that a half-built object
// may lack, so it is taken only when it leads to `wanted`.
bool FindOnly(const TypeInfo& type, void* object, const TypeInfo& wanted, void*& found) {
  if (type == wanted) {
    const void* const earlier = std::exchange(found, object);
    return earlier == nullptr || earlier == object;
  }
  return std::ranges::all_of(type.bases, [&](const BaseInfo& base) {
    return (base.is_virtual && !IsOrDerivesFrom(*base.type, wanted)) ||
           FindOnly(*base.type, base.upcast(object), wanted, found);
  });
}

}  // namespace

bool HasVirtualBases(const TypeInfo& type) {
  return std::ranges::any_of(type.bases, [](const BaseInfo& base) {
    return base.is_virtual || HasVirtualBases(*base.type);
  });
}

bool ListsEverything(const TypeInfo& type, void* instance) {
  if (type.traits.is_empty) return true;
  // Without virtual bases nothing is read, so any aligned address will do.
  auto* const object = static_cast<std::byte*>(
      instance != nullptr ? instance : reinterpret_cast<void*>(std::uintptr_t{1} << 40));
  std::byte* const end = object + type.size;

  bool hides_members = false;
  ForEachSubobject(type, object, [&](const TypeInfo& part, std::byte* /*address*/) {
    hides_members |= part.traits.has_unlisted_members && !part.traits.trivially_copyable;
  });
  if (hides_members) return false;

  for (std::byte* covered = object; covered < end;) {
    std::byte* reach = covered;
    std::byte* next = end;
    std::size_t next_alignment = type.alignment;
    ForEachKnownStretch(type, object, [&](std::byte* start, std::size_t size, std::size_t align) {
      if (start <= covered) {
        reach = std::max(reach, start + size);
      } else if (start <= next) {
        next_alignment = start < next ? align : std::max(align, next_alignment);
        next = start;
      }
    });
    if (reach == covered) {
      const auto gap = static_cast<std::size_t>(next - covered);
      if (gap >= next_alignment) return false;
      if (gap > kWidestTrustedPadding && !type.traits.is_aggregate) return false;
      reach = next;
    }
    covered = reach;
  }
  return true;
}

const void* FindRawPointerInto(const TypeInfo& type, void* object, WordRange addresses) {
  if (type.alignment < kWordSize) return nullptr;
  auto* const first = static_cast<std::byte*>(object);
  const void* found = nullptr;
  const auto search = [&](const TypeInfo& part, std::byte* address) {
    if (found == nullptr) found = FindRawPointerInto(part, address, addresses);
  };

  if (type.shape == Shape::kRawPointer || type.shape == Shape::kOpaque) {
    return FindInWords(first, type.size, addresses);
  }
  if (type.shape == Shape::kArray) {
    const TypeInfo& element = *type.parts[0];
    for (std::size_t at = 0; at + element.size <= type.size; at += element.size) {
      search(element, first + at);
    }
  } else if (type.shape == Shape::kReflected) {
    ForEachMember(type, object, search);
    // What is left out of the list might be a raw pointer too.
    for (std::byte* rest = first; found == nullptr;) {
      const void* suspect = FindInWords(rest, first + type.size - rest, addresses);
      if (suspect == nullptr) break;
      bool listed = false;
      ForEachMember(type, object, [&](const TypeInfo& member, std::byte* address) {
        listed |= address < static_cast<const std::byte*>(suspect) + kWordSize &&
                  suspect < address + member.size;
      });
      if (!listed) found = suspect;
      rest += static_cast<const std::byte*>(suspect) - rest + kWordSize;
    }
  }
  return found;
}

void* TypeInfo::FindSubobject(void* instance, const TypeInfo& wanted) const {
  if (*this == wanted) return instance;
  void* found = nullptr;
  return FindOnly(*this, instance, wanted, found) ? found : nullptr;
}

}  // namespace Memory::Reflection
