#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "memory/testing/HeapTest.h"
#include "memory/testing/Worker.h"

namespace Memory::Testing {
namespace {

using namespace std::chrono_literals;

class ThreadsTest : public testing::Test {
 protected:
  void TearDown() override { ExpectSoundHeap(); }

  void CollectAtEveryStep() { GetCollector().Configure({.stress = {.always_collect = true}}); }

  ScopedHeap heap_;
};

TEST_F(ThreadsTest, ABlockedThreadHoldsNobodyUpAndKeepsItsLocals) {
  std::latch asleep(1);
  std::latch collected(1);
  const Worker sleeper([&] {
    Link* raw = MakePtr<Link>(1, MakePtr<Link>(2)).Get();
    {
      const BlockingScope blocking;
      asleep.count_down();
      collected.wait();
    }
    EXPECT_EQ(raw->value + raw->next->value, 3);
  });
  asleep.wait();
  CollectExactly();
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 2);
  EXPECT_EQ(GetStats().threads, 2);
  collected.count_down();
}

TEST_F(ThreadsTest, AJobMayStoreItsResultInABlockedThreadsLocal) {
  ObjectPtr<Link> result;
  std::latch go(1);
  {
    const Worker job([&] {
      {
        const BlockingScope blocking;
        go.wait();
      }
      Collect();  // So the other thread has blocked by now.
      result = MakePtr<Link>(1, MakePtr<Link>(2));
      CollectExactly();
      CollectExactly();
    });
    go.count_down();
  }
  EXPECT_EQ(result->value + result->next->value, 3);
}

TEST(ThreadsAndHeapsTest, RootsMayBeDroppedElsewhereWhileTheirHeapEnds) {
  const std::size_t chunks = Inspector::ChunksInUse();
  for (int round = 0; round < 50; ++round) {
    std::optional<ScopedHeap> heap(std::in_place);
    std::vector<RootPtr<Leaf>> roots(100, MakePtr<Leaf>());
    const std::jthread stranger([&] { roots.clear(); });
    heap.reset();
  }
  EXPECT_EQ(Inspector::ChunksInUse(), chunks);
}

TEST_F(ThreadsTest, ACallbackInsideABlockingScopeMayUseTheHeap) {
  RootPtr<Leaf> made;
  {
    const BlockingScope blocking;
    const ThreadScope callback;
    const ThreadScope nested;
    made = MakePtr<Leaf>(5);
    Collect();
  }
  EXPECT_EQ(made->value, 5);
  EXPECT_EQ(GetStats().threads, 1);
}

TEST_F(ThreadsTest, JoiningForOneObjectDoesNotCostAPool) {
  for (int visit = 0; visit < 200; ++visit) Worker([] { (void)MakePtr<Leaf>(); });
  EXPECT_EQ(LiveObjects(), 200);
  EXPECT_EQ(GetStats().committed_bytes, 65536);
}

TEST(ThreadsInMidCycleTest, AThreadMayComeAndGoInAnyPhase) {
  for (const Phase phase : {Phase::kRoots, Phase::kMark, Phase::kWeak, Phase::kDestroy,
                            Phase::kSweep, Phase::kMove, Phase::kRelease}) {
    TestHeap test;
    const RootPtr old = MakePtr<Link>(1, MakePtr<Link>(2));
    test.StepUntil(phase);
    {
      const Worker worker([&] { old->next = MakePtr<Link>(4, old->next); });
    }
    test.StepWholeCycle();
    test.inspector.StartYoungCycle();
    test.StepWholeCycle();
    EXPECT_EQ(old->next->value + old->next->next->value, 6);
  }
}

TEST_F(ThreadsTest, AThreadThatNeverJoinedCopiesTestsAndDropsPointers) {
  RootPtr root = MakePtr<Leaf>(3);
  const WeakPtr weak = root;
  RootPtr<Leaf> handed_back;
  std::atomic<bool> done = false;
  std::thread stranger([&, held = std::move(root)] {
    for (int round = 0; round < 500; ++round) {
      handed_back = held;
      WeakPtr<Leaf> copy = weak;
      EXPECT_TRUE(copy);
      copy.Reset();
    }
    done = true;
  });
  while (!done) CollectExactly();
  stranger.join();
  EXPECT_EQ(handed_back->value, 3);
  handed_back.Reset();
  CollectExactly();
  EXPECT_FALSE(weak);
}

TEST_F(ThreadsTest, AThreadThatNeverArrivesIsNamedAndStepReturns) {
  CollectAtEveryStep();
  std::latch joined(1);
  std::atomic<bool> may_go = false;
  const Worker stuck(
      [&] {
        joined.count_down();
        while (!may_go) std::this_thread::sleep_for(1ms);
      },
      "pathfinder");
  joined.wait();
  testing::internal::CaptureStderr();
  for (int frame = 0; frame < 30; ++frame) {
    Step(1ms);
    std::this_thread::sleep_for(20ms);
  }
  Step();
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("Memory: collection is waiting for thread [0-9]+ "
                                    "\\(pathfinder\\), which has not reached[^\n]*\n"));
  EXPECT_EQ(GetStats().missed_steps, 31);
  EXPECT_EQ(GetStats().collections, 0);
  may_go = true;
}

