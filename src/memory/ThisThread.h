#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "memory/Build.h"
#include "memory/Encoding.h"

// What the inline fast paths know of the thread that runs them.
namespace Memory::Detail {

// Free memory that one thread fills by bumping `cursor`.
struct Region {
  std::uintptr_t cursor = 0;
  std::uintptr_t limit = 0;
  std::size_t objects = 0;  // Placed in this pool and not yet added to its count.
  std::uintptr_t start = 0;
};

// Objects are kept apart by how they move and what they hold; see heap/Space.h. Space 0 is always
// full, so a type's first allocation takes the slow path with no test of its own.
inline constexpr std::size_t kSpaceCount = 10;

// A call that puts off safe points. A null frame stands for one that no longjmp can leave.
struct PutOffCall {
  const void* frame = nullptr;
  const void* return_address = nullptr;
  void* unbuilt = nullptr;  // The payload that it is constructing, if any.
};

// The lowest bit of a stamp in the checked build; see collector/state/Stamps.h.
inline constexpr std::uint64_t kStampOfNewTarget = 1;
inline constexpr std::uint64_t kStampsPerHeap = std::uint64_t{1} << 40;

// The defaults are those of a thread with no heap: every fast path fails, and the slow path says
// why.
struct ThreadState {
  Word access_mask = 0;  // The header bits that an access compares.
  Word birth_bits = 0;   // The tag and flags of a new object.

  // For the write barrier.
  std::uintptr_t stack_low = 0;
  std::size_t stack_size = 0;
  std::uintptr_t arena_base = 0;
  std::size_t arena_size = 0;
  const std::uint8_t* cards = nullptr;
  std::uint8_t card_bit = 0;  // Zero while the collector must hear of every store.

  bool no_stubs = false;  // So different addresses are different objects.
  bool has_outer_heap = false;
  bool watches_safe_points = false;  // For a stress mode or a NoSafePointScope.
  std::atomic<bool> stop_requested = false;
  unsigned safe_points_forbidden = 0;
  unsigned put_off_depth = 0;
  unsigned put_off_capacity = 0;
  PutOffCall* put_off_calls = nullptr;
  std::size_t largest_small_block = 0;
  Word empty_storage = 0;  // A pointer with no target that names the innermost heap.
#if MEMORY_CHECKED
  std::uint64_t stamp = 0;
  std::uint64_t oldest_stamps[2] = {};  // That need no excuse, by their lowest bit.
#endif
  Region regions[kSpaceCount];
};

// The names differ between the builds, so that mixing them fails at link time.
#if MEMORY_CHECKED
#define MEMORY_THREAD_STATE_NAME "memory_checked_thread_state"
inline namespace LibraryBuiltWithMemoryChecked1 {
#else
#define MEMORY_THREAD_STATE_NAME "memory_unchecked_thread_state"
inline namespace LibraryBuiltWithMemoryChecked0 {
#endif
[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState thread_state asm(
    MEMORY_THREAD_STATE_NAME);
extern const char kBuild;
}  // namespace
[[gnu::used, gnu::retain]] static const char* const kRequiredBuild = &kBuild;

// A fiber or coroutine may wake on another thread, while compilers keep a thread-local's address
// for a whole function. So inline code asks the processor each time.
[[gnu::always_inline]] inline ThreadState& ThisThread() {
  ThreadState* state;
  asm volatile("mov{q " MEMORY_THREAD_STATE_NAME
               "@gottpoff(%%rip), %0| %0, "
               "[rip + " MEMORY_THREAD_STATE_NAME
               "@gottpoff]}\n\t"
               "add{q %%fs:0, %0| %0, fs:0}"
               : "=r"(state));
  return *state;
}

// ThisThread().access_mask, in one instruction fewer.
[[gnu::always_inline]] inline Word AccessMask() {
  static_assert(offsetof(ThreadState, access_mask) == 0);
  Word mask;
  asm volatile("mov{q " MEMORY_THREAD_STATE_NAME
               "@gottpoff(%%rip), %0| %0, "
               "[rip + " MEMORY_THREAD_STATE_NAME
               "@gottpoff]}\n\t"
               "mov{q %%fs:(%0), %0| %0, fs:[%0]}"
               : "=r"(mask));
  return mask;
}

}  // namespace Memory::Detail
