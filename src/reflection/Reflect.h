#pragma once

#include <type_traits>
#include <utility>

namespace Memory::Reflection {

// The customisation point, for a container of your own or a type that you cannot edit:
//
//   template <>
//   struct Memory::Reflection::Tracing<Ring> {
//     static void Trace(Ring& ring, Tracer& trace) { for (auto& item : ring) trace(item); }
//     static constexpr bool kMovable = true;  // Optional: a Ring may move with its owner.
//   };
template <class T>
struct Tracing {};

namespace Detail {

template <class... Types>
struct TypeList {};

template <class Owner, auto... kPointers>
struct MemberList {
  const char* names[sizeof...(kPointers) + 1];
};

// Each reflected class converts to a mark of its own. Conversions are inherited and never hidden,
// so they show reflection in a base that no list names.
struct AnyMark {};
template <class T>
struct Mark : AnyMark {};
enum class MarkCount { kNone, kOne, kSeveral };

// The one friend of reflected classes, so that the macros work in a private section.
struct Access {
  template <class T>
  static auto Reflected(int) -> typename T::MemoryReflected*;
  template <class T>
  static auto Reflected(...) -> void*;
  template <class T>
  static auto Movable(int) -> typename T::MemoryMovable*;
  template <class T>
  static auto Movable(...) -> void*;
  template <class T>
  static auto Immovable(int) -> typename T::MemoryImmovable*;
  template <class T>
  static auto Immovable(...) -> void*;

  template <class Target>
  static auto Convert(const Target&) -> std::integral_constant<MarkCount, MarkCount::kOne>;
  template <class Target>
  static auto Convert(...) -> std::integral_constant<MarkCount, MarkCount::kNone>;
  template <class Target, class T>
  static auto Conversions(int) -> decltype(Convert<Target>(std::declval<T&>()));
  template <class Target, class T>
  static auto Conversions(...) -> std::integral_constant<MarkCount, MarkCount::kSeveral>;

  template <class T>
  static constexpr auto Members() {
    return T::MemoryMembers();
  }
  template <class T>
  static constexpr auto Bases() {
    return typename T::MemoryBases{};
  }
  template <class Base, class T>
  static Base* Upcast(T* object) {
    return object;
  }
  template <class Base, class T>
  static auto IsVirtual(int)
      -> decltype(static_cast<T*>(static_cast<Base*>(nullptr)), std::false_type());
  template <class Base, class T>
  static auto IsVirtual(...) -> std::true_type;
};

// The class, T or one of its bases, that holds each macro; void when none does.
template <class T>
using ReflectedBy = std::remove_pointer_t<decltype(Access::Reflected<T>(0))>;
template <class T>
using MovableBy = std::remove_pointer_t<decltype(Access::Movable<T>(0))>;
template <class T>
using ImmovableBy = std::remove_pointer_t<decltype(Access::Immovable<T>(0))>;

}  // namespace Detail
}  // namespace Memory::Reflection

// Lists a class's members, up to 256. Place it inside the class, in any section.
#define MEMORY_REFLECT(Type, ...) MEMORY_REFLECT_DERIVED(Type, (), __VA_ARGS__)

// The same for a class with bases: MEMORY_REFLECT_DERIVED(Paladin, (Knight, Healer), horse).
#define MEMORY_REFLECT_DERIVED(Type, bases, ...)                                                   \
  friend struct ::Memory::Reflection::Detail::Access;                                              \
  [[maybe_unused]] static constexpr auto MemoryMembers() {                                         \
    return ::Memory::Reflection::Detail::MemberList<Type MEMORY_DETAIL_EACH(MEMORY_DETAIL_POINTER, \
                                                                            Type, __VA_ARGS__)>{   \
        {MEMORY_DETAIL_EACH(MEMORY_DETAIL_NAME, Type, __VA_ARGS__) nullptr}};                      \
  }                                                                                                \
  [[maybe_unused]] operator ::Memory::Reflection::Detail::Mark<Type>() const { return {}; }        \
  using MemoryBases [[maybe_unused]] =                                                             \
      ::Memory::Reflection::Detail::TypeList<MEMORY_DETAIL_UNWRAP bases>;                          \
  using MemoryReflected [[maybe_unused]] = Type

// Lets the collector move objects of this class, member by member. It promises that their addresses
// are kept nowhere but on a stack or under a PinnedPtr.
#define MEMORY_MOVABLE(Type)                          \
  friend struct ::Memory::Reflection::Detail::Access; \
  using MemoryMovable [[maybe_unused]] = Type

// Declares that this class, and any that derives from it or lists it as a member, never moves.
#define MEMORY_IMMOVABLE(Type)                        \
  friend struct ::Memory::Reflection::Detail::Access; \
  using MemoryImmovable [[maybe_unused]] = Type

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, not expressions.
#define MEMORY_DETAIL_POINTER(Type, member) , &Type::member
// NOLINTEND(bugprone-macro-parentheses)
#define MEMORY_DETAIL_NAME(Type, member) #member,
#define MEMORY_DETAIL_UNWRAP(...) __VA_ARGS__
#define MEMORY_DETAIL_EACH(apply, Type, ...) \
  __VA_OPT__(MEMORY_DETAIL_SCAN256(MEMORY_DETAIL_NEXT(apply, Type, __VA_ARGS__)))
#define MEMORY_DETAIL_NEXT(apply, Type, member, ...) \
  apply(Type, member) __VA_OPT__(MEMORY_DETAIL_AGAIN MEMORY_DETAIL_PARENS(apply, Type, __VA_ARGS__))
#define MEMORY_DETAIL_AGAIN() MEMORY_DETAIL_NEXT
#define MEMORY_DETAIL_PARENS ()
#define MEMORY_DETAIL_SCAN256(...) \
  MEMORY_DETAIL_SCAN64(MEMORY_DETAIL_SCAN64(MEMORY_DETAIL_SCAN64(__VA_ARGS__)))
#define MEMORY_DETAIL_SCAN64(...) \
  MEMORY_DETAIL_SCAN16(           \
      MEMORY_DETAIL_SCAN16(MEMORY_DETAIL_SCAN16(MEMORY_DETAIL_SCAN16(__VA_ARGS__))))
#define MEMORY_DETAIL_SCAN16(...) \
  MEMORY_DETAIL_SCAN4(MEMORY_DETAIL_SCAN4(MEMORY_DETAIL_SCAN4(MEMORY_DETAIL_SCAN4(__VA_ARGS__))))
#define MEMORY_DETAIL_SCAN4(...) \
  MEMORY_DETAIL_UNWRAP(          \
      MEMORY_DETAIL_UNWRAP(MEMORY_DETAIL_UNWRAP(MEMORY_DETAIL_UNWRAP(__VA_ARGS__))))
