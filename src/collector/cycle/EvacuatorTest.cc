// Which storage moves, and what the objects that stay put cost.

#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Reflection::StayReason;

struct Samples {
  Vector<int> values{1, 2, 3};
  Vector<Vector<int>> nested{{4}};
  MEMORY_REFLECT(Samples, values, nested);
};

class EvacuatorTest : public HeapTest {
 protected:
  // How many of its two arrays of numbers move, which must be the same in both kinds of cycle.
  template <class Find>
  int CountMoves(const Find& find) {
    const auto moves_in = [&](const auto& cycle) {
      const int* const before[] = {find().values.data(), find().nested[0].data()};
      cycle();
      EXPECT_EQ(find().values[2] + find().nested[0][0], 7);
      return (find().values.data() != before[0]) + (find().nested[0].data() != before[1]);
    };
    const int moves = moves_in([] { Collect({.move_all = true}); });
    EXPECT_EQ(moves_in([&] { StepWholeCycle(); }), moves);
    return moves;
  }

  template <class T>
  static TypeStats StatsOf() {
    for (const TypeStats& entry : GetCollector().GetTypeStats()) {
      if (entry.type == &Reflection::GetTypeInfo<T>()) return entry;
    }
    ADD_FAILURE() << "No statistics for " << Reflection::GetTypeInfo<T>().name;
    return {};
  }
};

TEST_F(EvacuatorTest, StorageMovesWithAMovableOwner) {
  const RootPtr owner = MakePtr<Movable<Samples>>();
  EXPECT_EQ(CountMoves([&]() -> Samples& { return owner->value; }), 2);
  EXPECT_TRUE(StatsOf<int>().move_rule.Moves());
}

TEST_F(EvacuatorTest, StorageStaysWithAnOwnerThatIsNotMovable) {
  const RootPtr owner = MakePtr<Samples>();
  EXPECT_EQ(CountMoves([&]() -> Samples& { return *owner; }), 0);
  EXPECT_EQ(StatsOf<int>().move_rule.reason, StayReason::kOwnerStaysPut);
}

TEST_F(EvacuatorTest, StorageStaysWhileItsOwnerIsPinnedOrOnAStack) {
  const RootPtr owner = MakePtr<Movable<Samples>>();
  const auto find = [&]() -> Samples& { return owner->value; };
  PinnedPtr pin = owner;
  EXPECT_EQ(CountMoves(find), 0);
  pin.Reset();
  const std::uintptr_t stack[] = {PlaceOf(owner)};
  inspector.SetStack(stack);
  EXPECT_EQ(CountMoves(find), 0);
  inspector.SetStack({});
  EXPECT_EQ(CountMoves(find), 2);
}

TEST_F(EvacuatorTest, StorageStaysInAStandardContainerOrALargeOwner) {
  const RootPtr holder = MakePtr<Movable<std::vector<Samples>>>(std::vector<Samples>(1));
  EXPECT_EQ(CountMoves([&]() -> Samples& { return holder->value[0]; }), 0);
  const RootPtr large = MakeArray<Movable<Samples>>(1100);
  EXPECT_EQ(CountMoves([&]() -> Samples& { return large[0].value; }), 0);
}

TEST_F(EvacuatorTest, StorageTakesTheRuleOfItsPresentOwner) {
  const RootPtr movable = MakePtr<Movable<Samples>>();
  const RootPtr fixed = MakePtr<Samples>();
  StepWholeCycle();
  std::swap(*fixed, movable->value);
  EXPECT_EQ(CountMoves([&]() -> Samples& { return *fixed; }), 0);
  EXPECT_EQ(CountMoves([&]() -> Samples& { return movable->value; }), 2);
}

TEST_F(EvacuatorTest, APinMadeAtAnyPointOfACycleHoldsTheStorage) {
  for (std::size_t units = 0, running = 1; running != 0; ++units) {
    const RootPtr owner = MakePtr<Movable<Samples>>();
    inspector.StartCycle(MovePolicy::kAll);
    for (std::size_t done = 0; done < units; ++done) inspector.StepWork(1);
    running = inspector.GetPhase() != Phase::kIdle ? 1 : 0;
    const PinnedPtr pin = owner;
    const int* const data = pin->value.nested[0].data();
    StepWholeCycle();
    ASSERT_EQ(pin->value.nested[0].data(), data) << units;
    CollectExactly();
  }
}

TEST_F(EvacuatorTest, FreeMemoryIsStrandedOnlyByWhatStaysPutInProportionToItsSize) {
  struct Small {
    char bytes[8];
  };
  struct Big {
    char bytes[40];
  };
  const RootPtr small = MakePtr<Small>();
  const RootPtr big = MakePtr<Big>();
  const RootPtr leaf = MakePtr<Leaf>();
  for (int count = 0; count < 1000; ++count) (void)MakePtr<Small>();
  CollectExactly();
  constexpr std::size_t kFree = Tuning().pool_bytes - 16 - 48;
  EXPECT_EQ(StatsOf<Small>().stranded_bytes, kFree / 4);
  EXPECT_EQ(StatsOf<Big>().stranded_bytes, kFree / 4 * 3);
  EXPECT_EQ(StatsOf<Leaf>().stranded_bytes, 0);
}

}  // namespace
}  // namespace Memory::Testing
