#pragma once

// Tests a program's own types: builds random graphs of them, mutates, moves and collects them.
// See docs/your-types.md.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "memory/Memory.h"
#include "typecheck/Choices.h"
#include "typecheck/Rewire.h"

namespace Memory {

// Specialise it to say more about a type. Each member is optional:
//
//   static ObjectPtr<T> Make(Choices&);          // By default MakePtr<T>().
//   static void Mutate(T&, Choices&);            // By default Rewire.
//   static bool Holds(const T&);                 // The invariant. It may take T&.
//   static constexpr bool kUnlistedData = true;  // What T leaves out holds no managed pointer.
template <class T>
struct Testing {};

struct TypeCheckOptions {
  std::size_t programs = 200;
  std::uint64_t seed = 1;
};

struct TypeCheckResult {
  bool ok = true;
  std::string message;              // The operations, then how they failed.
  std::vector<std::uint8_t> input;  // Those operations as bytes, minimised.

  explicit operator bool() const { return ok; }
};

namespace Detail {

struct TestedType {
  const Reflection::TypeInfo* info;
  bool has_unlisted_data;

  const void* (*make)(Choices& choices);  // Null for an abstract class.
  void (*mutate)(void* object, Choices& choices);
  bool (*holds)(void* object);  // Null if there is no invariant.
};

// Through a pointer, so that the object passes the access barrier as it would in a program.
template <class T>
T& Reach(void* object) {
  return *PtrFromThis(static_cast<T*>(object));
}

// A hook counts if it has an address, so that a wrong signature fails to compile, or if it can be
// called, which takes in templates and overloads.
template <class T>
concept HasMake =
    requires { &Testing<T>::Make; } || requires(Choices& choices) { Testing<T>::Make(choices); };
template <class T>
concept HasMutate = requires { &Testing<T>::Mutate; } ||
                    requires(T& object, Choices& choices) { Testing<T>::Mutate(object, choices); };
template <class T>
concept HasHolds =
    requires { &Testing<T>::Holds; } || requires(T& object) { Testing<T>::Holds(object); };
template <class T>
concept HasUnlistedData = Testing<T>::kUnlistedData;

template <class T>
TestedType DescribeForTesting() {
  using Hooks = Testing<T>;
  TestedType type = {&Reflection::GetTypeInfo<T>(), HasUnlistedData<T>, nullptr, nullptr, nullptr};
  if constexpr (HasMake<T>) {
    type.make = [](Choices& choices) -> const void* { return Hooks::Make(choices).Get(); };
  } else if constexpr (!std::is_abstract_v<T>) {
    static_assert(std::is_default_constructible_v<T>,
                  "This type has no default constructor. Specialise Memory::Testing for it, with "
                  "`static ObjectPtr<T> Make(Choices&)`.");
    type.make = [](Choices& /*choices*/) -> const void* { return MakePtr<T>().Get(); };
  }
  type.mutate = [](void* object, Choices& choices) {
    if constexpr (HasMutate<T>) {
      Hooks::Mutate(Reach<T>(object), choices);
    } else {
      Rewire(Reach<T>(object), choices);
    }
  };
  if constexpr (HasHolds<T>) {
    type.holds = [](void* object) -> bool { return Hooks::Holds(Reach<T>(object)); };
  }
  return type;
}

using TestedTypes = std::span<const TestedType>;

// Every byte string is a program. A failure ends the process, with its cause on standard error.
void RunTypeProgram(TestedTypes types, std::span<const std::uint8_t> input, bool narrate);
TypeCheckResult SearchTypes(TestedTypes types, const TypeCheckOptions& options);
int TypeCheckMain(TestedTypes types, int argc, char** argv);

template <class... Types>
std::vector<TestedType> ListForTesting() {
  static_assert(sizeof...(Types) != 0, "List at least one type.");
  return {DescribeForTesting<Types>()...};
}

}  // namespace Detail

// The property test, for any test framework. Each program runs in a child process.
template <class... Types>
[[nodiscard]] TypeCheckResult CheckTypes(const TypeCheckOptions& options = {}) {
  return Detail::SearchTypes(Detail::ListForTesting<Types...>(), options);
}

}  // namespace Memory

// Makes its file a property test, or, when linked with -fsanitize=fuzzer, a libFuzzer target: that
// library's `main` then replaces this weak one.
#define MEMORY_CHECK_TYPES(...)                                                                   \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {             \
    ::Memory::Detail::RunTypeProgram(::Memory::Detail::ListForTesting<__VA_ARGS__>(),             \
                                     {data, size}, false);                                        \
    return 0;                                                                                     \
  }                                                                                               \
  [[gnu::weak]] int main(int argc, char** argv) {                                                 \
    return ::Memory::Detail::TypeCheckMain(::Memory::Detail::ListForTesting<__VA_ARGS__>(), argc, \
                                           argv);                                                 \
  }                                                                                               \
  static_assert(true)
