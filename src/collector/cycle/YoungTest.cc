#include <gmock/gmock.h>

#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using YoungTest = HeapTest;

struct Bag {
  std::vector<ObjectPtr<Leaf>> leaves;
  MEMORY_REFLECT(Bag, leaves);
};

TEST_F(YoungTest, FreesNewGarbageAndLeavesOldGarbage) {
  int old_deaths = 0;
  int new_deaths = 0;
  RootPtr old = MakeCounted(old_deaths);
  YoungCycle();
  old.Reset();
  (void)MakeCounted(new_deaths);
  YoungCycle();
  EXPECT_EQ(new_deaths, 1);
  EXPECT_EQ(old_deaths, 0);
  EXPECT_EQ(GetStats().young_collections, 2);
  StepWholeCycle();
  EXPECT_EQ(old_deaths, 1);
  EXPECT_EQ(GetStats().young_collections, 2);
}

TEST_F(YoungTest, WhatIsMadeInMidCycleIsYoungForTheNext) {
  int deaths = 0;
  inspector.StartYoungCycle();
  (void)MakeCounted(deaths);
  StepWholeCycle();
  EXPECT_EQ(deaths, 0);
  YoungCycle();
  EXPECT_EQ(deaths, 1);
}

TEST_F(YoungTest, AVectorSwappedIntoAnOldObjectKeepsItsTargets) {
  const RootPtr bag = MakePtr<Bag>();
  CollectExactly();
  std::vector<ObjectPtr<Leaf>> leaves = {MakePtr<Leaf>(7)};
  bag->leaves.swap(leaves);
  YoungCycle();
  YoungCycle();
  EXPECT_EQ(bag->leaves.at(0)->value, 7);
}

TEST_F(YoungTest, WorkDoesNotGrowWithWhatIsOld) {
  constexpr std::size_t kOld = 50'000;
  const RootPtr table = MakeArray<ObjectPtr<Link>>(kOld);
  std::vector<RootPtr<Link>> roots;
  for (ObjectPtr<Link>& link : table) roots.emplace_back(link = MakePtr<Link>());
  CollectExactly();
  YoungCycle();
  const std::uint64_t before = inspector.WorkDone();
  table[kOld / 2] = MakePtr<Link>(1);
  table[kOld / 3]->next = MakePtr<Link>(2);
  YoungCycle();
  EXPECT_LT(inspector.WorkDone() - before, 20);
  EXPECT_EQ(table[kOld / 2]->value + table[kOld / 3]->next->value, 3);
}

TEST_F(YoungTest, VectorsBulkOperationsRecordWhatTheyShift) {
  struct Holder {
    Vector<ObjectPtr<Leaf>> leaves;
    MEMORY_REFLECT(Holder, leaves);
  };
  const RootPtr holder = MakePtr<Holder>();
  holder->leaves.reserve(9000);
  holder->leaves.resize(5000);
  CollectExactly();
  holder->leaves[4000] = MakePtr<Leaf>(1);
  holder->leaves.erase(holder->leaves.begin() + 3000, holder->leaves.begin() + 3500);
  YoungCycle();
  holder->leaves.resize(4700, MakePtr<Leaf>(2));
  YoungCycle();
  holder->leaves[4095] = MakePtr<Leaf>(4);
  holder->leaves.insert(holder->leaves.begin() + 4090, nullptr);
  YoungCycle();
  EXPECT_EQ(holder->leaves[3500]->value + holder->leaves[4700]->value + holder->leaves[4096]->value,
            7);
}

TEST_F(YoungTest, TheWriteBarrierNeedsNoMemory) {
  const RootPtr old = MakePtr<Link>();
  const RootPtr bag = MakePtr<Bag>();
  CollectExactly();
  const ObjectPtr link = MakePtr<Link>(9);
  const ObjectPtr leaf = MakePtr<Leaf>(4);
  inspector.FailAllocation(1, true);
  old->next = link;
  bag->leaves.push_back(leaf);
  EXPECT_EQ(inspector.FailedAllocations(), 0);
  YoungCycle();
  EXPECT_EQ(LiveObjects(), 4);
  EXPECT_EQ(old->next->value + bag->leaves[0]->value, 13);
}

TEST(YoungPacingTest, ChurnBesideMuchOldDataRunsOnlyYoungCycles) {
  const ScopedHeap heap({}, Tuning{});
  const RootPtr old = MakeArray<char>(64 << 20);
  Collect();
  for (int round = 0; round < 256; ++round) {
    for (int count = 0; count < 64; ++count) (void)MakeArray<char>(4000);
    Step();
  }
  EXPECT_GE(GetStats().young_collections, 10);
  EXPECT_LT(GetStats().committed_bytes, 80 << 20);
}

TEST(YoungPacingTest, ABusyProgramsLargeArraysReuseThePagesOfTheDead) {
  TestHeap test;
  for (std::size_t round = 0; round < 100; ++round) {
    const std::size_t size = 600'000 + round % 7 * 5000;
    const ObjectPtr bytes = MakeArray<char>(size);
    EXPECT_EQ(bytes[size - 1] + bytes[0], 0);
    bytes[size - 1] = bytes[0] = 1;
    Step();
    ExpectSoundHeap();
  }
  EXPECT_GT(GetStats().committed_bytes, 4 << 20);
  EXPECT_LT(GetStats().committed_bytes, 6 << 20);
  CollectExactly();
  EXPECT_EQ(GetStats().committed_bytes, 0);
}

TEST(YoungPacingTest, MemoryThatIsGainedAndLostInOldAgeMakesFullCyclesDue) {
  struct Cache {
    std::vector<char> bytes;
    MEMORY_REFLECT(Cache, bytes);
  };
  const ScopedHeap heap({}, Tuning{});
  std::vector<RootPtr<Cache>> recent(32);
  const auto play = [&](std::size_t frame) {
    if (RootPtr<Cache>& oldest = recent[frame % recent.size()]) oldest->bytes.reserve(1 << 20);
    recent[frame % recent.size()] = MakePtr<Cache>();
    Step();
  };
  for (std::size_t frame = 0; frame < 64; ++frame) play(frame);
  Collect();
  for (std::size_t frame = 64; frame < 600; ++frame) play(frame);
  EXPECT_LT(LiveObjects(), 100);
}

}  // namespace
}  // namespace Memory::Testing
