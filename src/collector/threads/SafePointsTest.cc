// Where a safe point may happen, what it does under stress, and what it leaves alone.

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using SafePointsTest = HeapTest;

// These run no destructor.
constexpr void (*kQuietSafePoints[])() = {
    Safepoint,
    [] { const BlockingScope blocking; },
    [] { const FiberSwitch parked; },
};

TEST_F(SafePointsTest, EachKindStopsTheProgramInsideANoSafePointScope) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const char* const message = "Memory: a safe point was reached inside a NoSafePointScope\\.";
  const NoSafePointScope outer;
  {
    const NoSafePointScope inner;
  }
  EXPECT_DEATH(Collect(), message);
  EXPECT_DEATH(Step(), message);
  EXPECT_DEATH(Step(std::chrono::milliseconds(1)), message);
  for (const auto safe_point : kQuietSafePoints) EXPECT_DEATH(safe_point(), message);
}

TEST_F(SafePointsTest, ANoSafePointScopeAllowsAllElseAndEnds) {
  struct Impatient {
    Impatient() { Step(); }  // Put off, so it is no safe point.
  };
  {
    const NoSafePointScope scope;
    const std::vector leaves = {MakePtr<Leaf>(1), MakePtr<Leaf>(2)};
    (void)MakePtr<Impatient>();
    EXPECT_EQ(LiveObjects(), 3);
    EXPECT_EQ(leaves[1]->value, 2);
  }
  Safepoint();
  Collect();
  EXPECT_EQ(LiveObjects(), 0);
}

TEST_F(SafePointsTest, WithoutStressTheQuietOnesDoNoWork) {
  inspector.StartCycle(MovePolicy::kAll);
  for (const auto safe_point : kQuietSafePoints) safe_point();
  EXPECT_EQ(inspector.GetPhase(), Phase::kRoots);
}

TEST_F(SafePointsTest, UnderStressTheQuietOnesFreeAndMoveButRunNoDestructor) {
  GetCollector().Configure({.stress = {.move_all = true, .always_collect = true, .verify = true}});
  for (const auto safe_point : kQuietSafePoints) {
    int deaths = 0;
    const RootPtr kept = MakePtr<Leaf>();
    const std::uintptr_t place = PlaceOf(kept);
    const WeakPtr garbage = MakePtr<Leaf>();
    MakeCounted(deaths)->leaf = MakePtr<Leaf>();
    bool moved = false;
    for (int round = 0; round < 8; ++round) {
      safe_point();
      moved |= PlaceOf(kept) != place;
    }
    EXPECT_TRUE(moved && !garbage);
    EXPECT_EQ(deaths, 0);
    CollectExactly();
    EXPECT_EQ(deaths, 1);
  }
}

TEST_F(SafePointsTest, UnderStressTheQuietOnesStopShortOfAStepsDestructors) {
  GetCollector().Configure({.stress = {.move_all = true}});
  for (const auto safe_point : kQuietSafePoints) {
    int deaths = 0;
    (void)MakeCounted(deaths);
    safe_point();
    EXPECT_EQ(inspector.GetPhase(), Phase::kIdle);
    inspector.StartCycle(MovePolicy::kAll);
    for (int round = 0; round < 3; ++round) safe_point();
    EXPECT_EQ(inspector.GetPhase(), Phase::kDestroy);
    EXPECT_EQ(deaths, 0);
    StepWholeCycle();
    EXPECT_EQ(deaths, 1);
  }
}

TEST_F(SafePointsTest, TheQuietOnesDoNoWorkOnceAnotherThreadHasEndedTheStress) {
  GetCollector().Configure({.stress = {.move_all = true}});
  inspector.StartCycle(MovePolicy::kAll);
  std::thread([&collector = GetCollector()] { collector.Configure({}); }).join();
  Safepoint();
  EXPECT_EQ(inspector.GetPhase(), Phase::kRoots);
}

struct Download {
  std::mutex mutex;
  std::list<std::string> log;
  std::map<int, std::vector<char>> parts;
  std::vector<std::string> names;
  std::optional<std::string> error;
  std::unique_ptr<std::string> status;
  ObjectPtr<Leaf> owner = MakePtr<Leaf>(7);
  MEMORY_REFLECT(Download, mutex, log, parts, names, error, status, owner);
};

TEST(PlainContainersTest, AThreadThatNeverJoinedMayEditThemDuringCollections) {
  const ScopedHeap heap({.stress = {.move_all = true, .always_collect = true, .verify = true}});
  const RootPtr download = MakePtr<Download>();
  std::atomic<int> edits = 0;
  const std::jthread library([&edits, raw = download.Get()](const std::stop_token& stop) {
    const std::string text(100, 'x');
    for (; !stop.stop_requested(); edits.fetch_add(1, std::memory_order_relaxed)) {
      const std::lock_guard lock(raw->mutex);
      const int size = edits.load(std::memory_order_relaxed) % 20;
      raw->log = std::list(size, text);
      raw->parts = {{size, std::vector<char>(size)}};
      raw->names = std::vector(size, text);
      raw->error = size % 2 == 0 ? std::optional(text) : std::nullopt;
      raw->status = std::make_unique<std::string>(text);
    }
  });
  for (int round = 0; round < 300 || edits.load(std::memory_order_relaxed) < 3000; ++round) {
    round % 2 == 0 ? Collect() : Step();
    ASSERT_EQ(download->owner->value, 7);
  }
}

}  // namespace
}  // namespace Memory::Testing
