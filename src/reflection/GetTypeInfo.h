#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "reflection/Classify.h"
#include "reflection/Tracer.h"
#include "reflection/TypeInfo.h"

namespace Memory::Reflection {
namespace Detail {

// Constant-initialised, so a type can be allocated before main in any link order.
template <class T>
struct Described {
  static const TypeInfo kInfo;
  static inline constinit TypeCache cache{};
};

template <class T>
void TraceEach(void* first, std::size_t count, Tracer& tracer) {
  for (T* object = static_cast<T*>(first); count != 0; --count) tracer(*object++);
}

template <class T>
void DestroyEach(void* first, std::size_t count) {
  while (count != 0) {
    T& object = static_cast<T*>(first)[--count];
    if constexpr (std::is_array_v<T>) {
      DestroyEach<std::remove_cv_t<std::remove_extent_t<T>>>(object, std::extent_v<T>);
    } else if constexpr (std::is_class_v<T>) {
      object.T::~T();
    } else {
      object.~T();
    }
  }
}

template <class T>
void MoveConstruct(void* to, void* from) {
  ::new (to) T(std::move(*static_cast<T*>(from)));
}

// Constructing a T from this is ambiguous exactly when T declares both a copy and a move.
template <class T>
struct CopyOrMove {
  operator T&&();
  operator const T&();
};

template <class T>
consteval bool HasMoveConstructor() {
  if constexpr (kShape<T> == Shape::kCustom) {
    return requires { requires Tracing<T>::kMovable; };
  } else if constexpr (kShape<T> != Shape::kReflected) {
    return false;
  } else {
    return std::is_move_constructible_v<T> && !std::is_constructible_v<T, CopyOrMove<T>>;
  }
}

// Implies a trivial destructor.
template <class T>
consteval bool CopiesTrivially() {
  if constexpr (std::is_array_v<T>) {
    return CopiesTrivially<std::remove_cv_t<std::remove_extent_t<T>>>();
  } else {
    return std::is_trivially_copy_constructible_v<T> && std::is_trivially_move_constructible_v<T>;
  }
}

template <class T>
consteval bool RelocatesAsBytes() {
#ifndef _GLIBCXX_DEBUG
  // Its move constructor allocates, so it could fail in the middle of a collection.
  if (IsStd<T>({"deque"})) return true;
#endif
  return requires { Tracing<T>::kManagedPointer; };
}

struct AnyMember {
  template <class T>
  operator T() const;
};

// An aggregate that accepts one more initialiser than reflection lists has a member left out.
template <class T>
consteval bool HasUnlistedMembers() {
  if constexpr (kShape<T> != Shape::kReflected || !std::is_aggregate_v<T>) {
    return false;
  } else {
    constexpr std::size_t kListed = []<class... Children>(TypeList<Children...>) {
      return (std::size_t{0} + ... +
              (sizeof(Children) / sizeof(std::remove_all_extents_t<Children>)));
    }(ChildrenOf<T>());
    constexpr std::size_t kMostInitialisers = 256;
    return []<std::size_t... kIndices>(std::index_sequence<kIndices...>) {
      return kListed < kMostInitialisers && requires { T{(void(kIndices), AnyMember())...}; };
    }(std::make_index_sequence < kListed<kMostInitialisers ? kListed + 1 : 0>());
  }
}

template <class T>
consteval TypeTraits TraitsOf() {
  return {
      .trivially_copyable = CopiesTrivially<T>(),
      .trivially_destructible = std::is_trivially_destructible_v<T>,
      .has_move_constructor = HasMoveConstructor<T>(),
      .relocates_as_bytes = RelocatesAsBytes<T>(),
      .declared_movable = std::is_same_v<MovableBy<T>, T>,
      .declared_immovable = !std::is_void_v<ImmovableBy<T>>,
      .is_empty = std::is_empty_v<T>,
      .is_polymorphic = std::is_polymorphic_v<T>,
      .is_aggregate = std::is_aggregate_v<T>,
      .has_unlisted_members = HasUnlistedMembers<T>(),
      .holds_pointers = kHoldsPointers<T>,
      .owns_memory = kOwnsMemory<T>,
      .is_holder = kIsHolder<T>,
      .owns_storage = Holds<Content::kVectorsInline, T>(),
  };
}

// In the Itanium ABI a pointer to a data member is its offset.
template <class T, auto kPointer>
std::size_t OffsetOf() {
  return []<class Member, class Owner>(Member Owner::* pointer) {
    const auto offset = std::bit_cast<std::size_t>(pointer);
    if constexpr (std::is_same_v<Owner, T>) {
      return offset;
    } else {
      Member T::* const inherited = pointer;
      return std::bit_cast<std::size_t>(inherited);
    }
  }(kPointer);
}

template <class T, class Base>
void* UpcastErased(void* object) {
  return Access::Upcast<Base>(static_cast<T*>(object));
}

template <class T>
inline constexpr auto kProperties = []<auto... kPointers>(MemberList<T, kPointers...> members) {
  [[maybe_unused]] const char* const* name = members.names;
  return std::array<PropertyInfo, sizeof...(kPointers)>{
      PropertyInfo{*name++, &Described<MemberType<kPointers>>::kInfo, &OffsetOf<T, kPointers>}...};
}(Access::Members<T>());

template <class T>
inline constexpr auto kBases = []<class... Bases>(TypeList<Bases...>) {
  static_assert(((std::is_base_of_v<Bases, T> && !std::is_same_v<Bases, T>) && ...),
                "MEMORY_REFLECT_DERIVED lists a class that is not a base.");
  return std::array<BaseInfo, sizeof...(Bases)>{
      BaseInfo{&Described<Bases>::kInfo, decltype(Access::IsVirtual<Bases, T>(0))::value,
               &UpcastErased<T, Bases>}...};
}(Access::Bases<T>());

template <class T>
inline constexpr auto kParts = []<class... Parts>(TypeList<Parts...>) {
  return std::array<const TypeInfo*, sizeof...(Parts)>{&Described<Parts>::kInfo...};
}(PartsOf<T>());

template <class T>
consteval TypeInfo Describe() {
  static_assert(RefuseUntraceable<T>());
  TypeInfo info{};
  info.name = kTypeName<T>;
  info.size = sizeof(T);
  info.alignment = alignof(T);
  info.shape = kShape<T>;
  info.traits = TraitsOf<T>();
  info.parts = kParts<T>;
  info.cache = &Described<T>::cache;
  if constexpr (kShape<T> == Shape::kReflected) {
    info.bases = kBases<T>;
    info.properties = kProperties<T>;
  }
  if constexpr (!std::is_abstract_v<T>) {
    if constexpr (kNeedsTracing<T>) info.trace = &TraceEach<T>;
    if constexpr (std::is_destructible_v<T> && !std::is_trivially_destructible_v<T>) {
      info.destructor = &DestroyEach<T>;
    }
    if constexpr (kShape<T> != Shape::kOpaque && !CopiesTrivially<T>() && !std::is_array_v<T> &&
                  std::is_nothrow_move_constructible_v<T>) {
      info.move_construct = &MoveConstruct<T>;
    }
  }
  return info;
}

template <class T>
constinit const TypeInfo Described<T>::kInfo = Describe<T>();

}  // namespace Detail

template <class T>
const TypeInfo& GetTypeInfo() {
  return Detail::Described<std::remove_cv_t<T>>::kInfo.Canonical();
}

}  // namespace Memory::Reflection
