#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using LifetimeTest = HeapTest;

// Its constructor runs the test's own code between setting two members.
struct Built {
  explicit Built(const std::function<void(Built&)>& script) : first(MakePtr<Leaf>(1)) {
    script(*this);
    second = MakePtr<Leaf>(2);
  }
  ~Built() { ++destroyed; }
  static inline int destroyed = 0;
  ObjectPtr<Leaf> first;
  ObjectPtr<Leaf> second;
  MEMORY_REFLECT(Built, first, second);
};

TEST_F(LifetimeTest, AllocationIsNeverASafePoint) {
  GetCollector().Configure({.stress = {.move_all = true, .always_collect = true}});
  std::vector<ObjectPtr<int[]>> unseen(100);
  for (ObjectPtr<int[]>& array : unseen) array = MakeArray<int>(20'000);
  EXPECT_EQ(GetStats().collections, 0);
  EXPECT_EQ(LiveObjects(), unseen.size());
}

TEST_F(LifetimeTest, ACycleDiesOnceAndItsDestructorsSeeOnlySurvivors) {
  const RootPtr survivor = MakePtr<Leaf>(7);
  int deaths = 0;
  const auto last_words = [&](Mortal& self) {
    ++deaths;
    EXPECT_FALSE(self.other || self.other.Get() != nullptr || PtrFromThis(&self));
    EXPECT_EQ(self.leaf->value, 7);
  };
  const ObjectPtr first = MakePtr<Mortal>(last_words);
  first->other = MakePtr<Mortal>(last_words);
  first->other->other = first;
  first->leaf = first->other->leaf = survivor;
  RootPtr root = first;
  StepWholeCycle();  // Leaves their pointers to the survivor stale.
  root.Reset();
  Churn([&] { EXPECT_EQ(deaths, 2); });
}

TEST_F(LifetimeTest, ADestructorCannotResurrect) {
  RootPtr<Leaf> saved;
  WeakPtr<Leaf> weak;
  const ObjectPtr mortal = MakePtr<Mortal>([&](Mortal& self) {
    EXPECT_FALSE(weak.Lock());
    saved = self.leaf;
  });
  weak = mortal->leaf = MakePtr<Leaf>();
  Churn([&] { EXPECT_TRUE(!saved && saved == weak && LiveObjects() == 0); });
}

TEST_F(LifetimeTest, DyingKeysStillWorkAndADyingVectorKeepsItsElements) {
  struct Roster {
    ~Roster() {
      EXPECT_EQ(numbers, Vector<int>{1});
      for (const ObjectPtr<Leaf>& key : std::vector(keys.rbegin(), keys.rend())) {
        *erased += keys.erase(key);
      }
    }
    std::size_t* erased = nullptr;
    std::set<ObjectPtr<Leaf>> keys;
    Vector<int> numbers{1};
    MEMORY_REFLECT(Roster, erased, keys, numbers);
  };
  std::size_t erased = 0;
  const ObjectPtr roster = MakePtr<Roster>();
  roster->erased = &erased;
  std::vector<RootPtr<Leaf>> survivors(10);
  for (RootPtr<Leaf>& survivor : survivors) {
    roster->keys.insert({survivor = MakePtr<Leaf>(), MakePtr<Leaf>()});
  }
  CollectExactly();
  EXPECT_EQ(erased, 20);
}

TEST_F(LifetimeTest, ADestructorMayAllocateAndItsSafePointsArePutOff) {
  RootPtr<Link> heir;
  (void)MakePtr<Mortal>([&](Mortal& /*self*/) {
    heir = MakePtr<Link>(1, MakePtr<Link>(2));
    Collect();
    Step();
  });
  CollectExactly();
  EXPECT_EQ(GetStats().collections, 1);
  Step();
  EXPECT_EQ(GetStats().collections, 2);
  Churn([&] { EXPECT_EQ(heir->next->value, 2); });
}

TEST_F(LifetimeTest, ACollectionInAConstructorWaitsForTheNextSafePoint) {
  const RootPtr built = MakePtr<Built>([](Built& /*self*/) { CollectExactly(); });
  EXPECT_EQ(GetStats().collections, 0);
  Step();
  EXPECT_EQ(GetStats().collections, 1);
  EXPECT_EQ(built->first->value + built->second->value, 3);
}

TEST_F(LifetimeTest, AMoveRunsNoConstructorOrDestructorOfItsClass) {
  struct Seat {
    explicit Seat(int* calls) : calls(calls) {}
    Seat(Seat&& other) noexcept : calls(other.calls) { ++*calls; }
    ~Seat() { ++*calls; }
    int* calls;
    std::string name = "short";
    MEMORY_REFLECT(Seat, calls, name);
    MEMORY_MOVABLE(Seat);
  };
  int calls = 0;
  RootPtr seat = MakePtr<Seat>(&calls);
  Churn([&] { EXPECT_EQ(seat->name, "short"); });
  EXPECT_EQ(GetStats().moved_objects, 5);
  EXPECT_EQ(calls, 0);
  seat.Reset();
  CollectExactly();
  EXPECT_EQ(calls, 1);
}

TEST_F(LifetimeTest, AThrowingConstructorLeaksNothingAndIsNeverDestroyed) {
  Built::destroyed = 0;
  RootPtr<Built> leaked;
  WeakPtr<Built> weak;
  const auto fail = [&](Built& self) {
    weak = leaked = PtrFromThis(&self);
    throw std::runtime_error("no");
  };
  EXPECT_THROW((void)MakePtr<Built>(fail), std::runtime_error);
  EXPECT_FALSE(weak.Lock());
  CollectExactly();
  EXPECT_FALSE(leaked);
  EXPECT_EQ(GetStats().committed_bytes, 0);
  EXPECT_EQ(Built::destroyed, 0);
}

struct ThirdThrows {
  ThirdThrows() {
    if (alive == 2) throw std::runtime_error("no");
    ++alive;
  }
  ~ThirdThrows() { --alive; }
  static inline int alive = 0;
};

TEST_F(LifetimeTest, AThrowingElementUnwindsThoseBeforeIt) {
  EXPECT_THROW((void)MakeArray<ThirdThrows>(5), std::runtime_error);
  EXPECT_EQ(ThirdThrows::alive, 0);
  CollectExactly();
  EXPECT_EQ(ThirdThrows::alive, 0);
  EXPECT_EQ(GetStats().live_bytes, 0);
}

TEST_F(LifetimeTest, InEveryPhaseNewObjectsLiveAndCollectIsExact) {
  for (const Phase phase : {Phase::kRoots, Phase::kMark, Phase::kWeak, Phase::kDestroy,
                            Phase::kSweep, Phase::kMove, Phase::kRelease}) {
    for (const bool finish_by_steps : {false, true}) {
      int deaths = 0;
      RootPtr dropped = MakeCounted(deaths);
      const RootPtr kept = MakePtr<Link>();
      StepUntil(phase);
      dropped.Reset();
      kept->next = MakePtr<Link>(5);
      if (finish_by_steps) StepWholeCycle();
      CollectExactly();
      EXPECT_EQ(kept->next->value, 5);
      EXPECT_EQ(deaths, 1);
      EXPECT_EQ(LiveObjects(), 2);
      EXPECT_EQ(inspector.CountStubs(), 0);
    }
  }
}

TEST(ScopedHeapTest, EndsItsObjectsAndNullsThePointersThatOutliveIt) {
  int deaths = 0;
  RootPtr<Mortal> root;
  PinnedPtr<Mortal> pin;
  WeakPtr<Mortal> weak;
  {
    TestHeap test;
    weak = pin = MakeCounted(deaths);
    root = MakePtr<Mortal>([&](Mortal& /*self*/) { root = MakeCounted(deaths); });
    test.StepUntil(Phase::kMark);
  }
  EXPECT_EQ(deaths, 2);
  EXPECT_FALSE(root || pin || weak.Lock() || RootPtr(root).Get() != nullptr);
  const TestHeap next;
  root = MakeCounted(deaths);
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 1);
}

