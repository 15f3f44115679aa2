#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "allocator/Allocator.h"
#include "allocator/DebugAllocator.h"

// Outside any namespace, since compilers spell an unnamed one differently.
struct Shield {
  std::int64_t armour = 0;
};
struct Sword {
  std::int64_t edge = 0;
};
struct Squire : Shield, Sword {};
struct Walker {
  virtual ~Walker() = default;
};
struct Swimmer {
  virtual ~Swimmer() = default;
};
struct Duck : Walker, Swimmer {};

namespace Memory {
namespace {

// Hides a pointer's origin, so that the compiler neither refuses nor removes the misuse.
template <typename T>
T* Opaque(T* pointer) {
  T* volatile hidden = pointer;
  return hidden;
}

[[maybe_unused]] void Write(void* block, std::ptrdiff_t offset) {
  static_cast<volatile char*>(Opaque(block))[offset] = 1;
}

template <typename T>
void DeleteTwice(T* object) {
  T* copy = Opaque(object);
  xdelete(object);
  xdelete(copy);
}

[[maybe_unused]] void* Released(std::size_t size) {
  void* block = xxalloc(size);
  void* copy = Opaque(block);
  xxrelease(block);
  return copy;
}

// The whole of stderr must be `text`, in which #N is any allocation number and ADDRESS any address.
testing::Matcher<const std::string&> Exactly(std::string text) {
  for (const auto& [plain, pattern] : {std::pair<std::string, std::string>{"(", "\\("},
                                       {")", "\\)"},
                                       {".", "\\."},
                                       {"#N", "#[0-9]+"},
                                       {"ADDRESS", "0x[0-9a-f]+"}}) {
    for (std::size_t at = 0; (at = text.find(plain, at)) != std::string::npos;
         at += pattern.size()) {
      text.replace(at, plain.size(), pattern);
    }
  }
  return testing::MatchesRegex(text);
}

// Our own message, or the sanitizer's name for the same misuse.
[[maybe_unused]] testing::Matcher<const std::string&> Says(const std::string& ours,
                                                           const std::string& sanitizers) {
  if (MEMORY_ASAN) return testing::HasSubstr("Sanitizer: " + sanitizers);
  return Exactly(ours + "\n");
}

TEST(AllocatorDeathTest, CanariesAreUsedUnlessTheSanitizerIs) {
  EXPECT_EQ(DebugAllocator::UsesCanaries(), !MEMORY_ASAN);
}

TEST(AllocatorDeathTest, BadAlignment) {
  EXPECT_DEATH((void)xxalloc(8, 12), Exactly("Memory: bad alignment: 12 is not a power of two.\n"));
  EXPECT_DEATH((void)xxalloc(8, 0), Exactly("Memory: bad alignment: 0 is not a power of two.\n"));
}

#if MEMORY_CHECKED || MEMORY_ASAN

TEST(AllocatorDeathTest, Overrun) {
  const std::unique_ptr<Squire, XDeleter> squire(xnew<Squire>());
  EXPECT_DEATH((Write(squire.get(), 16), xdelete(squire.get())),
               Says("Memory: overrun: offset 16, past the end of allocation #N (Squire, 16 bytes "
                    "at ADDRESS), was written.",
                    "heap-buffer-overflow"));
}

TEST(AllocatorDeathTest, Underrun) {
  EXPECT_DEATH((Write(xxalloc(5, 256), -1), DebugAllocator::Verify()),
               Says("Memory: underrun: offset -1, before the start of allocation #N (raw, 5 bytes "
                    "at ADDRESS), was written.",
                    "heap-buffer-overflow"));
}

TEST(AllocatorDeathTest, WriteAfterFree) {
  const auto message = Says(
      "Memory: use after free: offset 3 of allocation #N (raw, 8 bytes at ADDRESS) was written "
      "after release.",
      "heap-use-after-free");
  EXPECT_DEATH((Write(Released(8), 3), DebugAllocator::SetQuarantineLimit(0), Released(1)),
               message);
  EXPECT_DEATH((Write(Released(8), 3), std::exit(0)), message);
}

TEST(AllocatorDeathTest, DoubleFree) {
  EXPECT_DEATH(
      DeleteTwice(xnew<Squire>()),
      Says("Memory: double free: allocation #N (Squire, 16 bytes at ADDRESS) was already released.",
           "attempting double-free"));
}

TEST(AllocatorDeathTest, DoubleFreeThroughASecondBaseReadsNoVtable) {
  EXPECT_DEATH(
      DeleteTwice<Swimmer>(xnew<Duck>()),
      Says("Memory: double free: allocation #N (Duck, 16 bytes at ADDRESS) was already released.",
           "heap-use-after-free"));
}

TEST(AllocatorDeathTest, ForeignPointer) {
  Squire local;
  EXPECT_DEATH(xdelete(Opaque(&local)),
               Says("Memory: invalid free: ADDRESS did not come from xnew or xxalloc, or was "
                    "released long ago.",
                    "attempting free on address which was not malloc()-ed"));
}

TEST(AllocatorDeathTest, SecondBaseWithoutAVirtualDestructor) {
  EXPECT_DEATH(xdelete(Opaque<Sword>(xnew<Squire>())),
               Says("Memory: invalid free: the pointer is 8 bytes into allocation #N (Squire, 16 "
                    "bytes at ADDRESS). Release the start of the block; to delete through a base, "
                    "give it a virtual destructor.",
                    "attempting free on address which was not malloc()-ed"));
}

// On a thread of its own, so that no copy of the pointer stays where LeakSanitizer looks.
void LeakAndExit(LeakPolicy policy) {
  DebugAllocator::SetLeakPolicy(policy);
  std::thread([] { (void)Opaque(xnew<Squire>()); }).join();
  std::exit(0);
}

constexpr const char* kLeakReport =
    "Memory: leak: allocation #N (Squire, 16 bytes at ADDRESS) was never released.\n"
    "Memory: leaked in all: 16 bytes in 1 allocation(s).";

TEST(AllocatorDeathTest, Leak) {
  EXPECT_DEATH(LeakAndExit(LeakPolicy::kAbort), Says(kLeakReport, "detected memory leaks"));
}

#endif
#if MEMORY_CHECKED && !MEMORY_ASAN

TEST(AllocatorDeathTest, OtherLeakPoliciesKeepTheExitCode) {
  EXPECT_EXIT(LeakAndExit(LeakPolicy::kReport), testing::ExitedWithCode(0), Says(kLeakReport, ""));
  EXPECT_EXIT(LeakAndExit(LeakPolicy::kIgnore), testing::ExitedWithCode(0), testing::IsEmpty());
}

TEST(AllocatorDeathTest, FirstBaseWithoutAVirtualDestructor) {
  EXPECT_DEATH(xdelete<Shield>(xnew<Squire>()),
               Exactly("Memory: wrong size: allocation #N (Squire, 16 bytes at ADDRESS) was "
                       "released as 8 bytes. Release what was allocated; to delete through a base, "
                       "give it a virtual destructor.\n"));
}

TEST(DebugAllocatorTest, FreshAndReleasedBytesAreMarked) {
  auto* bytes = static_cast<unsigned char*>(xxalloc(4));
  EXPECT_EQ(bytes[3], 0xCD);
  xxrelease(bytes);
  EXPECT_EQ(bytes[3], 0xDD);
}

// ThreadSanitizer stops the program where malloc would return null.
extern "C" const char* __tsan_default_options() { return "allocator_may_return_null=1"; }

void RefillUnderALimit() {
  constexpr std::size_t kBlockBytes = std::size_t{100} << 20;
  xxrelease(xxalloc(kBlockBytes));
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * getpagesize() + kBlockBytes / 2;
  const rlimit limit{bytes, bytes};
  if (setrlimit(RLIMIT_AS, &limit) != 0) std::_Exit(2);
  std::_Exit(DebugAllocator::TryAlloc(kBlockBytes) != nullptr &&
                     DebugAllocator::TryAlloc(kBlockBytes) == nullptr
                 ? 0
                 : 1);
}

TEST(AllocatorDeathTest, TheQuarantineIsGivenUpWhenMemoryRunsOut) {
  EXPECT_EXIT(RefillUnderALimit(), testing::ExitedWithCode(0), testing::IsEmpty());
}

#endif

TEST(DebugAllocatorTest, HoldsAMillionLiveObjects) {
  std::vector<std::size_t*> objects(1'000'000);
  for (std::size_t i = 0; i < objects.size(); ++i) objects[i] = xnew<std::size_t>(i);
  EXPECT_EQ(DebugAllocator::GetStats().live_blocks,
            MEMORY_CHECKED && !MEMORY_ASAN ? objects.size() : 0);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    ASSERT_EQ(*objects[i], i);
    xdelete(objects[i]);
  }
  EXPECT_EQ(DebugAllocator::GetStats().live_blocks, 0U);
}

}  // namespace
}  // namespace Memory
