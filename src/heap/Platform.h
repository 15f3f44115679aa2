#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "memory/Build.h"

#if MEMORY_ASAN
#include <sanitizer/asan_interface.h>
#endif

// All that is particular to the OS, the processor or a sanitizer.
namespace Memory::Internal {

using Address = std::uintptr_t;

inline constexpr std::size_t kPageSize = 4096;
inline constexpr std::size_t kCacheLine = 64;

// Address space with no memory behind it. Zero when the OS refuses.
Address Reserve(std::size_t size);
void Unreserve(Address begin, std::size_t size);
// Makes the pages that overlap the range usable; they start as zeros.
[[nodiscard]] bool Commit(Address begin, std::size_t size);
// Gives whole pages back to the OS. They stay usable, and read as zeros.
void Discard(Address begin, std::size_t size);

// Tells LeakSanitizer that pointers in the range are in use.
void RegisterWithLeakChecker(Address begin, std::size_t size);

inline void Poison([[maybe_unused]] Address begin, [[maybe_unused]] std::size_t size) {
#if MEMORY_ASAN
  __asan_poison_memory_region(reinterpret_cast<void*>(begin), size);
#endif
}

inline void Unpoison([[maybe_unused]] Address begin, [[maybe_unused]] std::size_t size) {
#if MEMORY_ASAN
  __asan_unpoison_memory_region(reinterpret_cast<void*>(begin), size);
#endif
}

// A reference to a callable that outlives the call it is passed to.
template <class... Args>
class Callback {
 public:
  template <class Callable>
  Callback(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Args... args) {
          (*static_cast<const Callable*>(erased))(args...);
        }) {}
  void operator()(Args... args) const { call_(callable_, args...); }

 private:
  const void* callable_;
  void (*call_)(const void*, Args...);
};

// Spills the registers, and passes the lowest stack address that can hold the caller's data.
void WithRegistersOnStack(Callback<Address> body);

// Visits every word of this thread's stack from `lowest` up.
void ForEachStackWord(Address lowest, Callback<std::uintptr_t> visit);

// Prints "Memory: " and the pieces as one line, then aborts.
[[noreturn]] void Fatal(std::initializer_list<std::string_view> pieces);

}  // namespace Memory::Internal
