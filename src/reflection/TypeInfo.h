#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace Memory::Reflection {

class Tracer;
struct TypeInfo;

// What reflection knows about the inside of a type.
enum class Shape : std::uint8_t {
  kScalar,
  kRawPointer,
  kReflected,  // Has MEMORY_REFLECT.
  kCustom,     // Has a Tracing specialisation, as the library's own pointers do.
  kArray,      // A C array or std::array.
  kWrapper,    // Holds its parts inline: optional, variant, pair, tuple, queue, stack.
  kContainer,  // Holds its parts out of line: containers, strings, smart pointers.
  kCallback,   // std::function.
  kOpaque,
};

enum class MoveKind : std::uint8_t { kStaysPut, kBytes, kMoveConstructor, kMemberwise };

enum class StayReason : std::uint8_t {
  kNone,
  kNotDeclaredMovable,
  kOwnerStaysPut,  // Of a Vector's storage.
  kDeclaredImmovable,
  kCallback,
  kNotReflected,
  kUnlistedMembers,
  kNoMoveConstructor,
};

struct MoveRule {
  MoveKind kind = MoveKind::kStaysPut;
  StayReason reason = StayReason::kNone;
  const TypeInfo* culprit = nullptr;  // The type, or the part of it, that the reason is about.

  [[nodiscard]] bool Moves() const { return kind != MoveKind::kStaysPut; }
};

// The rest of a sentence that starts with the culprit's name.
std::string_view Explain(StayReason reason);

struct PropertyInfo {
  std::string_view name;
  const TypeInfo* type;
  std::size_t (*offset)();

  // From the start of the class whose MEMORY_REFLECT lists the member.
  [[nodiscard]] std::size_t GetPropertyOffset() const { return offset(); }
};

struct BaseInfo {
  const TypeInfo* type;
  bool is_virtual;
  void* (*upcast)(void* derived);  // Reads the object only for a virtual base.
};

// The language's own verdicts on a type, from which the move rules are worked out.
struct TypeTraits {
  bool trivially_copyable : 1;
  bool trivially_destructible : 1;
  bool has_move_constructor : 1;  // A real one, not a copy in disguise.
  bool relocates_as_bytes : 1;    // A library type known to keep no pointer into itself.
  bool declared_movable : 1;
  bool declared_immovable : 1;
  bool is_empty : 1;
  bool is_polymorphic : 1;
  bool is_aggregate : 1;
  bool has_unlisted_members : 1;  // Known for aggregates only.
  bool holds_pointers : 1;
  bool owns_memory : 1;   // Outside the managed heap.
  bool is_holder : 1;     // Some of its pointers are in such memory.
  bool owns_storage : 1;  // It has a Vector inline.
};

// What a block of the managed heap holds. The last two are dependents: they belong to a Vector or
// a Function, and outlast the destructor of the object that holds that.
enum class BlockKind : std::uint8_t { kObject, kArray, kStorage, kClosure };
inline constexpr std::size_t kBlockKindCount = 4;

// Filled on first use. All zeros until then, so it needs no initialiser before main.
struct TypeCache {
  std::atomic<std::uint32_t> keys[kBlockKindCount];  // See Detail::AllocationKey.
  std::atomic<std::uint8_t> move_kind;               // MoveKind + 1, as a part of what may move.
  std::atomic<const TypeInfo*> canonical;
  const void* module;  // These two are for Identity.cc.
  const TypeInfo* earlier_known;
};

struct TypeInfo {
  std::string_view name;
  std::size_t size;
  std::size_t alignment;
  Shape shape;
  TypeTraits traits;
  std::span<const BaseInfo> bases;
  std::span<const PropertyInfo> properties;
  std::span<const TypeInfo* const> parts;  // Element types of arrays, wrappers and containers.
  // Each acts on adjacent objects, and is null where there is nothing to do or no way to do it.
  void (*trace)(void* first, std::size_t count, Tracer& tracer);
  void (*destructor)(void* first, std::size_t count);
  void (*move_construct)(void* to, void* from);
  TypeCache* cache;

  // The members that this class lists itself; those of its bases are under `bases`.
  [[nodiscard]] std::span<const PropertyInfo> GetProperties() const { return properties; }

  // Only an instance shows where virtual bases lie. Without one, their layout is taken on trust.
  [[nodiscard]] MoveRule GetMoveRule(void* instance = nullptr) const;

  // The one subobject of type `wanted` in `instance`; null when there is none or more than one.
  [[nodiscard]] void* FindSubobject(void* instance, const TypeInfo& wanted) const;

  // The copy that stands for this type in the whole process, whatever its shared libraries hide.
  [[nodiscard]] const TypeInfo& Canonical() const {
    const TypeInfo* known = cache->canonical.load(std::memory_order_acquire);
    return known != nullptr ? *known : FindCanonical();
  }
  [[nodiscard]] const TypeInfo& FindCanonical() const;
  bool operator==(const TypeInfo& other) const { return &Canonical() == &other.Canonical(); }
};

}  // namespace Memory::Reflection