TEST(ScopedHeapTest, AnInnerHeapLeavesABusyOuterOneUsable) {
  for (const Phase phase : {Phase::kIdle, Phase::kMark, Phase::kSweep}) {
    TestHeap outer;
    const RootPtr link = MakePtr<Link>(1, MakePtr<Link>(2, MakePtr<Link>(3)));
    outer.StepWholeCycle();
    outer.StepUntil(phase);
    {
      TestHeap inner;
      const RootPtr bridge = MakePtr<RootPtr<Link>>(link);
      inner.Churn([&] { EXPECT_EQ((*bridge)->value, 1); });
      link->next = link->next->next;
      EXPECT_EQ(LiveObjects(), 1);
    }
    outer.StepWholeCycle();
    outer.Churn([&] { EXPECT_EQ(link->next->value, 3); });
    EXPECT_EQ(LiveObjects(), 2);
  }
}

TEST(ScopedHeapTest, ThreadsWithHeapsOfTheirOwnDoNotMeet) {
  const auto work = [] {
    const ScopedHeap heap;
    RootPtr<Link> chain;
    for (int value = 1; value <= 100; ++value) {
      chain = MakePtr<Link>(value, chain);
      Collect({.move_all = true});
    }
    EXPECT_EQ(LiveObjects(), 100);
  };
  const std::jthread other(work);
  work();
}

}  // namespace
}  // namespace Memory::Testing
