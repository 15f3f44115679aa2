#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;
constexpr std::chrono::nanoseconds kNoTime{0};

using PacerTest = HeapTest;

struct Parcel {
  ObjectPtr<Parcel> next = nullptr;
  char bytes[1000] = {};
  MEMORY_REFLECT(Parcel, next, bytes);
  MEMORY_MOVABLE(Parcel);
};

RootPtr<Parcel> MakeChain(std::size_t length, std::size_t garbage_between = 0) {
  ObjectPtr<Parcel> chain;
  for (std::size_t made = 0; made < length; ++made) {
    chain = MakePtr<Parcel>(chain);
    for (std::size_t count = 0; count < garbage_between; ++count) (void)MakePtr<Parcel>();
  }
  return chain;
}

TEST_F(PacerTest, WhenNothingIsDueNothingIsDone) {
  for (int frame = 0; frame < 1000; ++frame) Step();
  const RootPtr chain = MakeChain(100);
  Step();
  Step(std::chrono::milliseconds(1));
  EXPECT_EQ(inspector.WorkDone(), 0);
  EXPECT_EQ(GetStats().steps, 0);
  EXPECT_EQ(GetStats().total_pause, kNoTime);
}

TEST_F(PacerTest, AllocationMakesACycleDueAndAnyLongBudgetFinishesIt) {
  MakeChain(5000);
  Step(std::chrono::nanoseconds::max());
  const Stats stats = GetStats();
  EXPECT_EQ(stats.collections, 1);
  EXPECT_EQ(stats.live_objects, 0);
  EXPECT_EQ(stats.steps, 1);
  EXPECT_EQ(stats.lengthened_steps, 0);
  EXPECT_TRUE(stats.last_pause == stats.max_pause && stats.max_pause == stats.total_pause);
}

TEST_F(PacerTest, AZeroOrNegativeBudgetStillMakesProgress) {
  MakeChain(5000);
  for (int frame = 0; frame < 1000; ++frame) Step(std::chrono::nanoseconds(-(frame % 2)));
  EXPECT_EQ(LiveObjects(), 0);
}

TEST_F(PacerTest, MemoryOwnedThroughContainersMakesACycleDue) {
  std::size_t most_alive = 0;
  for (int frame = 0; frame < 100; ++frame) {
    MakePtr<std::vector<char>>()->reserve(kMegabyte);
    most_alive = std::max(most_alive, LiveObjects());
    Step();
  }
  EXPECT_LE(most_alive, 8);
}

TEST_F(PacerTest, ReportedMemoryMakesACycleDue) {
  (void)MakePtr<Leaf>();
  GetCollector().ReportExternalBytes(64 * kMegabyte);
  EXPECT_EQ(GetStats().external_bytes, 64 * kMegabyte);
  Step();
  EXPECT_EQ(LiveObjects(), 0);
  GetCollector().ReportExternalBytes(PTRDIFF_MIN);
  EXPECT_EQ(GetStats().external_bytes, 0);
}

TEST_F(PacerTest, ABusyProgramRefillsSparsePoolsInsteadOfEmptyingThem) {
  constexpr std::size_t kLive = 8000;
  const RootPtr table = MakeArray<ObjectPtr<Parcel>>(kLive);
  for (std::size_t made = 0; made < 10 * kLive; ++made) {
    table[made * 7919 % kLive] = MakeChain(1, 2);
    if (made % 100 == 0) Step();
  }
  const Stats stats = GetStats();
  EXPECT_GT(stats.collections - stats.young_collections, 5);
  EXPECT_LT(stats.moved_objects, kLive);
  EXPECT_LT(stats.committed_bytes, 3 * kLive * sizeof(Parcel));
}

// A step of one unit is the smallest budget there is, and does not depend on the clock.
TEST_F(PacerTest, StepsLengthenUntilMemoryIsBounded) {
  GetCollector().Configure({.stress = {.smallest_steps = true}});
  const RootPtr live = MakeChain(4000);
  std::size_t peak = 0;
  for (int frame = 0; frame < 1600; ++frame) {
    MakeChain(250);
    Step(kNoTime);
    peak = std::max(peak, GetStats().committed_bytes);
  }
  EXPECT_LT(peak, 128 * kMegabyte) << "of the 400 MB allocated";
  EXPECT_GT(GetStats().lengthened_steps, 0);
  EXPECT_LT(GetStats().lengthened_steps, GetStats().steps);
}

