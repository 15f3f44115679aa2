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

// Objects are kept apart by whether they move and whether they have a destructor. Space 0 is
// always full, so a type's first allocation takes the slow path with no test of its own.
inline constexpr std::size_t kSpaceCount = 5;

// The defaults are those of a thread with no heap: every fast path fails, and the slow path says
// why.
struct ThreadState {
  Word open_bit = 0;    // A header with this bit may be used at once.
  Word birth_bits = 0;  // The header flags of a new object.
  std::size_t largest_small_block = 0;
  std::uint64_t epoch = 0;
  unsigned safe_points_off = 0;
  bool roots_are_plain = false;  // No cycle is marking, so a root is read as it stands.
  bool no_markers = false;       // So different addresses are different objects.
  std::atomic<bool> stop_requested = false;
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

// ThisThread().open_bit, in one instruction fewer.
[[gnu::always_inline]] inline Word OpenBit() {
  static_assert(offsetof(ThreadState, open_bit) == 0);
  Word bit;
  asm volatile("mov{q " MEMORY_THREAD_STATE_NAME
               "@gottpoff(%%rip), %0| %0, "
               "[rip + " MEMORY_THREAD_STATE_NAME
               "@gottpoff]}\n\t"
               "mov{q %%fs:(%0), %0| %0, fs:[%0]}"
               : "=r"(bit));
  return bit;
}

// Puts off safe points while a managed object is half built, half moved or half destroyed.
class NoSafePoints {
 public:
  explicit NoSafePoints(ThreadState& thread = ThisThread())
      : count_(thread.safe_points_off), before_(count_++) {}
  // A plain store, so that both vanish around code that the compiler can see through.
  ~NoSafePoints() { count_ = before_; }
  NoSafePoints(const NoSafePoints&) = delete;
  NoSafePoints& operator=(const NoSafePoints&) = delete;

 private:
  unsigned& count_;
  const unsigned before_;
};

}  // namespace Memory::Detail
