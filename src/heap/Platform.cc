#include "heap/Platform.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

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

void Populate(Address begin, std::size_t size) { madvise(At(begin), size, MADV_POPULATE_WRITE); }

void Discard(Address begin, std::size_t size) { madvise(At(begin), size, MADV_DONTNEED); }

void RegisterWithLeakChecker(Address begin, std::size_t size) {
  if (__lsan_register_root_region != nullptr) __lsan_register_root_region(At(begin), size);
}

// Pushes the callee-saved registers, and a zero that aligns the stack. It changes none of them.
asm(R"(
  .pushsection .text
  .globl memory_call_with_registers_on_stack
  .type memory_call_with_registers_on_stack, @function
memory_call_with_registers_on_stack:
  .cfi_startproc
  .irp saved, %rbp, %rbx, %r12, %r13, %r14, %r15, $0
  pushq \saved
  .cfi_adjust_cfa_offset 8
  .endr
  movq %rdx, %rax
  movq %rsp, %rdx
  callq *%rax
  addq $56, %rsp
  .cfi_adjust_cfa_offset -56
  retq
  .cfi_endproc
  .size memory_call_with_registers_on_stack, . - memory_call_with_registers_on_stack
  .popsection
)");

void BackOff(unsigned tries) {
  if (tries < kTriesBeforeSleeping / 2) {
    __builtin_ia32_pause();
  } else if (tries < kTriesBeforeSleeping) {
    sched_yield();
  } else {
    usleep(50);
  }
}

ThreadName::ThreadName(std::string_view given) : given_(given), handle_(pthread_self()) {
  static constinit thread_local int id = 0;
  if (id == 0) id = ThreadId();
  id_ = id;
}

std::string ThreadName::Describe() const {
  char from_os[16] = "";
  pthread_getname_np(handle_, from_os, sizeof(from_os));
  return "thread " + std::to_string(id_) + " (" + (given_.empty() ? from_os : given_) + ")";
}

void AtThreadExit(void (*action)()) {
  static const pthread_key_t kKey = [] {
    pthread_key_t key;
    const auto run = [](void* erased) { reinterpret_cast<void (*)()>(erased)(); };
    if (pthread_key_create(&key, run) != 0) Fatal({"the OS has no thread-specific key left."});
    return key;
  }();
  pthread_setspecific(kKey, reinterpret_cast<void*>(action));
}

StackBounds ThreadStackBounds() {
  static constinit thread_local StackBounds bounds;
  if (bounds.high == 0) bounds = FindStackBounds();
  return bounds;
}

int ProcessId() { return getpid(); }
int ThreadId() { return gettid(); }

LiveStack::LiveStack(StackBounds in_use)
    : in_use_(in_use),
      fake_stack_(__asan_get_current_fake_stack != nullptr ? __asan_get_current_fake_stack()
                                                           : nullptr) {}

void LiveStack::ForEachWord(Callback<std::uintptr_t> visit) const {
  for (Address at = in_use_.low; at < in_use_.high; at += sizeof(std::uintptr_t)) {
    const std::uintptr_t word = ReadUnchecked(at);
    visit(word);
    void* begin = nullptr;
    void* end = nullptr;
    if (fake_stack_ != nullptr &&
        __asan_addr_is_in_fake_stack(fake_stack_, At(word), &begin, &end) != nullptr) {
      for (auto local = reinterpret_cast<Address>(begin); At(local) < end; local += sizeof(word)) {
        visit(ReadUnchecked(local));
      }
    }
  }
}

void Warn(std::initializer_list<std::string_view> pieces) {
  flockfile(stderr);
  std::fputs("Memory: ", stderr);
  for (const std::string_view piece : pieces) {
    std::fprintf(stderr, "%.*s", static_cast<int>(piece.size()), piece.data());
  }
  std::fputc('\n', stderr);
  funlockfile(stderr);
}

void Fatal(std::initializer_list<std::string_view> pieces) {
  Warn(pieces);
  std::abort();
}

}  // namespace Memory::Internal
