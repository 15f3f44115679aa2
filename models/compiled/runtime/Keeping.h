#pragma once

// The places outside the stack where a generated program keeps addresses: timers and coroutines.
// Whatever they name stays reachable until the program ends, which makes every later use legal.

#include <coroutine>
#include <cstddef>
#include <cstdlib>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

#include "memory/Memory.h"
#include "models/compiled/runtime/Census.h"

namespace Support {

inline std::vector<Memory::RootPtr<void>> kept_by_roots;
inline Memory::RootPtr<Memory::Vector<Memory::ObjectPtr<void>>> kept_by_members;
inline std::vector<Memory::PinnedPtr<void>> kept_by_pins;

// Makes the object reachable for good: from a root, or only from another object.
template <class T>
T* Keep(T* object) {
  const Memory::ObjectPtr<T> pointer = Memory::PtrFromThis(object);
  Watch(pointer);
  if (object->id % 2 == 0) {
    kept_by_roots.emplace_back(pointer);
  } else {
    if (!kept_by_members) {
      kept_by_members = Memory::MakePtr<Memory::Vector<Memory::ObjectPtr<void>>>();
    }
    kept_by_members->push_back(pointer);
  }
  return object;
}

// The same for a MEMORY_MOVABLE object, whose address may be kept only under a pin.
template <class T>
T* Pin(T* object) {
  Watch(Memory::PtrFromThis(object));
  kept_by_pins.emplace_back(Memory::PtrFromThis(object));
  return object;
}

// A root for a timer to capture.
template <class T>
Memory::RootPtr<T> Root(T* object) {
  Watch(Memory::PtrFromThis(object));
  return Memory::PtrFromThis(object);
}

// A deque, since a timer may add another while it runs.
inline std::deque<std::function<void()>> timers;

inline void Later(std::function<void()> timer) { timers.push_back(std::move(timer)); }

// A coroutine that runs to its first `co_await` at once, and then once for each Fire.
struct Task {
  struct promise_type {
    // NOLINTBEGIN(readability-identifier-naming): the language gives these names.
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
    // NOLINTEND(readability-identifier-naming)
  };
  std::coroutine_handle<> frame;
};
using NextFire = std::suspend_always;

inline void Start(Task task) { Later(task.frame); }

// Runs the timers and the coroutines, or some of them if there are many.
inline void Fire() {
  constexpr std::size_t kMostAtOnce = 24;
  static bool firing = false;
  if (std::exchange(firing, true)) return;
  const std::size_t count = timers.size();
  for (std::size_t i = 0; i < count; i += 1 + count / kMostAtOnce) timers[i]();
  firing = false;
}

inline void DropAllRoots() {
  for (const GlobalRoot& root : global_roots) root.drop(root.show.target);
  timers.clear();
  watched.clear();
  kept_by_roots.clear();
  kept_by_members.Reset();
  kept_by_pins.clear();
}

}  // namespace Support
