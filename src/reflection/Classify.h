#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include "reflection/Reflect.h"
#include "reflection/TypeInfo.h"
#include "reflection/TypeName.h"

namespace Memory {
struct XDeleter;
}

// Sorts types into shapes, finds their parts, and refuses those that cannot be traced safely.
namespace Memory::Reflection::Detail {

template <class T>
struct Instance {
  static constexpr std::string_view kStdName{};
  using Arguments = TypeList<>;
};
template <template <class...> class Template, class... Types>
struct Instance<Template<Types...>> {
  static constexpr std::string_view kStdName = StdName<Template>();
  using Arguments = TypeList<Types...>;
};

template <class T>
constexpr bool IsStd(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (Instance<T>::kStdName == name) return true;
  }
  return false;
}

template <class T>
struct InlineArray : std::false_type {};
template <class T, std::size_t kSize>
struct InlineArray<T[kSize]> : std::true_type {
  using Element = T;
};
template <class T, std::size_t kSize>
struct InlineArray<std::array<T, kSize>> : std::true_type {
  using Element = T;
};

template <class T>
concept Complete = requires { sizeof(T); };
template <class T>
concept Customised = requires(T& value, Tracer& tracer) { Tracing<T>::Trace(value, tracer); };
template <class T>
concept Adaptor = IsStd<T>({"queue", "stack", "priority_queue"});

// How many of T and its bases hold MEMORY_REFLECT.
template <class T>
consteval MarkCount CountMarks() {
  struct Unrelated {};
  // A class that converts to anything, as JSON values do, tells nothing by converting to a mark.
  if constexpr (decltype(Access::Conversions<Unrelated, T>(0))::value == MarkCount::kNone) {
    return decltype(Access::Conversions<AnyMark, T>(0))::value;
  } else {
    return std::is_void_v<ReflectedBy<T>> ? MarkCount::kNone : MarkCount::kOne;
  }
}

template <class T>
consteval bool MentionsReflection() {
  return CountMarks<T>() != MarkCount::kNone;
}

template <class... Types>
consteval bool AnyMentionsReflection(TypeList<Types...>) {
  return (MentionsReflection<Types>() || ...);
}

template <class T>
consteval Shape ShapeOf() {
  if constexpr (Customised<T>) {
    return Shape::kCustom;
  } else if constexpr (std::is_pointer_v<T>) {
    return Shape::kRawPointer;
  } else if constexpr (std::is_scalar_v<T>) {
    return Shape::kScalar;
  } else if constexpr (InlineArray<T>::value) {
    return Shape::kArray;
  } else if constexpr (Adaptor<T> || IsStd<T>({"optional", "variant", "pair", "tuple"})) {
    return Shape::kWrapper;
  } else if constexpr (IsStd<T>({"vector", "deque", "list", "forward_list", "map", "multimap",
                                 "set", "multiset", "unordered_map", "unordered_multimap",
                                 "unordered_set", "unordered_multiset", "basic_string",
                                 "unique_ptr", "shared_ptr", "weak_ptr"})) {
    return Shape::kContainer;
  } else if constexpr (IsStd<T>({"function", "move_only_function"})) {
    return Shape::kCallback;
  } else if constexpr (MentionsReflection<T>()) {
    static_assert(std::is_same_v<ReflectedBy<T>, T>,
                  "This class only inherits its base's reflection. Add "
                  "MEMORY_REFLECT_DERIVED(Class, (Bases), members) to it.");
    return Shape::kReflected;
  } else {
    return Shape::kOpaque;
  }
}

template <class T>
inline constexpr Shape kShape = ShapeOf<std::remove_cv_t<T>>();

template <class... Left, class... Right>
consteval TypeList<Left..., Right...> operator+(TypeList<Left...>, TypeList<Right...>) {
  return {};
}