TEST_F(PacerTest, SteppingKeepsAProgramUnderItsLimit) {
  GetCollector().Configure({.heap_limit = 4 * kMegabyte, .stress = {.smallest_steps = true}});
  const RootPtr live = MakeChain(500);
  for (int frame = 0; frame < 4000; ++frame) {
    ASSERT_NO_THROW(MakeChain(10)) << "in frame " << frame;
    Step(kNoTime);
  }
}

// Leaves 8 MB of pools, a quarter full, with gaps of three parcels.
RootPtr<Parcel> MakeSparseChain() {
  const RootPtr chain = MakeChain(8000);
  Collect();
  for (ObjectPtr<Parcel> parcel = chain; parcel; parcel = parcel->next) {
    parcel->next = parcel->next->next->next->next;
  }
  return chain;
}

// Frames of 40 KB, each of which lives for 25 frames.
void PlayFrames(std::size_t block_bytes, int frames) {
  const std::size_t blocks = 40'000 / block_bytes;
  const RootPtr ring = MakeArray<ObjectPtr<char[]>>(25 * blocks);
  for (std::size_t made = 0; made < frames * blocks; ++made) {
    ring[made % ring.size()] = MakeArray<char>(block_bytes);
    if (made % blocks != 0) continue;
    GetCollector().GetOptions().stress.smallest_steps ? Step(kNoTime) : Step();
  }
}

TEST_F(PacerTest, GapsThatNothingFitsAreCompactedInABusyProgram) {
  const RootPtr sparse = MakeSparseChain();
  PlayFrames(8000, 2000);
  EXPECT_GT(GetStats().moved_objects, 1800) << "of the 2000 that are left";
}

