#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "allocator/Allocator.h"

namespace Memory {
namespace {

// Every test ends with as many releases as allocations.
class AllocatorTest : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(counter_.GetCounts().releases, Allocations()); }
  std::size_t Allocations() const { return counter_.GetCounts().allocations; }

  AllocationCounter counter_;
  ScopedAllocationHook hook_{counter_};
};

bool IsAligned(const void* address, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

TEST(BaseAllocatorTest, ServesEverySizeAndAlignmentWithAndWithoutAHook) {
  const auto allocate_each = [] {
    for (const std::size_t size : {0, 1, 64, 100}) {
      for (const std::size_t alignment : {1, 16, 64}) {
        void* block = BaseAllocator::Alloc(size, alignment);
        EXPECT_TRUE(block != nullptr && IsAligned(block, alignment)) << size << ' ' << alignment;
        BaseAllocator::Release(block);
      }
    }
  };
  allocate_each();
  AllocationCounter counter;
  const ScopedAllocationHook hook(counter);
  allocate_each();
  BaseAllocator::Release(nullptr);
  EXPECT_EQ(counter.GetCounts().allocations, 12U);
  EXPECT_EQ(counter.GetCounts().releases, 12U);
  EXPECT_THROW((void)BaseAllocator::Alloc(SIZE_MAX), std::bad_alloc);
  EXPECT_EQ(BaseAllocator::TryAlloc(8, std::size_t{1} << 63), nullptr);
}

TEST_F(AllocatorTest, ForwardsArgumentsPerfectly) {
  struct Holder {
    Holder(int& lvalue, std::unique_ptr<int>&& rvalue)
        : borrowed(lvalue), owned(std::move(rvalue)) {}
    int& borrowed;
    std::unique_ptr<int> owned;
  };
  int number = 1;
  const std::unique_ptr<const Holder, XDeleter> holder(
      xnew<const Holder>(number, std::make_unique<int>(2)));
  EXPECT_EQ(&holder->borrowed, &number);
  EXPECT_EQ(*holder->owned, 2);
  EXPECT_EQ(counter_.GetCounts(), (AllocationCounts{1, 0, sizeof(Holder)}));
}

TEST_F(AllocatorTest, ValueInitialisesAndBuildsAggregates) {
  struct Point {
    int x;
    int y;
  };
  const std::unique_ptr<Point, XDeleter> origin(xnew<Point>());
  const std::unique_ptr<Point, XDeleter> point(xnew<Point>(3, 4));
  EXPECT_EQ(origin->y, 0);
  EXPECT_EQ(point->y, 4);
}

TEST_F(AllocatorTest, NullIsIgnored) {
  xdelete(nullptr);
  xdelete(static_cast<std::exception*>(nullptr));
  xxrelease(nullptr);
  BaseAllocator::Release(nullptr);
  EXPECT_EQ(counter_.GetCounts(), AllocationCounts{});
}

TEST_F(AllocatorTest, AThrowingDestructorStillReleases) {
  struct Angry {
    ~Angry() noexcept(false) { throw 7; }
  };
  EXPECT_THROW(xdelete(xnew<Angry>()), int);
  EXPECT_EQ(Allocations(), 1U);
}

TEST_F(AllocatorTest, AnObjectInRawBytesMayHaveDataAfterIt) {
  xdelete(::new (xxalloc(sizeof(int) + 100)) int(1));
  EXPECT_EQ(Allocations(), 1U);
}

template <std::size_t kAlignment>
struct alignas(kAlignment) Routed {
  Routed() {
    if (refuses) throw 7;
  }
  MEMORY_CLASS_ALLOCATOR;
  static inline bool refuses = false;
};

template <typename T>
void UseEveryForm() {
  const std::unique_ptr<T> one(new T);
  const std::unique_ptr<T[]> many(new T[3]);
  const std::unique_ptr<T> nothrow_one(new (std::nothrow) T);
  const std::unique_ptr<T[]> nothrow_many(new (std::nothrow) T[3]);
  const std::unique_ptr<T> from_xnew(xnew<T>());
  for (T* object : {one.get(), many.get(), nothrow_one.get(), nothrow_many.get()}) {
    EXPECT_TRUE(IsAligned(object, alignof(T)));
  }
  EXPECT_EQ(new (one.get()) T, one.get());

  T::refuses = true;
  EXPECT_THROW(delete new T, int);
  EXPECT_THROW(delete[] new T[3], int);
  EXPECT_THROW(delete new (std::nothrow) T, int);
  EXPECT_THROW(delete[] new (std::nothrow) T[3], int);
  T::refuses = false;
}

TEST_F(AllocatorTest, AClassRoutesEveryFormOfNew) {
  UseEveryForm<Routed<8>>();
  EXPECT_EQ(Allocations(), 9U);
  UseEveryForm<Routed<4096>>();
  EXPECT_EQ(Allocations(), 18U);
}

TEST_F(AllocatorTest, StandardContainersUseTheAdaptor) {
  using Map = std::map<int, int, std::less<>, StlAllocator<std::pair<const int, int>>>;
  Map first{{1, 2}, {3, 4}};
  const Map second = std::move(first);
  EXPECT_EQ(second.at(3), 4);
  EXPECT_EQ(Allocations(), 2U);
  EXPECT_EQ(*std::allocate_shared<int>(StlAllocator<int>(), 5), 5);
  EXPECT_EQ(Allocations(), 3U);
}

TEST_F(AllocatorTest, ACountThatWouldWrapIsRefused) {
  EXPECT_THROW((void)StlAllocator<std::uint64_t>().allocate(SIZE_MAX / 8 + 2), std::bad_alloc);
}

TEST_F(AllocatorTest, TheNewHandlerRunsBeforeFailure) {
  static int calls;
  calls = 0;
  std::set_new_handler([] {
    if (++calls == 3) std::set_new_handler(nullptr);
  });
  EXPECT_THROW((void)xxalloc(SIZE_MAX), std::bad_alloc);
  EXPECT_EQ(calls, 3);
}

TEST_F(AllocatorTest, ThreadsReleaseEachOthersObjects) {
  constexpr std::size_t kThreads = 4;
  constexpr std::size_t kRounds = 5000;
  std::atomic<std::string*> shared = nullptr;
  {
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (std::size_t i = 0; i < kRounds; ++i) xdelete(shared.exchange(xnew<std::string>("x")));
      });
    }
  }
  xdelete(shared.load());
  EXPECT_EQ(Allocations(), kThreads * kRounds);
}

