#include "heap/Platform.h"

#include <pthread.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

// Weak, so that a program built with LeakSanitizer is served by a library built without it.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __lsan_register_root_region(const void* begin, std::size_t size);
[[gnu::weak]] void* __asan_get_current_fake_stack();
[[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* stack, void* address, void** begin,
                                                 void** end);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace Memory::Internal {
namespace {

void* At(Address address) { return reinterpret_cast<void*>(address); }

struct StackBounds {
  Address low = 0;
  Address high = 0;
};

StackBounds FindStackBounds() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
    Fatal({"the OS did not say where this thread's stack is."});
  }
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<Address>(low), reinterpret_cast<Address>(low) + size};
}

[[gnu::noinline]] void CallWithFrameAddress(Callback<Address> body) {
  body(reinterpret_cast<Address>(__builtin_frame_address(0)));
  asm volatile("" ::: "memory");  // No tail call: the frame must stay.
}

// The stack holds red zones and other threads' atomics, which the sanitizers would report.
__attribute__((no_sanitize("address", "thread"))) std::uintptr_t ReadUnchecked(Address address) {
  return *reinterpret_cast<const volatile std::uintptr_t*>(address);
}

}  // namespace

Address Reserve(std::size_t size) {
  void* begin = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return begin == MAP_FAILED ? 0 : reinterpret_cast<Address>(begin);
}

void Unreserve(Address begin, std::size_t size) { munmap(At(begin), size); }

bool Commit(Address begin, std::size_t size) {
  const Address first_page = begin & ~(kPageSize - 1);
  return mprotect(At(first_page), begin + size - first_page, PROT_READ | PROT_WRITE) == 0;
}

void Discard(Address begin, std::size_t size) { madvise(At(begin), size, MADV_DONTNEED); }

void RegisterWithLeakChecker(Address begin, std::size_t size) {
  if (__lsan_register_root_region != nullptr) __lsan_register_root_region(At(begin), size);
}

[[gnu::noinline]] void WithRegistersOnStack(Callback<Address> body) {
  __builtin_unwind_init();
  CallWithFrameAddress(body);
  asm volatile("" ::: "memory");  // No tail call: the spilled registers must stay.
}

void ForEachStackWord(Address lowest, Callback<std::uintptr_t> visit) {
  static constinit thread_local StackBounds bounds;
  if (bounds.high == 0) bounds = FindStackBounds();
  if (lowest < bounds.low || lowest >= bounds.high) {
    Fatal(
        {"a safe point was reached on a stack that is not the thread's own, such as a fiber's. "
         "Call Collect and Step from the thread's own stack."});
  }
  // AddressSanitizer may keep a function's locals in a frame of its own, off the stack.
  void* fake_stack =
      __asan_get_current_fake_stack != nullptr ? __asan_get_current_fake_stack() : nullptr;
  for (Address at = lowest; at < bounds.high; at += sizeof(std::uintptr_t)) {
    const std::uintptr_t word = ReadUnchecked(at);
    visit(word);
    void* begin = nullptr;
    void* end = nullptr;
    if (fake_stack != nullptr &&
        __asan_addr_is_in_fake_stack(fake_stack, At(word), &begin, &end) != nullptr) {
      for (auto local = reinterpret_cast<Address>(begin); At(local) < end; local += sizeof(word)) {
        visit(ReadUnchecked(local));
      }
    }
  }
}

void Fatal(std::initializer_list<std::string_view> pieces) {
  std::fputs("Memory: ", stderr);
  for (const std::string_view piece : pieces) {
    std::fprintf(stderr, "%.*s", static_cast<int>(piece.size()), piece.data());
  }
  std::fputc('\n', stderr);
  std::abort();
}

}  // namespace Memory::Internal
