#include "reflection/Moving.h"

#include <algorithm>
#include <cstring>

#include "reflection/Layout.h"

namespace Memory::Reflection {
namespace {

constexpr MoveRule kFine{.kind = MoveKind::kBytes};

MoveRule Stays(StayReason reason, const TypeInfo& culprit) {
  return {MoveKind::kStaysPut, reason, &culprit};
}

// The types being judged, outermost first, so that a type which contains itself ends the search.
struct Path {
  const TypeInfo* type;
  const Path* outer;

  static bool Contains(const Path* path, const TypeInfo& type) {
    return path != nullptr && (path->type == &type || Contains(path->outer, type));
  }
};

// A base is judged for what it lists; only the whole object shows whether anything is left out.
enum class Role : bool { kWhole, kBase };

// The first refusal that `judge(child, instance, role)` gives for a base, member or part.
template <class Judge>
MoveRule JudgeChildren(const TypeInfo& type, void* instance, const Judge& judge) {
  auto* const start = static_cast<std::byte*>(instance);
  for (const BaseInfo& base : type.bases) {
    void* const at = start != nullptr ? base.upcast(start) : nullptr;
    if (const MoveRule rule = judge(*base.type, at, Role::kBase); !rule.Moves()) return rule;
  }
  for (const PropertyInfo& property : type.properties) {
    void* const at = start != nullptr ? start + property.GetPropertyOffset() : nullptr;
    if (const MoveRule rule = judge(*property.type, at, Role::kWhole); !rule.Moves()) return rule;
  }
  for (const TypeInfo* part : type.parts) {
    void* const at = type.shape == Shape::kArray ? start : nullptr;
    if (const MoveRule rule = judge(*part, at, Role::kWhole); !rule.Moves()) return rule;
  }
  return kFine;
}

bool KeepsPartsOutOfLine(const TypeInfo& type) {
  return type.shape == Shape::kContainer || type.shape == Shape::kCustom;
}

// What no declaration overrides: MEMORY_IMMOVABLE inline, or a std::function anywhere.
MoveRule FindVeto(const TypeInfo& type, bool is_inline, const Path* outer) {
  if (Path::Contains(outer, type)) return kFine;
  if (type.shape == Shape::kCallback) return Stays(StayReason::kCallback, type);
  if (is_inline && type.traits.declared_immovable) {
    return Stays(StayReason::kDeclaredImmovable, type);
  }
  const Path path{&type, outer};
  return JudgeChildren(type, nullptr, [&](const TypeInfo& child, void* /*at*/, Role /*role*/) {
    return FindVeto(child, is_inline && !KeepsPartsOutOfLine(type), &path);
  });
}

bool IsDeclaredMovable(const TypeInfo& type) {
  return type.traits.declared_movable || std::ranges::any_of(type.bases, [](const BaseInfo& base) {
           return base.type->traits.is_polymorphic && IsDeclaredMovable(*base.type);
         });
}

bool MayHideMembers(const TypeInfo& type, void* instance, Role role) {
  if (type.shape != Shape::kReflected || role == Role::kBase) return false;
  const bool unknowable = instance == nullptr && HasVirtualBases(type);
  return !unknowable && !ListsEverything(type, instance);
}

MoveRule JudgePart(const TypeInfo& type, void* instance, Role role);

// A wrapper's move constructor runs those of its parts, and destroying it runs their destructors.
// Neither may be code that a class's author wrote.
MoveRule JudgeWrapped(const TypeInfo& type) {
  if (type.traits.trivially_copyable) return kFine;
  if (type.shape == Shape::kOpaque) return Stays(StayReason::kNotReflected, type);
  if (KeepsPartsOutOfLine(type)) return JudgePart(type, nullptr, Role::kWhole);
  if (type.shape == Shape::kReflected) {
    if (!type.traits.is_aggregate || !type.traits.has_move_constructor) {
      return Stays(StayReason::kNoMoveConstructor, type);
    }
    if (type.traits.has_unlisted_members) return Stays(StayReason::kUnlistedMembers, type);
  }
  return JudgeChildren(type, nullptr, [](const TypeInfo& child, void* /*at*/, Role /*role*/) {
    return JudgeWrapped(child);
  });
}

MoveRule JudgeByConstructor(const TypeInfo& type) {
  const bool vouched_for = type.shape != Shape::kCustom || type.traits.has_move_constructor;
  return vouched_for && type.move_construct != nullptr
             ? MoveRule{MoveKind::kMoveConstructor}
             : Stays(StayReason::kNoMoveConstructor, type);
}

// The whole has promised that its address is kept nowhere, so only what a library type does with
// its own address matters.
MoveRule JudgePart(const TypeInfo& type, void* instance, Role role) {
  if (type.traits.trivially_copyable || type.traits.relocates_as_bytes) return kFine;
  if (KeepsPartsOutOfLine(type)) return JudgeByConstructor(type);
  if (type.shape == Shape::kOpaque) {
    // Too small for a string or a container, or with no destructor to free one.
    const bool plain = type.size <= sizeof(void*) || type.traits.trivially_destructible;
    return plain ? kFine : Stays(StayReason::kNotReflected, type);
  }
  if (!type.traits.trivially_destructible && MayHideMembers(type, instance, role)) {
    return Stays(StayReason::kUnlistedMembers, type);
  }
  bool just_bytes = true;
  const MoveRule children =
      JudgeChildren(type, instance, [&](const TypeInfo& child, void* at, Role child_role) {
        const MoveRule rule = JudgePart(child, at, child_role);
        just_bytes &= rule.kind == MoveKind::kBytes;
        return rule;
      });
  if (!children.Moves() || just_bytes) return children;
  if (type.shape != Shape::kWrapper) return {.kind = MoveKind::kMemberwise};
  const MoveRule wrapped = JudgeWrapped(type);
  return wrapped.Moves() ? JudgeByConstructor(type) : wrapped;
}

// Visits, once each, the members that move by their own move constructors.
template <class Visit>
void ForEachConstructedMember(const TypeInfo& type, std::byte* from, const Visit& visit) {
  const auto move = [&visit](const TypeInfo& member, std::byte* address) {
    if (member.traits.trivially_copyable) return;
    const MoveKind kind = MoveKindOf(member, address);
    if (kind == MoveKind::kMoveConstructor) visit(member, address);
    if (kind == MoveKind::kMemberwise) ForEachConstructedMember(member, address, visit);
  };
  if (type.shape == Shape::kArray) {
    const TypeInfo& element = *type.parts[0];
    for (std::size_t at = 0; at + element.size <= type.size; at += element.size) {
      move(element, from + at);
    }
  } else if (!HasVirtualBases(type)) {
    ForEachMember(type, from, move);
  } else {
    // A shared base is reached once for each path, and must move on the first alone.
    std::size_t position = 0;
    ForEachMember(type, from, [&](const TypeInfo& member, std::byte* address) {
      std::size_t earlier = position++;
      bool repeated = false;
      ForEachMember(type, from, [&](const TypeInfo& other, std::byte* other_address) {
        if (earlier == 0) return;
        --earlier;
        repeated |= &other == &member && other_address == address;
      });
      if (!repeated) move(member, address);
    });
  }
}

template <class Visit>
void ForEachConstructedPart(const TypeInfo& type, MoveKind kind, void* first, std::size_t count,
                            const Visit& visit) {
  if (kind == MoveKind::kBytes) return;
  for (auto* object = static_cast<std::byte*>(first); count != 0; --count, object += type.size) {
    if (kind == MoveKind::kMoveConstructor) {
      visit(type, object);
    } else {
      ForEachConstructedMember(type, object, visit);
    }
  }
}

}  // namespace

MoveRule GetRuleAsPart(const TypeInfo& type, void* instance) {
  const MoveRule veto = FindVeto(type, true, nullptr);
  return veto.Moves() ? JudgePart(type, instance, Role::kWhole) : veto;
}

MoveRule TypeInfo::GetMoveRule(void* instance) const {
  if (IsDeclaredMovable(*this) || traits.declared_immovable) return GetRuleAsPart(*this, instance);
  return Stays(StayReason::kNotDeclaredMovable, *this);
}

MoveKind MoveKindOf(const TypeInfo& type, void* instance) {
  std::uint8_t stored = type.cache->move_kind.load(std::memory_order_relaxed);
  if (stored == 0) [[unlikely]] {
    stored = static_cast<std::uint8_t>(JudgePart(type, instance, Role::kWhole).kind) + 1;
    type.cache->move_kind.store(stored, std::memory_order_relaxed);
  }
  return static_cast<MoveKind>(stored - 1);
}

void Relocate(const TypeInfo& type, MoveKind kind, void* to, void* from, std::size_t count) {
  if (kind != MoveKind::kMoveConstructor) std::memcpy(to, from, type.size * count);
  const std::ptrdiff_t distance = static_cast<std::byte*>(to) - static_cast<std::byte*>(from);
  ForEachConstructedPart(type, kind, from, count, [distance](const TypeInfo& part, std::byte* at) {
    part.move_construct(at + distance, at);
  });
}

void DestroyShells(const TypeInfo& type, MoveKind kind, void* from, std::size_t count) {
  ForEachConstructedPart(type, kind, from, count, [](const TypeInfo& part, std::byte* at) {
    if (part.destructor != nullptr) part.destructor(at, 1);
  });
}

std::string_view Explain(StayReason reason) {
  switch (reason) {
    case StayReason::kNone:
      return "moves";
    case StayReason::kNotDeclaredMovable:
      return "is not MEMORY_MOVABLE";
    case StayReason::kOwnerStaysPut:
      return "is in a Vector whose owner stays put";
    case StayReason::kDeclaredImmovable:
      return "is MEMORY_IMMOVABLE";
    case StayReason::kCallback:
      return "may hold `this`; use Memory::Function";
    case StayReason::kNotReflected:
      return "is not trivially copyable and has no MEMORY_REFLECT";
    case StayReason::kUnlistedMembers:
      return "has bases or members that MEMORY_REFLECT does not list";
    case StayReason::kNoMoveConstructor:
      return "cannot be moved where it is without running code of its own";
  }
  return {};
}

}  // namespace Memory::Reflection
