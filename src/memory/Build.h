#pragma once

// The checked build names misuse. It is the default unless NDEBUG is set.
#ifndef MEMORY_CHECKED
#ifdef NDEBUG
#define MEMORY_CHECKED 0
#else
#define MEMORY_CHECKED 1
#endif
#endif

#if defined(__SANITIZE_ADDRESS__)
#define MEMORY_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MEMORY_ASAN 1
#endif
#endif
#ifndef MEMORY_ASAN
#define MEMORY_ASAN 0
#endif

#if defined(__SANITIZE_THREAD__)
#define MEMORY_TSAN 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define MEMORY_TSAN 1
#endif
#endif
#ifndef MEMORY_TSAN
#define MEMORY_TSAN 0
#endif

namespace Memory {
constexpr bool kChecked = MEMORY_CHECKED != 0;
}  // namespace Memory
