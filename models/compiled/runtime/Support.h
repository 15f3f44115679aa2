#pragma once

// The one header that a generated program includes. It uses only the library's public interface.

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "memory/Memory.h"
#include "models/compiled/runtime/Census.h"
#include "models/compiled/runtime/Driver.h"
#include "models/compiled/runtime/Keeping.h"
#include "models/compiled/runtime/Pressure.h"

namespace Support {

struct Trouble {};

// A first base, which puts the second away from the start of the object.
struct Padding {
  virtual ~Padding() = default;
  long padding = 0;
  MEMORY_REFLECT(Padding, padding);
};

inline std::chrono::microseconds Micros(long count) { return std::chrono::microseconds(count); }

inline std::string Text(long length, int site) {
  return std::string(length, static_cast<char>('a' + Pick(26, site)));
}

// An iterator to some element of a container that is not empty.
template <class Container>
auto Somewhere(Container& container, int site) {
  return std::next(container.begin(), Pick(static_cast<long>(container.size()), site));
}

// The address of some element, or null if there is none.
template <class Container>
auto* Any(Container& container, int site) {
  return container.size() == 0 ? nullptr : &*Somewhere(container, site);
}

// Null if there is none.
template <class T>
Memory::ObjectPtr<T> AnyObject(std::vector<Memory::RootPtr<T>>& roots, int site) {
  if (roots.empty()) return nullptr;
  return *Somewhere(roots, site);
}

template <class Container>
auto* Data(Container& container) {
  if constexpr (requires { container.data(); }) {
    return container.data();
  } else {
    return container.Get();
  }
}

// The first value of a counter that does not start at zero.
inline long Far(int site) { return 50'000 + Pick(1'000'000, site); }

// A number whose value the optimiser cannot know.
inline long Opaque(std::size_t number) {
  asm("" : "+r"(number));
  return static_cast<long>(number);
}

// Classes are shared by a file's programs, and only some of those judge what destructors read.
inline bool destructors_expect = false;

// For a destructor, which may not print, since the order of destructors is not specified.
inline void Expect(bool condition, int line = __builtin_LINE()) {
  if (destructors_expect && !condition)
    Fail("destructor", "a destructor's expectation on line %d is false", line);
}

// An exact collection, which must destroy all that is unreachable and nothing else. The caller has
// no local pointer.
inline void Audit() {
  if (Collects()) Memory::Collect({.scan_stack = false});
  TakeCensus();
  if (Collects()) RequireUnmarkedDead();
}

[[gnu::noinline]] inline void Finish() {
  const Memory::Stats work = Memory::GetCollector().GetStats();
  ReportWork(work.collections, work.young_collections, work.moved_objects);
  // Overwrites whatever was freed by mistake.
  if (Collects()) MakeGarbage(std::size_t{256} << 10);
  TakeCensus();
  Audit();
  DropAllRoots();
  hoard.Reset();
  Audit();
  const std::size_t left = Memory::GetCollector().GetStats().live_objects;
  if (Collects() && left != 0) {
    Fail("garbage", "%zu objects are left after an exact collection with no roots", left);
  }
}

}  // namespace Support

// Shows a global to the census.
#define ROOT(name) const bool name##_is_root = Support::AddRoot(name)

#define PROGRAM(name)                                             \
  [[gnu::noinline]] void name();                                  \
  const bool name##_is_registered = Support::Register(#name, [] { \
    name();                                                       \
    Support::Finish();                                            \
  });                                                             \
  void name()