// A template argument that stands for stored data: not a stateless allocator or comparator.
template <class T>
consteval auto KeepIfStored() {
  if constexpr (std::is_reference_v<T>) {
    return TypeList<std::remove_cvref_t<T>*>{};
  } else if constexpr (std::is_unbounded_array_v<T>) {
    return KeepIfStored<std::remove_extent_t<T>>();
  } else if constexpr (!std::is_object_v<T>) {
    return TypeList<>{};
  } else if constexpr (!Complete<T>) {
    return TypeList<>{};
  } else if constexpr (std::is_empty_v<T> && std::is_void_v<ImmovableBy<T>> &&
                       (std::is_trivially_destructible_v<T> || IsStd<T>({"allocator"}))) {
    return TypeList<>{};
  } else {
    return TypeList<std::remove_cv_t<T>>{};
  }
}

template <class... Types>
consteval auto StoredArguments(TypeList<Types...>) {
  return (TypeList<>{} + ... + KeepIfStored<Types>());
}

template <class Head, class... Tail>
consteval TypeList<Tail...> DropFirst(TypeList<Head, Tail...>) {
  return {};
}

template <class T>
consteval auto PartsOf() {
  if constexpr (kShape<T> == Shape::kArray) {
    return TypeList<std::remove_cv_t<typename InlineArray<T>::Element>>{};
  } else if constexpr (kShape<T> == Shape::kCustom) {
    if constexpr (requires { typename Tracing<T>::Element; }) {
      return KeepIfStored<typename Tracing<T>::Element>();
    } else {
      return TypeList<>{};
    }
  } else if constexpr (IsStd<T>({"shared_ptr", "weak_ptr"})) {
    return TypeList<>{};
  } else if constexpr (Adaptor<T>) {
    return StoredArguments(DropFirst(typename Instance<T>::Arguments{}));
  } else if constexpr (kShape<T> == Shape::kWrapper || kShape<T> == Shape::kContainer) {
    return StoredArguments(typename Instance<T>::Arguments{});
  } else {
    return TypeList<>{};
  }
}

template <class Member, class Owner>
std::type_identity<std::remove_cv_t<Member>> MemberTypeOf(Member Owner::*);
template <auto kPointer>
using MemberType = typename decltype(MemberTypeOf(kPointer))::type;

template <class Owner, auto... kPointers>
consteval TypeList<MemberType<kPointers>...> MemberTypes(MemberList<Owner, kPointers...>) {
  return {};
}

// Everything directly inside a T.
template <class T>
consteval auto ChildrenOf() {
  if constexpr (kShape<T> == Shape::kReflected) {
    return Access::Bases<T>() + MemberTypes(Access::Members<T>());
  } else {
    return PartsOf<T>();
  }
}

enum class Content {
  kPointers,           // A managed pointer, anywhere.
  kOutsideMemory,      // Memory that it owns outside the managed heap.
  kPointersOutOfLine,  // A managed pointer in such memory.
  kVectorsInline,
};

// Whether a T can lead to what is wanted. `Seen` ends the search in a type that contains itself.
template <Content kWanted, class T, class... Seen>
consteval bool Holds() {
  if constexpr ((std::is_same_v<T, Seen> || ...)) {
    return false;
  } else if constexpr (requires { Tracing<T>::kManagedPointer; }) {
    return kWanted == Content::kPointers ||
           (kWanted == Content::kVectorsInline && requires { typename Tracing<T>::Element; });
  } else if constexpr (kShape<T> == Shape::kCustom) {
    return !requires { Tracing<T>::kUntraced; };
  } else if constexpr (kShape<T> == Shape::kContainer && kWanted == Content::kPointersOutOfLine) {
    return Holds<Content::kPointers, T>();
  } else if constexpr (kShape<T> == Shape::kContainer && kWanted != Content::kPointers) {
    return kWanted == Content::kOutsideMemory;
  } else {
    return []<class... Children>(TypeList<Children...>) {
      return (Holds<kWanted, Children, T, Seen...>() || ...);
    }(ChildrenOf<T>());
  }
}