TEST(LimitTest, SteppingKeepsAFragmentedProgramUnderItsLimit) {
  for (const std::size_t block_bytes : {1000, 8000, 40'000}) {
    for (const bool smallest_steps : {false, true}) {
      ScopedHeap heap({.heap_limit = 10 * kMegabyte, .stress = {.smallest_steps = smallest_steps}});
      Inspector(heap).SetStack({});
      const RootPtr sparse = MakeSparseChain();
      EXPECT_NO_THROW(PlayFrames(block_bytes, 600)) << block_bytes << " " << smallest_steps;
    }
  }
}

TEST_F(PacerTest, AQuietProgramNearItsLimitGetsNoLongerSteps) {
  const RootPtr sparse = MakeSparseChain();
  GetCollector().Configure({.heap_limit = GetStats().committed_bytes + kMegabyte / 8});
  for (int frame = 0; frame < 2000; ++frame) Step(kNoTime);
  EXPECT_EQ(LiveObjects(), 2000);
  EXPECT_EQ(GetStats().lengthened_steps, 0);
}

TEST_F(PacerTest, AShortageOfPoolsThatYoungCyclesCureStartsNoFullOne) {
  const RootPtr sparse = MakeSparseChain();
  inspector.StartCycle(MovePolicy::kNone);
  Step();
  GetCollector().Configure({.heap_limit = GetStats().committed_bytes + 4 * kMegabyte});
  const Stats before = GetStats();
  for (int frame = 0; frame < 500; ++frame) {
    (void)MakeArray<char>(40'000);
    Step();
  }
  const std::uint64_t young = GetStats().young_collections - before.young_collections;
  EXPECT_GT(young, 10);
  EXPECT_EQ(GetStats().collections - before.collections, young);
}

TEST_F(PacerTest, AProgramThatStopsAllocatingGetsItsMemoryBack) {
  RootPtr sparse = MakeChain(1000, 9);
  for (int frame = 0; frame < 2000; ++frame) Step(kNoTime);
  EXPECT_EQ(LiveObjects(), 1000);
  EXPECT_LT(GetStats().committed_bytes, GetStats().live_bytes * 5 / 4);
  sparse.Reset();
  for (int frame = 0; frame < 20'000 && GetStats().committed_bytes != 0; ++frame) Step(kNoTime);
  EXPECT_EQ(GetStats().committed_bytes, 0);
}

// The modes that a heap shows by what it does.
Stress ObserveStress(const Options& options) {
  ScopedHeap heap(options);
  Inspector inspector(heap);
  inspector.SetStack({});
  const RootPtr leaf = MakePtr<Leaf>();
  Stress seen;
  Collect();
  seen.move_all = GetStats().moved_objects != 0;
  Step();
  seen.always_collect = GetStats().collections == 2;
  inspector.StartCycle(MovePolicy::kNone);
  const std::uint64_t work = inspector.WorkDone();
  Step(std::chrono::hours(2));
  seen.smallest_steps = inspector.WorkDone() == work + 1;
  return seen;
}

std::vector<bool> Modes(const Stress& stress) {
  return {stress.move_all, stress.always_collect, stress.smallest_steps};
}

TEST(StressTest, EachModeIsSetByOptionOrByTheEnvironment) {
  const std::pair<const char*, Stress> cases[] = {
      {"", {}},
      {"move", {.move_all = true}},
      {"collect", {.always_collect = true}},
      {"step", {.smallest_steps = true}},
      {" Move,\tSTEP,\r\n", {.move_all = true, .smallest_steps = true}},
      {"all", {true, true, true, true}},
  };
  for (const auto& [text, stress] : cases) {
    setenv("MEMORY_STRESS", text, 1);
    EXPECT_EQ(Modes(ObserveStress({})), Modes(stress)) << text;
    unsetenv("MEMORY_STRESS");
    EXPECT_EQ(Modes(ObserveStress({.stress = stress})), Modes(stress)) << text;
  }
}

struct Level {
  std::vector<char> tiles;
  MEMORY_REFLECT(Level, tiles);
};

TEST_F(PacerTest, OneHugeDeadOwnerIsNotTakenAsTypical) {
  MakePtr<Level>()->tiles.reserve(64 * kMegabyte);
  CollectExactly();
  for (int frame = 0; frame < 100; ++frame) {
    for (int count = 0; count < 20; ++count) (void)MakePtr<Level>();
    Step();
  }
  EXPECT_LE(GetStats().collections, 2);
}

struct Counted {
  ObjectPtr<Parcel> target;
  static inline int traced = 0;
};

}  // namespace
}  // namespace Memory::Testing

template <>
struct Memory::Reflection::Tracing<Memory::Testing::Counted> {
  static void Trace(Testing::Counted& holder, Tracer& trace) {
    ++Testing::Counted::traced;
    for (int count = 0; count < 2000; ++count) trace(holder.target);
  }
};

namespace Memory::Testing {
namespace {

TEST_F(PacerTest, AStepWithNoTimeTracesOneLargeContainerAtMostAndRescansUpToTheLimit) {
  constexpr int kMostRescanned = Tuning().rescan_limit / 2000 + 1;
  const RootPtr holders = MakeArray<ObjectPtr<Counted>>(100);
  for (ObjectPtr<Counted>& holder : holders) holder = MakePtr<Counted>();
  inspector.StartCycle(MovePolicy::kNone);
  Counted::traced = 0;
  while (inspector.GetPhase() != Phase::kIdle) {
    const int before = Counted::traced;
    Step(kNoTime);
    ASSERT_LE(Counted::traced - before, Counted::traced <= 100 ? 1 : 1 + kMostRescanned);
  }
  EXPECT_EQ(Counted::traced, 200);
}

TEST_F(PacerTest, ARootInsideTheHeapLeavesTheRootSetInPieces) {
  const std::vector<RootPtr<Parcel>> roots(10000, MakePtr<Parcel>());
  const RootPtr holder = MakePtr<RootPtr<Parcel>>(MakePtr<Parcel>());
  inspector.StartCycle(MovePolicy::kNone);
  std::size_t steps = 0;
  for (; inspector.GetPhase() != Phase::kIdle; ++steps) inspector.StepWork(100);
  EXPECT_GE(steps, kChecked ? 200 : 100);  // The checked build walks the roots twice.
  EXPECT_EQ(GetStats().live_objects, 3);
}

}  // namespace
}  // namespace Memory::Testing
