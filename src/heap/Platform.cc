#include "heap/Platform.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

// Weak, since the program may have no LeakSanitizer, or an older C library.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __lsan_register_root_region(const void* begin, std::size_t size);
[[gnu::weak]] extern char __libc_single_threaded;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace Memory::Internal {
namespace {

void* At(Address address) { return reinterpret_cast<void*>(address); }

void (*explain_fault)(Address address) = nullptr;
struct sigaction earlier_fault_action;

void OnFault(int number, siginfo_t* info, void* context) {
  explain_fault(reinterpret_cast<Address>(info->si_addr));
  const struct sigaction& earlier = earlier_fault_action;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN ||
      (earlier.sa_flags & SA_RESETHAND) != 0) {
    // The instruction will fault again. A signal that was sent must be sent again.
    sigaction(number, &earlier, nullptr);
    if (info->si_code <= 0) raise(number);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(number, info, context);
  } else {
    earlier.sa_handler(number);
  }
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

bool Decommit(Address begin, std::size_t size) {
  Discard(begin, size);
  return mprotect(At(begin), size, PROT_NONE) == 0;
}

void WatchForFaults(void (*explain)(Address address)) {
  [[maybe_unused]] static const bool kInstalled = [explain] {
    explain_fault = explain;
    struct sigaction action = {};
    action.sa_sigaction = OnFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    return sigaction(SIGSEGV, &action, &earlier_fault_action) == 0;
  }();
}

void RegisterWithLeakChecker(Address begin, std::size_t size) {
  if (__lsan_register_root_region != nullptr) __lsan_register_root_region(At(begin), size);
}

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

int ProcessId() { return getpid(); }
int ThreadId() { return gettid(); }

bool IsOnlyThread() { return &__libc_single_threaded != nullptr && __libc_single_threaded != 0; }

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
