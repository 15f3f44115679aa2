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

bool IsJustBytes(const TypeInfo& type) {
  if (type.traits.trivially_copyable || type.traits.relocates_as_bytes) return true;
  return (type.shape == Shape::kArray || type.shape == Shape::kWrapper) &&
         std::ranges::all_of(type.parts, [](const TypeInfo* part) { return IsJustBytes(*part); });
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

// No check after a move can look inside a container or wrapper, which is just where a component
// keeps the pointer to its owner.
bool MayHoldRawPointer(const TypeInfo& type, const Path* outer) {
  if (type.alignment < alignof(void*) || Path::Contains(outer, type)) return false;
  if (type.shape == Shape::kRawPointer) return true;
  if (type.shape == Shape::kOpaque) return !type.name.starts_with("std::chrono::");
  const Path path{&type, outer};
  return !JudgeChildren(type, nullptr, [&](const TypeInfo& child, void* /*at*/, Role /*role*/) {
            return MayHoldRawPointer(child, &path) ? MoveRule{} : kFine;
          }).Moves();
}

enum class Trust : bool { kOnlyWhatIsSeen, kAddressKeptNowhere };

// Whether move-constructing and then destroying the source is harmless.
MoveRule JudgeMoveAndDestroy(const TypeInfo& type, void* instance, Role role, Trust trust,
                             const Path* outer) {
  if (type.traits.trivially_copyable || Path::Contains(outer, type)) return kFine;
  if (type.shape == Shape::kOpaque) return Stays(StayReason::kNotReflected, type);
  if (type.shape == Shape::kCustom && !type.traits.has_move_constructor) {
    return Stays(StayReason::kNoMoveConstructor, type);
  }
  if (KeepsPartsOutOfLine(type) && trust == Trust::kAddressKeptNowhere) return kFine;
  if (MayHideMembers(type, instance, role)) return Stays(StayReason::kUnlistedMembers, type);

  const Path path{&type, outer};
  const auto judge = [&](const TypeInfo& child, void* at, Role child_role) {
    const MoveRule rule = JudgeMoveAndDestroy(child, at, child_role, trust, &path);
    // Elements out of line do not move. They matter only if they might hide the owner's address.
    const bool harmless =
        KeepsPartsOutOfLine(type) && rule.reason == StayReason::kNoMoveConstructor;
    return harmless ? kFine : rule;
  };
  const MoveRule children = JudgeChildren(type, instance, judge);
  const bool hides_parts = type.shape == Shape::kWrapper || KeepsPartsOutOfLine(type);
  if (children.Moves() && hides_parts && trust == Trust::kOnlyWhatIsSeen &&
      MayHoldRawPointer(type, nullptr)) {
    return Stays(StayReason::kHiddenRawPointer, type);
  }
  if (children.Moves() && type.shape == Shape::kReflected && !type.traits.has_move_constructor) {
    return Stays(StayReason::kNoMoveConstructor, type);
  }
  return children;
}

MoveRule JudgeByConstructor(const TypeInfo& type, void* instance, Trust trust) {
  const MoveRule rule = JudgeMoveAndDestroy(type, instance, Role::kWhole, trust, nullptr);
  if (!rule.Moves()) return rule;
  if (IsJustBytes(type)) return {.kind = MoveKind::kBytes};
  if (type.move_construct == nullptr) return Stays(StayReason::kNoMoveConstructor, type);
  return {.kind = MoveKind::kMoveConstructor};
}

MoveRule JudgeAsMember(const TypeInfo& type, void* instance);

MoveRule JudgeMemberwise(const TypeInfo& type, void* instance, Role role) {
  if (type.shape == Shape::kOpaque) {
    // Too small for a string or a container, or with no destructor to free one.
    const bool plain = type.size <= sizeof(void*) || type.traits.trivially_destructible;
    return plain ? MoveRule{.kind = MoveKind::kBytes} : Stays(StayReason::kNotReflected, type);
  }
  // Reflection lists no members of it, so only its own move constructor can move it.
  if (type.shape == Shape::kCustom)
    return JudgeByConstructor(type, instance, Trust::kAddressKeptNowhere);
  if (MayHideMembers(type, instance, role)) return Stays(StayReason::kUnlistedMembers, type);
  const auto judge = [](const TypeInfo& child, void* at, Role child_role) {
    const bool opened = child_role == Role::kBase && child.shape == Shape::kReflected;
    return opened ? JudgeMemberwise(child, at, child_role) : JudgeAsMember(child, at);
  };
  const MoveRule rule = JudgeChildren(type, instance, judge);
  return rule.Moves() ? MoveRule{.kind = MoveKind::kMemberwise} : rule;
}

// A member of a MEMORY_MOVABLE class moves by its own rule where it has one.
MoveRule JudgeAsMember(const TypeInfo& type, void* instance) {
  if (IsJustBytes(type)) return {.kind = MoveKind::kBytes};
  if (type.shape != Shape::kOpaque && type.shape != Shape::kArray && !IsDeclaredMovable(type)) {
    const MoveRule rule = JudgeByConstructor(type, instance, Trust::kAddressKeptNowhere);
    if (rule.Moves() || type.shape != Shape::kReflected) return rule;
  }
  return JudgeMemberwise(type, instance, Role::kWhole);
}

template <class Judge>
MoveKind Remembered(std::atomic<std::uint8_t>& cache, const Judge& judge) {
  std::uint8_t stored = cache.load(std::memory_order_relaxed);
  if (stored == 0) [[unlikely]] {
    stored = static_cast<std::uint8_t>(judge().kind) + 1;
    cache.store(stored, std::memory_order_relaxed);
  }
  return static_cast<MoveKind>(stored - 1);
}

// Visits, once each, the members that move by their own move constructors.
template <class Visit>
void ForEachConstructedMember(const TypeInfo& type, std::byte* from, const Visit& visit) {
  const auto move = [&visit](const TypeInfo& member, std::byte* address) {
    if (member.traits.trivially_copyable) return;
    const MoveKind kind =
        Remembered(member.cache->move_as_member, [&] { return JudgeAsMember(member, address); });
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

MoveRule TypeInfo::GetMoveRule(void* instance) const {
  if (const MoveRule veto = FindVeto(*this, true, nullptr); !veto.Moves()) return veto;
  if (traits.trivially_copyable) return {.kind = MoveKind::kBytes};
  if (IsDeclaredMovable(*this)) return JudgeMemberwise(*this, instance, Role::kWhole);
  return JudgeByConstructor(*this, instance, Trust::kOnlyWhatIsSeen);
}

MoveKind MoveKindOf(const TypeInfo& type, void* instance) {
  return Remembered(type.cache->move_kind, [&] { return type.GetMoveRule(instance); });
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
    case StayReason::kDeclaredImmovable:
      return "is MEMORY_IMMOVABLE";
    case StayReason::kCallback:
      return "may hold `this`; use Memory::Function";
    case StayReason::kNotReflected:
      return "is not trivially copyable and has no MEMORY_REFLECT";
    case StayReason::kUnlistedMembers:
      return "has bases or members that MEMORY_REFLECT does not list";
    case StayReason::kNoMoveConstructor:
      return "has no move constructor that is noexcept; add one, or MEMORY_MOVABLE";
    case StayReason::kHiddenRawPointer:
      return "may hold a raw pointer to its owner; if it does not, add MEMORY_MOVABLE to the owner";
  }
  return {};
}

}  // namespace Memory::Reflection
