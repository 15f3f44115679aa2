#pragma once

#include "heap/Platform.h"
#include "memory/Build.h"

// The library's checks on itself, in three tiers:
//
//   Fatal               in both builds, for a misuse or for damage that would lose objects
//   MEMORY_ASSERT       in the checked build: preconditions, phases and who holds which lock
//   MEMORY_ASSERT_SLOW  in the checked build under a sanitizer: what costs a lookup for each object
//
// A condition is compiled in every build, and evaluated only in those named.
#define MEMORY_ASSERT(condition, message) \
  MEMORY_DETAIL_ASSERT(::Memory::kChecked, condition, message)
#define MEMORY_ASSERT_SLOW(condition, message) \
  MEMORY_DETAIL_ASSERT(::Memory::kChecked && (MEMORY_ASAN || MEMORY_TSAN), condition, message)

#define MEMORY_DETAIL_ASSERT(enabled, condition, message)                     \
  do {                                                                        \
    if constexpr (enabled) {                                                  \
      if (!(condition)) ::Memory::Internal::FailAssertion(message, __func__); \
    }                                                                         \
  } while (false)

// For clang's -Wthread-safety.
#ifdef __clang__
#define MEMORY_THREAD_SAFETY(attribute) __attribute__((attribute))
#else
#define MEMORY_THREAD_SAFETY(attribute)
#endif
#define MEMORY_GUARDED_BY(lock) MEMORY_THREAD_SAFETY(guarded_by(lock))
#define MEMORY_REQUIRES(lock) MEMORY_THREAD_SAFETY(requires_capability(lock))
#define MEMORY_EXCLUDES(lock) MEMORY_THREAD_SAFETY(locks_excluded(lock))

namespace Memory::Internal {

[[noreturn, gnu::cold]] inline void FailAssertion(const char* message, const char* function) {
  Fatal({"an internal assertion failed in ", function, ": ", message, "."});
}

}  // namespace Memory::Internal
