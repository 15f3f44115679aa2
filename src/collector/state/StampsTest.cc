// The checked build's search for strays, on the real stack. Compiled at -O0 and at -O2.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "memory/testing/HeapTest.h"
#include "memory/testing/Worker.h"

namespace Memory::Testing {
namespace {

// It stays put, and a root holds it, so only the stamp can show a stray.
struct Gem {
  int value = 1;
  ObjectPtr<Gem> twin;
  MEMORY_REFLECT(Gem, value, twin);
};

class StampsTest : public testing::Test {
 protected:
  void TearDown() override { ExpectSoundHeap(); }

  void Finish() {
    while (inspector_.GetPhase() != Phase::kIdle) inspector_.StepWork(1);
  }
  void YoungCycle() {
    inspector_.StartYoungCycle();
    Finish();
  }
  void EveryKindOfCycle() {
    YoungCycle();
    inspector_.StartCycle(MovePolicy::kAll);
    Finish();
    YoungCycle();
    Collect({.move_all = true});
  }

  ScopedHeap heap_;
  Inspector inspector_{heap_};
  const RootPtr<Gem> gem_ = MakePtr<Gem>();
};

#if MEMORY_CHECKED

constexpr const char* kStray = "an ObjectPtr<.*Gem> was kept where the collector could not see it";

ObjectPtr<Gem> global;

TEST_F(StampsTest, AStrayIsNamedWhereverItIsThoughALocalAndARootHoldItsTarget) {
  const ObjectPtr<Gem> local = gem_;
  global = local;
  const std::vector in_vector = {local};
  const auto owned = std::make_unique<ObjectPtr<Gem>>(local);
  const std::function<int()> captured = [local] { return local->value; };
  Collect();
  EXPECT_DEATH(++global->value, kStray);
  EXPECT_DEATH(++in_vector[0]->value, kStray);
  EXPECT_DEATH(++(*owned)->value, kStray);
  EXPECT_DEATH(captured(), kStray);
  EXPECT_EQ(local->value, 1);
}

TEST_F(StampsTest, ACopyOfAStrayIsAStrayEvenInALocal) {
  global = gem_;
  Collect();
  const ObjectPtr<Gem> copy = global;
  EXPECT_DEATH(++copy->value, kStray);
  Collect();
  EXPECT_DEATH(++copy->value, kStray);
}

TEST_F(StampsTest, AStrayToANewObjectIsNamedAfterAnyCycleAndOneToAnOldAfterAFullOne) {
  YoungCycle();
  const std::vector<ObjectPtr<Gem>> strays = {gem_, gem_->twin = MakePtr<Gem>()};
  YoungCycle();
  EXPECT_EQ(strays[0]->value, 1);
  EXPECT_DEATH(++strays[1]->value, kStray);
  Collect();
  EXPECT_DEATH(++strays[0]->value, kStray);
}

#endif

[[gnu::noinline]] int ReadAfter(ObjectPtr<Gem> argument, const std::function<void()>& cycles) {
  cycles();
  return argument->value;
}

TEST_F(StampsTest, LocalsOfEveryShapeAreNeverNamed) {
  const ObjectPtr plain = MakePtr<Gem>();
  const ObjectPtr<Gem> array[] = {gem_, MakePtr<Gem>()};
  const std::optional optional = MakePtr<Gem>();
  const Gem whole{1, MakePtr<Gem>()};
  const Vector<ObjectPtr<Gem>> vector = {MakePtr<Gem>()};
  const Function<int()> function = Bind([](const auto& gem) { return gem->value; }, MakePtr<Gem>());
  const auto lambda = [gem = MakePtr<Gem>()] { return gem->value; };
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(ReadAfter(MakePtr<Gem>(), [&] { EveryKindOfCycle(); }), 1);
    EXPECT_EQ(plain->value + array[0]->value + array[1]->value + (*optional)->value +
                  whole.twin->value + vector[0]->value + function() + lambda(),
              8);
    gem_->twin = array[1];
  }
}

TEST_F(StampsTest, LocalsMayBeCopiedAndSwappedBetweenAnyTwoSteps) {
  ObjectPtr first = MakePtr<Gem>();
  ObjectPtr second = MakePtr<Gem>();
  for (int step = 0; step < 300; ++step) {
    step % 3 == 0 ? inspector_.StartCycle(MovePolicy::kAll) : inspector_.StartYoungCycle();
    inspector_.StepWork(1);
    if (step % 5 == 0) std::swap(first, second);
    if (step % 7 == 0) first->twin = std::exchange(second, MakePtr<Gem>());
    // Between safe points a pointer may be anywhere.
    const std::vector scratch = {first, second, first->twin};
    for (const ObjectPtr<Gem>& gem : scratch) ASSERT_TRUE(!gem || gem->value == 1);
  }
  EXPECT_GT(GetStats().collections, 5);
}

TEST_F(StampsTest, MembersThatYoungCyclesPassOverAreNeverNamed) {
  const RootPtr old = MakePtr<std::vector<ObjectPtr<Gem>>>();
  for (int round = 0; round < 12; ++round) {
    old->push_back(MakePtr<Gem>(1, gem_));
    round % 5 == 4 ? Collect() : YoungCycle();
    for (const ObjectPtr<Gem>& gem : *old) ASSERT_EQ(gem->twin->value, 1);
  }
}

TEST_F(StampsTest, TheLocalsOfABlockedThreadAreNeverNamed) {
  const ObjectPtr local = MakePtr<Gem>();
  {
    const Worker collector([&] {
      EveryKindOfCycle();
      ++local->value;
      EveryKindOfCycle();
    });
  }
  EXPECT_EQ(local->value, 2);
}

}  // namespace
}  // namespace Memory::Testing