TEST(AllocationHookTest, AHookMayAllocateAndRemoveItself) {
  struct Once final : AllocationHook {
    void OnAlloc(const void*, std::size_t, std::size_t) noexcept override {
      ++calls;
      xdelete(xnew<int>());
      SetAllocationHook(nullptr);
    }
    void OnRelease(const void*) noexcept override { ++calls; }
    int calls = 0;
  } hook;
  SetAllocationHook(&hook);
  xdelete(xnew<int>());
  EXPECT_EQ(hook.calls, 1);
}

TEST(AllocationHookTest, AHookMayDieWhileOtherThreadsAllocate) {
  const std::jthread churn([](const std::stop_token& stop) {
    while (!stop.stop_requested()) xdelete(xnew<int>());
  });
  for (int round = 0; round < 20; ++round) {
    const auto counter = std::make_unique<AllocationCounter>();
    {
      const ScopedAllocationHook hook(*counter);
      while (counter->GetCounts().allocations == 0) std::this_thread::yield();
    }
    const AllocationCounts at_removal = counter->GetCounts();
    std::this_thread::yield();
    EXPECT_EQ(counter->GetCounts(), at_removal);
  }
}

TEST(AllocationHookTest, TheLoggerWritesALineForEachEvent) {
  AllocationLogger logger;
  const ScopedAllocationHook hook(logger);
  testing::internal::CaptureStderr();
  void* block = xxalloc(24, 64);
  const std::string address = testing::PrintToString(block);
  xxrelease(block);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "alloc " + address + " size=24 align=64\nrelease " + address + "\n");
}

}  // namespace
}  // namespace Memory
