#pragma once

// Prints all that the roots reach, and checks that none of it has been destroyed. It follows each
// class's own Show method, so it does not depend on the collector's reflection.

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "memory/Memory.h"
#include "models/compiled/runtime/Driver.h"

namespace Support {

// Bytes that only give an object a chosen size.
template <std::size_t Size>
using Ballast = std::array<char, Size>;

struct Visit {
  void* target;
  void (*run)(void*);
};

// Marked objects whose members are still to be shown. A census has no safe point, so raw pointers
// are enough.
inline std::vector<Visit> unshown;

inline long Digest(std::string_view text) {
  unsigned long digest = text.size();
  for (const char letter : text) digest = digest * 31 + letter;
  return static_cast<long>(digest >> 1);
}

// The number of the object that any kind of strong pointer names, or 0.
template <class Pointer>
long Id(const Pointer& pointer) {
  if (!pointer) return 0;
  const long id = pointer->id;
  RequireAlive(id);
  return id;
}

template <class T>
void ShowObject(T* object) {
  Print(Id(object), 0);
  if (object == nullptr || !Mark(object->id)) return;
  unshown.push_back({object, [](void* marked) { static_cast<T*>(marked)->Show(); }});
}

template <class T>
void Show(T& value) {
  if constexpr (std::is_same_v<std::remove_const_t<T>, long>) {
    Print(value, 0);
  } else if constexpr (std::is_same_v<T, std::string>) {
    Print(Digest(value), 0);
  } else if constexpr (std::is_pointer_v<T>) {
    ShowObject(value);
  } else if constexpr (requires { value.Show(); }) {
    value.Show();
  } else if constexpr (requires { value.begin(); }) {
    if constexpr (!std::is_same_v<decltype(*value.begin()), char&>) {
      Print(static_cast<long>(value.size()), 0);
      for (auto& element : value) Show(element);
    }
  } else if constexpr (requires { value.Lock(); }) {
    ShowObject(value.Lock().Get());
  } else if constexpr (requires { value.Get(); }) {
    ShowObject(value.Get());
  } else if constexpr (requires { value.second; }) {
    Show(value.first);
    Show(value.second);
  } else if constexpr (requires { *value; }) {
    Print(value ? 1 : 0, 0);
    if (value) Show(*value);
  } else if constexpr (requires { value(0L); }) {
    // Given 0, a generated Function only returns the object that it is bound to.
    ShowObject(value ? value(0L).Get() : nullptr);
  } else {
    Print(value(), 0);
  }
}

// Prints a value and the numbers of the objects that it names, but nothing inside them.
template <class T>
void Glance(T& value) {
  Show(value);
  unshown.clear();
}

template <class... Members>
void ShowAll(long id, Members&... members) {
  Print(id, 0);
  (Show(members), ...);
}

struct GlobalRoot {
  Visit show;
  void (*drop)(void*);
};
inline std::vector<GlobalRoot> global_roots;

template <class T>
bool AddRoot(T& global) {
  global_roots.push_back({{&global, [](void* root) { Show(*static_cast<T*>(root)); }},
                          [](void* root) { *static_cast<T*>(root) = T(); }});
  return true;
}

// Objects that stay reachable to the end of the program, by a path that the census cannot follow.
struct Watched {
  Memory::WeakPtr<void> object;
  void (*show)(void*);
};
inline std::vector<Watched> watched;

template <class T>
void Watch(const Memory::ObjectPtr<T>& object) {
  watched.push_back({object, [](void* found) { ShowObject(static_cast<T*>(found)); }});
}

inline void TakeCensus() {
  BeginCensus();
  for (const GlobalRoot& root : global_roots) root.show.run(root.show.target);
  for (const Watched& each : watched) {
    void* const object = each.object.Lock().Get();
    if (object == nullptr) Fail("output", "a weak pointer to a reachable object reads null");
    each.show(object);
  }
  while (!unshown.empty()) {
    const Visit next = unshown.back();
    unshown.pop_back();
    next.run(next.target);
  }
}

}  // namespace Support
