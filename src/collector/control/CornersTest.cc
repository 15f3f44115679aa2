// Public operations on objects in rare states: failed, dying, moving, or in an outer heap.

#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <new>
#include <set>
#include <stdexcept>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using CornersTest = HeapTest;

TEST(IdentityTest, ObjectsOfDifferentHeapsNeverShareOne) {
  std::set<WeakPtr<Leaf>> all;
  for (int round = 0; round < 2; ++round) {
    const ScopedHeap heap;
    for (int count = 0; count < 1500; ++count) all.insert(MakePtr<Leaf>());
  }
  EXPECT_EQ(all.size(), 3000);
}

struct Base {
  int value = 0;
  MEMORY_REFLECT(Base, value);
};
struct Failing : Leaf, Base {
  Failing(ObjectPtr<Base>& published, Failing*& address) {
    published = PtrFromThis(address = this);
    throw std::runtime_error("failed");
  }
  MEMORY_REFLECT_DERIVED(Failing, (Leaf, Base));
};

TEST_F(CornersTest, AnObjectWhoseConstructorThrewCannotBeReached) {
  ObjectPtr<Base> published;
  Failing* address = nullptr;
  EXPECT_THROW((void)MakePtr<Failing>(published, address), std::runtime_error);
  EXPECT_EQ(published.Get(), nullptr);
  EXPECT_EQ(Cast<Leaf>(published), nullptr);
  EXPECT_EQ(PtrFromThis(address), nullptr);
  EXPECT_TRUE(GetCollector().GetTypeStats().empty());
  EXPECT_FALSE(published == ObjectPtr<Base>());
  EXPECT_FALSE(ObjectPtr<Base>() == published);
}

TEST_F(CornersTest, AnArrayOfPlainElementsIsGivenBackWhenOneThrows) {
  struct Third {
    Third() {
      static int made = 0;
      if (++made == 3) throw std::runtime_error("failed");
    }
  };
  EXPECT_THROW((void)MakeArray<Third>(5), std::runtime_error);
  EXPECT_EQ(LiveObjects(), 0);
}

TEST_F(CornersTest, AnElementHoldsItsArrayButCastsToNothingElse) {
  const ObjectPtr array = MakeArray<Leaf>(3);
  const RootPtr element = PtrFromThis(&array[2]);
  element->value = 5;
  Churn([&] {
    EXPECT_EQ(element->value, 5);
    EXPECT_EQ(Cast<Base>(element), nullptr);
  });
  EXPECT_EQ(PtrFromThis(element.Get() + 1000), nullptr);
}

TEST_F(CornersTest, StatisticsLeaveOutTheDeadAndListEmptyArrays) {
  const RootPtr empty = MakeArray<Leaf>(0);
  const RootPtr leaf = MakePtr<Leaf>();
  const RootPtr base = MakePtr<Base>();
  (void)MakePtr<Link>();
  StepUntil(Phase::kDestroy);
  const std::vector<TypeStats> types = GetCollector().GetTypeStats();
  ASSERT_EQ(types.size(), 3);
  EXPECT_TRUE(types[0].is_array);
  EXPECT_LT(types[1].type->name, types[2].type->name);
}

TEST_F(CornersTest, ADestructorMayAskAboutTheHeapButNotAdvanceIt) {
  const RootPtr leaf = MakePtr<Leaf>();
  bool ran = false;
  (void)MakePtr<Mortal>([&](Mortal& /*self*/) {
    const std::uint64_t work = inspector.WorkDone();
    inspector.StartCycle(MovePolicy::kAll);
    inspector.StepWork(100);
    EXPECT_EQ(inspector.WorkDone(), work);
    EXPECT_TRUE(GetCollector().Verify());
    EXPECT_EQ(GetCollector().GetTypeStats().size(), 1);
    ran = true;
  });
  CollectExactly();
  EXPECT_TRUE(ran);
  inspector.StepWork(100);
  EXPECT_EQ(inspector.GetPhase(), Phase::kIdle);
}

