// The arena is reserved once in a process, so each of these runs in a new one.

#include <sys/resource.h>

#include <cstdlib>
#include <new>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

#if defined(__has_feature)
constexpr bool kSanitized = MEMORY_ASAN || __has_feature(thread_sanitizer);
#else
constexpr bool kSanitized = MEMORY_ASAN;
#endif
constexpr std::size_t kMegabyte = 1 << 20;

class ArenaTest : public testing::Test {
 protected:
  void SetUp() override {
    if (kSanitized) GTEST_SKIP() << "A sanitizer needs all the addresses that it can get.";
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }
  void TearDown() override { GTEST_FLAG_SET(death_test_style, "fast"); }
};

void Limit(int resource, std::size_t bytes) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = bytes;
  setrlimit(resource, &limit);
}

bool CanAllocate(std::size_t bytes) try {
  return MakeArray<char>(bytes).size() == bytes;
} catch (const std::bad_alloc&) {
  return false;
}

// Exits with zero if a request past the limit fails and leaves the heap usable.
void RunOutUnder(int resource, std::size_t limit, std::size_t too_much) {
  Limit(resource, limit);
  const bool survived = CanAllocate(100) && !CanAllocate(too_much) && CanAllocate(kMegabyte);
  std::exit(survived && GetCollector().Verify() ? 0 : 1);
}

TEST_F(ArenaTest, TakesASmallerRangeWhereAddressesAreLimited) {
  EXPECT_EXIT(RunOutUnder(RLIMIT_AS, 1400 * kMegabyte, 512 * kMegabyte - 100),
              testing::ExitedWithCode(0), "");
}

TEST_F(ArenaTest, SurvivesARefusalToCommit) {
  EXPECT_EXIT(RunOutUnder(RLIMIT_DATA, 200 * kMegabyte, 400 * kMegabyte),
              testing::ExitedWithCode(0), "");
}

void StartWithNoAddresses() {
  (void)GetCollector();
  Limit(RLIMIT_AS, kMegabyte);
  const bool refused = !CanAllocate(100);
  Limit(RLIMIT_AS, RLIM_INFINITY);
  std::exit(refused && CanAllocate(100) ? 0 : 1);
}

TEST_F(ArenaTest, TriesAgainAfterGettingNoRangeAtAll) {
  EXPECT_EXIT(StartWithNoAddresses(), testing::ExitedWithCode(0), "");
}

void NeedTheRoomOfEmptyPools() {
  Limit(RLIMIT_DATA, 200 * kMegabyte);
  TestHeap test;
  const bool fitted = CanAllocate(120 * kMegabyte);
  test.StepUntil(Phase::kRelease);
  std::exit(fitted && CanAllocate(120 * kMegabyte) ? 0 : 1);
}

TEST_F(ArenaTest, GivesBackEmptyPoolsBeforeFailing) {
  EXPECT_EXIT(NeedTheRoomOfEmptyPools(), testing::ExitedWithCode(0), "");
}

TEST(TuningTest, RefusesAPoolSizeThatCannotWork) {
  for (const std::size_t bytes : {128, 260, 131072}) {
    EXPECT_DEATH(TestHeap({}, {.pool_bytes = bytes}),
                 "Tuning::pool_bytes must be a multiple of 8 from 256 to 65536");
  }
}

}  // namespace
}  // namespace Memory::Testing
