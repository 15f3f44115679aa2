// Built with -fno-rtti and -fno-exceptions, and with the global operators replaced.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <new>
#include <string>
#include <thread>
#include <vector>

#include "allocator/Allocator.h"

namespace Memory {
namespace {

// Made before any other object, the allocator's included, and destroyed after them. Were leaks
// counted too early, or the allocator gone by then, the test would abort at exit.
struct OutlivesMain {
  OutlivesMain() { DebugAllocator::SetLeakPolicy(LeakPolicy::kAbort); }
  ~OutlivesMain() {
    xdelete(text);
    xdelete(xnew<std::string>(100, 'z'));
  }
  std::string* text = xnew<std::string>(100, 'a');
};
[[gnu::init_priority(101)]] OutlivesMain outlives_main;

template <typename Body>
AllocationCounts Count(Body body) {
  AllocationCounter counter;
  const ScopedAllocationHook hook(counter);
  body();
  return counter.GetCounts();
}

TEST(GlobalNewTest, WorksBeforeMain) { EXPECT_EQ(*outlives_main.text, std::string(100, 'a')); }

TEST(GlobalNewTest, EveryFormIsReplaced) {
  const auto use_every_form = [] {
    constexpr std::align_val_t kPage{4096};
    const auto aligned = [](void* block) {
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 4096, 0U);
      return block;
    };
    operator delete(operator new(1));
    operator delete(operator new(1), 1);
    operator delete(operator new(1, std::nothrow), std::nothrow);
    operator delete(aligned(operator new(1, kPage)), kPage);
    operator delete(aligned(operator new(1, kPage)), 1, kPage);
    operator delete(aligned(operator new(1, kPage, std::nothrow)), kPage, std::nothrow);
    operator delete[](operator new[](1));
    operator delete[](operator new[](1), 1);
    operator delete[](operator new[](1, std::nothrow), std::nothrow);
    operator delete[](aligned(operator new[](1, kPage)), kPage);
    operator delete[](aligned(operator new[](1, kPage)), 1, kPage);
    operator delete[](aligned(operator new[](1, kPage, std::nothrow)), kPage, std::nothrow);
  };
  EXPECT_EQ(Count(use_every_form), (AllocationCounts{12, 12, 12}));
}

TEST(GlobalNewTest, DeletesThroughASecondBaseWithoutRtti) {
  struct First {
    virtual ~First() = default;
  };
  struct Second {
    virtual ~Second() = default;
  };
  struct Both : First, virtual Second {
    int number = 0;
  };
  EXPECT_EQ(Count([] { xdelete<Second>(xnew<Both>()); }), (AllocationCounts{1, 1, sizeof(Both)}));
}

TEST(GlobalNewTest, ThreadsComeAndGo) {
  const AllocationCounts counts = Count([] {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([] {
        thread_local std::vector<std::string> released_at_thread_exit;
        released_at_thread_exit.resize(1000, std::string(100, 'x'));
      });
    }
  });
  EXPECT_GT(counts.allocations, 4000U);
  EXPECT_EQ(counts.releases, counts.allocations);
}

TEST(GlobalNewDeathTest, RunningOutWithoutExceptions) {
  const volatile std::size_t too_much = kMaxAllocationSize + 1;
  EXPECT_EQ(operator new(too_much, std::nothrow), nullptr);
  EXPECT_DEATH((void)xxalloc(too_much),
               testing::Eq("Memory: out of memory: cannot allocate 4611686018427387904 bytes.\n"));
}

}  // namespace
}  // namespace Memory