// Its destructor takes a lock.
struct Locker {
  explicit Locker(std::mutex& mutex) : mutex(&mutex) {}
  ~Locker() { const std::lock_guard lock(*mutex); }

  std::mutex* mutex;
  MEMORY_REFLECT(Locker, mutex);
  MEMORY_MOVABLE(Locker);
};

TEST_F(ThreadsTest, ADestructorMayTakeALockThatAThreadHoldsAtItsSafePoints) {
  std::mutex mutex;
  std::atomic<bool> done = false;
  const Worker holder([&] {
    while (!done) {
      {
        const std::lock_guard lock(mutex);
        Safepoint();
      }
      std::this_thread::yield();
    }
  });
  {
    const RootPtr moving = MakePtr<Locker>(mutex);
    for (int round = 0; round < 20; ++round) {
      (void)MakePtr<Locker>(mutex);
      CollectExactly();
    }
  }
  EXPECT_GE(GetStats().moved_objects, 1);
  done = true;
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 0);
}

TEST_F(ThreadsTest, CollectEndsThoughAThreadWaitsForALockThatAStoppedOneHolds) {
  std::mutex mutex;
  std::latch held(1);
  std::latch contending(1);
  const Worker holder([&] {
    const std::lock_guard lock(mutex);
    held.count_down();
    while (!Detail::ThisThread().stop_requested) std::this_thread::yield();
    Safepoint();
  });
  held.wait();
  const Worker waiter([&] {
    contending.count_down();
    const std::lock_guard lock(mutex);
  });
  contending.wait();
  Collect();
  EXPECT_EQ(GetStats().collections, 1);
}

TEST_F(ThreadsTest, AnotherHeapIsNotStoppedByThisOne) {
  std::latch joined(1);
  std::latch finished(1);
  const std::jthread other([&] {
    const ScopedHeap own;
    joined.count_down();
    finished.wait();  // With no safe point.
    EXPECT_EQ(GetStats().collections, 0);
  });
  joined.wait();
  Collect();
  EXPECT_EQ(GetStats().missed_steps, 0);
  finished.count_down();
}

TEST_F(ThreadsTest, MemoryThatAWorkersObjectsOwnMakesCyclesDue) {
  struct Buffer {
    std::vector<char> bytes = std::vector<char>(1 << 20);
    MEMORY_REFLECT(Buffer, bytes);
  };
  Worker([] {
    for (int round = 0; round < 100; ++round) {
      (void)MakePtr<Buffer>();
      Step();
      EXPECT_LT(LiveObjects(), 40);
    }
  });
}

TEST_F(ThreadsTest, MisuseIsNamed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const RootPtr leaf = MakePtr<Leaf>();
  const auto blocked = [](const auto& use) {
    const BlockingScope blocking;
    use();
  };
  EXPECT_DEATH(blocked([&] { ++leaf->value; }), "used inside a BlockingScope");
  EXPECT_DEATH(blocked([] { (void)MakePtr<Leaf>(); }), "used inside a BlockingScope");
  const auto end_early = [] {
    std::optional<ScopedHeap> inner(std::in_place);
    std::latch joined(1);
    const Worker stays([&] {
      joined.count_down();
      std::this_thread::sleep_for(1h);
    });
    joined.wait();
    inner.reset();
  };
  EXPECT_DEATH(end_early(), "a ScopedHeap ended while another thread was joined");
}

// A worker's thread-locals are scanned with its stack, and say where the arena starts.
TEST(ThreadsAndHeapsTest, AWorkerDoesNotHoldTheArenasFirstObject) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto count_garbage = [] {
    const TestHeap heap;
    (void)MakePtr<Leaf>();
    std::atomic<bool> joined = false;
    std::atomic<bool> done = false;
    const Worker worker([&] {
      for (joined = true; !done;) Safepoint();
    });
    while (!joined) std::this_thread::yield();
    CollectExactly();
    done = true;
    return static_cast<int>(LiveObjects());
  };
  EXPECT_EXIT(std::_Exit(count_garbage()), testing::ExitedWithCode(0), "");
}

TEST(DefaultHeapTest, ItsFirstUserIsJoinedUntilItExits) {
  RootPtr<Leaf> made;
  std::thread([&] { made = MakePtr<Leaf>(8); }).join();
  EXPECT_EQ(GetStats().threads, 0);
  std::thread([&] {
    const ThreadScope scope;
    Collect();
    EXPECT_EQ(made->value, 8);
  }).join();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(std::thread([] { (void)MakePtr<Leaf>(); }).join(), "has not joined the heap");
}

}  // namespace
}  // namespace Memory::Testing
