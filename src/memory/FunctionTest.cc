#include <functional>
#include <memory>
#include <string>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using FunctionTest = HeapTest;

struct Unit {
  int Heal(int amount) { return health += amount; }
  int health = 10;
  Function<int(int)> on_tick;
  MEMORY_REFLECT(Unit, health, on_tick);
  MEMORY_MOVABLE(Unit);
};

int Twice(int value) { return 2 * value; }

TEST_F(FunctionTest, TakesEveryKindOfCallable) {
  EXPECT_FALSE(Function<void()>() || Function<void()>(static_cast<void (*)()>(nullptr)));
  EXPECT_EQ(Function<int(int)>(Twice)(4), 8);
  EXPECT_EQ((Function<int(ObjectPtr<Unit>, int)>(&Unit::Heal)(MakePtr<Unit>(), 1)), 11);
  const Function<int(std::unique_ptr<int>)> move_only =
      [own = std::make_unique<int>(1)](std::unique_ptr<int> given) { return *own + *given; };
  EXPECT_EQ(move_only(std::make_unique<int>(2)), 3);
}

TEST_F(FunctionTest, WrappingAnEmptyCallbackGivesAnEmptyOne) {
  EXPECT_FALSE(Function<void()>(Function<int()>()));
  EXPECT_FALSE(Function<void()>(std::function<void()>()));
  EXPECT_FALSE((Function<int(ObjectPtr<Unit>, int)>(static_cast<int (Unit::*)(int)>(nullptr))));
  EXPECT_EQ(Function<long(int)>(Function<int(int)>(Twice))(4), 8);
  EXPECT_EQ(Function<int(int)>(std::function(Twice))(4), 8);
}

TEST_F(FunctionTest, CopiesShareOneClosure) {
  const Function<int()> first = [calls = 0]() mutable { return ++calls; };
  const Function<int()> second = first;  // NOLINT(performance-unnecessary-copy-initialization)
  first();
  EXPECT_EQ(second(), 2);
}

TEST_F(FunctionTest, BoundArgumentsAreTraced) {
  const RootPtr owner = MakePtr<Unit>();
  owner->on_tick = Bind([](const std::string& text, const ObjectPtr<Leaf>& leaf,
                           int more) { return static_cast<int>(text.size()) + leaf->value + more; },
                        std::string("four"), MakePtr<Leaf>(30));
  Churn([&] { EXPECT_EQ(owner->on_tick(200), 234); });
}

TEST_F(FunctionTest, BindingItsOwnerEvenByARootIsNoLeak) {
  RootPtr unit = MakePtr<Unit>();
  unit->on_tick = Bind(&Unit::Heal, unit);
  int expected = unit->health;
  Churn([&] { EXPECT_EQ(unit->on_tick(1), ++expected); });
  unit.Reset();
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 0);
}

TEST_F(FunctionTest, BindWeakLetsItsTargetDieAndThenDoesNothing) {
  RootPtr target = MakePtr<Unit>();
  const RootPtr timer = MakePtr<Function<int()>>(BindWeak(&Unit::Heal, target, 0));
  Churn([&] { EXPECT_EQ((*timer)(), 10); });
  target.Reset();
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 2);
  EXPECT_EQ((*timer)(), 0);
}

TEST_F(FunctionTest, ALambdaMayCaptureWhatStaysValid) {
  const PinnedPtr pinned = MakePtr<Unit>();
  const int unmanaged = 1;
  const RootPtr raw = MakePtr<Function<int()>>(
      [unit = pinned.Get(), more = &unmanaged] { return unit->health + *more; });
  const RootPtr rooted =
      MakePtr<Function<int()>>([unit = RootPtr(MakePtr<Unit>())] { return unit->health; });
  Churn([&] { EXPECT_EQ((*raw)() + (*rooted)(), 21); });
}

TEST_F(FunctionTest, BetweenSafePointsALambdaMayCaptureAStalePointer) {
  const RootPtr link = MakePtr<Link>(1, MakePtr<Link>(2));
  StepWholeCycle();
  ASSERT_NE(Detail::AddressOf(Inspector::Word(link->next)), PlaceOf(link->next));
  EXPECT_EQ(Function<int()>([next = link->next] { return next->value; })(), 2);
}

TEST_F(FunctionTest, ALambdaMayCaptureThisOfAClassThatStaysPut) {
  struct Clock {
    int ticks = 0;
    Function<int()> tick = [this] { return ++ticks; };
    MEMORY_REFLECT(Clock, ticks, tick);
  };
  const RootPtr clock = MakePtr<Clock>();
  const std::uintptr_t closure = PlaceOf(Inspector::ClosureOf(clock->tick));
  Churn([&] { clock->tick(); });
  EXPECT_EQ(clock->ticks, 4);
  EXPECT_EQ(PlaceOf(Inspector::ClosureOf(clock->tick)), closure);
}

}  // namespace
}  // namespace Memory::Testing
