#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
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

struct AddressRange {
  Address low = 0;
  Address high = 0;

  [[nodiscard]] bool Contains(Address address) const { return low <= address && address < high; }
};

// Address space with no memory behind it. Zero when the OS refuses.
Address Reserve(std::size_t size);
void Unreserve(Address begin, std::size_t size);
// Makes the pages that overlap the range usable; they start as zeros.
[[nodiscard]] bool Commit(Address begin, std::size_t size);
// Gives whole pages back to the OS. They stay usable, and read as zeros.
void Discard(Address begin, std::size_t size);
// Gives whole pages back, and makes them unusable until they are committed again.
[[nodiscard]] bool Decommit(Address begin, std::size_t size);
// Maps the pages in one call, which costs less than a fault for each. Only a hint.
void Populate(Address begin, std::size_t size);

// Calls `explain` with the address of each access that faults. If it returns, the fault is handled
// as it would have been. Every call must name the same function.
void WatchForFaults(void (*explain)(Address address));

// For memory that may hold red zones or other threads' data, which the sanitizers would report.
__attribute__((no_sanitize("address", "thread"))) inline std::uintptr_t ReadUnchecked(
    Address address) {
  return *reinterpret_cast<const volatile std::uintptr_t*>(address);
}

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

// Every x86-64 processor since 2008 has the instruction, but compilers do not assume it.
inline std::size_t CountBits(std::uint64_t word) {
  asm("popcnt %0, %0" : "+r"(word) : : "cc");
  return word;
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

// Waits a little, and longer as `tries` grows: by spinning, then yielding, then sleeping.
void BackOff(unsigned tries);
inline constexpr unsigned kTriesBeforeSleeping = 256;

// A thread of this process, for messages.
class ThreadName {
 public:
  explicit ThreadName(std::string_view given);  // The calling thread. `given` may be empty.
  [[nodiscard]] std::string Describe() const;   // The thread must not have ended.

 private:
  std::string given_;
  std::uintptr_t handle_;
  int id_;
};

// Calls `action` when the calling thread exits, after its thread_local objects have gone. The main
// thread's return from main does not count. Every call must name the same action.
void AtThreadExit(void (*action)());

int ProcessId();
int ThreadId();
// False if the process has, or may have, another thread.
bool IsOnlyThread();
inline bool IsMainThread() { return ThreadId() == ProcessId(); }

// Prints "Memory: " and the pieces as one line.
void Warn(std::initializer_list<std::string_view> pieces);
// The same, then aborts.
[[noreturn]] void Fatal(std::initializer_list<std::string_view> pieces);

}  // namespace Memory::Internal