TEST_F(CornersTest, AnOuterHeapInMidCycleIsReadAndVerifiedFromAnInnerOne) {
  const RootPtr links = MakeArray<ObjectPtr<Link>>(5000);
  links[7] = MakePtr<Link>(7);
  ICollector& outer = GetCollector();
  for (const Phase phase : {Phase::kRoots, Phase::kWeak}) {
    StepUntil(phase);
    ASSERT_NE(links.Get(), nullptr);
    const ScopedHeap inner;
    EXPECT_EQ(links[7]->value, 7);
    EXPECT_TRUE(outer.Verify());
  }
}

TEST_F(CornersTest, APinOfADeadPointerPinsNothing) {
  PinnedPtr<Mortal> pin;
  const ObjectPtr first = MakePtr<Mortal>([&](Mortal& self) { pin = self.other; });
  first->other = MakePtr<Mortal>([](Mortal& /*self*/) {});
  Churn([&] { EXPECT_EQ(pin, nullptr); });
}

TEST_F(CornersTest, VectorsCompareByTheirElementsAndIgnoreEmptyRequests) {
  Vector<int> numbers = {1, 2};
  EXPECT_NE(numbers, Vector<int>({1}));
  EXPECT_NE(numbers, Vector<int>({1, 3}));
  numbers.erase(numbers.begin(), numbers.begin());
  numbers.reserve(1);
  EXPECT_EQ(numbers, Vector<int>({1, 2}));
}

TEST_F(CornersTest, TheOutOfMemoryHandlerMustNotReturn) {
  EXPECT_DEATH(Detail::CallOutOfMemoryHandler(), "out of memory, with exceptions off");
  Options options = GetCollector().GetOptions();
  options.out_of_memory = [] { std::_Exit(7); };
  GetCollector().Configure(options);
  EXPECT_EXIT(Detail::CallOutOfMemoryHandler(), testing::ExitedWithCode(7), "");
}

struct Rooting {
  RootPtr<Rooting> root;
  ObjectPtr<Rooting> next;
  MEMORY_REFLECT(Rooting, root, next);
};

TEST_F(CornersTest, ALongChainOfRootsInsideDeadObjectsIsNoLeak) {
  ObjectPtr<Rooting> chain;
  for (int link = 0; link < 40; ++link) chain = MakePtr<Rooting>(chain, chain);
  inspector.FailAllocation(2, false);
  for (int cycle = 0; cycle < 40; ++cycle) CollectExactly();
  EXPECT_EQ(LiveObjects(), 0);
}

struct Crossing {
  std::array<ObjectPtr<Crossing>, 4> ways;
  MEMORY_REFLECT(Crossing, ways);
  MEMORY_MOVABLE(Crossing);
};

// So many objects wait at once that they are scanned a pool at a time.
TEST_F(CornersTest, AWideGraphIsMarkedWholeByEachKindOfCycle) {
  constexpr std::size_t kCount = 40'000;
  std::vector<ObjectPtr<Crossing>> all(kCount);
  for (ObjectPtr<Crossing>& crossing : all) {
    crossing = MakePtr<Crossing>();
    (void)MakePtr<Crossing>();
  }
  for (std::size_t index = 0; index < kCount; ++index) {
    all[index]->ways = {all[(index + 1) % kCount], all[index * 7919 % kCount],
                        all[index * index % kCount], all[index / 3]};
  }
  const RootPtr root = all[0];
  all.clear();
  inspector.StartYoungCycle();
  StepWholeCycle();
  EXPECT_EQ(LiveObjects(), kCount);
  Churn([&] { EXPECT_EQ(LiveObjects(), kCount); });
}

#if MEMORY_CHECKED
TEST_F(CornersTest, ARootLeakIsFoundThroughMembers) {
  const ObjectPtr holder = MakePtr<Rooting>();
  holder->root = MakePtr<Rooting>(nullptr, holder);
  testing::internal::CaptureStderr();
  CollectExactly();
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::HasSubstr("Rooting> that keeps it alive"));
}

TEST_F(CornersTest, AStrayStoredInAMemberIsNamedWhenItIsUsed) {
  const RootPtr link = MakePtr<Link>();
  const std::vector<ObjectPtr<Link>> strays = {link};
  Collect({.scan_stack = false});
  link->next = strays[0];
  EXPECT_DEATH(++link->next->value, "Link holds a copy of an ObjectPtr that the collector could");
}
#endif

}  // namespace
}  // namespace Memory::Testing