template <class T>
inline constexpr bool kHoldsPointers = Holds<Content::kPointers, std::remove_cv_t<T>>();
template <class T>
inline constexpr bool kOwnsMemory = Holds<Content::kOutsideMemory, std::remove_cv_t<T>>();
template <class T>
inline constexpr bool kNeedsTracing = kHoldsPointers<T> || kOwnsMemory<T>;
// A holder keeps managed pointers in a container, which can change hands with no write barrier.
template <class T>
inline constexpr bool kIsHolder = Holds<Content::kPointersOutOfLine, std::remove_cv_t<T>>();

template <class... Types>
consteval bool AnyHoldsPointers(TypeList<Types...>) {
  return (kHoldsPointers<Types> || ...);
}

template <class Wanted, class T, class... Seen>
consteval bool Reaches() {
  if constexpr ((std::is_same_v<T, Seen> || ...)) {
    return false;
  } else {
    return []<class... Children>(TypeList<Children...>) {
      return ((std::is_same_v<Children, Wanted> || Reaches<Wanted, Children, T, Seen...>()) || ...);
    }(ChildrenOf<T>());
  }
}

// As the link of a list or tree is: tracing one can go to any depth.
template <class T>
inline constexpr bool kContainsItself = Reaches<T, T>();

template <class T>
struct TypeArguments : std::type_identity<typename Instance<T>::Arguments> {};
template <template <class, auto, auto...> class Template, class T, auto kFirst, auto... kRest>
struct TypeArguments<Template<T, kFirst, kRest...>> : std::type_identity<TypeList<T>> {};

// Whether a managed pointer appears among T's template arguments, at any depth.
template <class T>
consteval bool MentionsPointer() {
  return []<class... Arguments>(TypeList<Arguments...>) {
    return ((requires { Tracing<Arguments>::kManagedPointer; } || MentionsPointer<Arguments>()) ||
            ...);
  }(typename TypeArguments<T>::type{});
}

template <class T>
consteval bool RefuseUntraceable() {
  if constexpr (kShape<T> == Shape::kOpaque && !std::is_empty_v<T>) {
    static_assert(!MentionsPointer<T>(),
                  "The collector cannot see the pointers in this type. Give it MEMORY_REFLECT, "
                  "or specialise Memory::Reflection::Tracing for it.");
  } else if constexpr (kShape<T> == Shape::kReflected && std::is_same_v<ReflectedBy<T>, T>) {
    static_assert(CountMarks<T>() == MarkCount::kOne || AnyMentionsReflection(Access::Bases<T>()),
                  "This class does not list its reflected base. Use "
                  "MEMORY_REFLECT_DERIVED(Class, (Bases), members).");
  } else if constexpr (IsStd<T>({"shared_ptr", "weak_ptr"})) {
    static_assert(!AnyHoldsPointers(KeepIfStored<typename T::element_type>()),
                  "The collector cannot trace through shared ownership. Hold this object by "
                  "ObjectPtr, or give it RootPtr members.");
  } else if constexpr (IsStd<T>({"unique_ptr"})) {
    using Owned = typename T::element_type;
    if constexpr (!Complete<Owned>) {
      // Any other deleter is taken to close a foreign library's handle.
      using Deleter = typename T::deleter_type;
      static_assert(!IsStd<Deleter>({"default_delete"}) && !std::is_same_v<Deleter, XDeleter>,
                    "The collector cannot see into a unique_ptr to an incomplete type. Define "
                    "the type first, or leave the member out of MEMORY_REFLECT.");
    } else {
      static_assert(kShape<Owned> != Shape::kReflected || !std::has_virtual_destructor_v<Owned> ||
                        std::is_final_v<Owned>,
                    "The collector cannot tell which derived class a unique_ptr holds. Hold this "
                    "object by ObjectPtr, or make its class final.");
      static_assert(
          !kHoldsPointers<Owned> || !requires(T& owner) { owner[0]; },
          "The collector cannot tell the length of a unique_ptr to an array. Use "
          "MakeArray or a vector.");
    }
  }
  return true;
}

}  // namespace Memory::Reflection::Detail
