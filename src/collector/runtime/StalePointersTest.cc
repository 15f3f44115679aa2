// A program that breaks the rule is stopped in both builds.

#include <algorithm>
#include <array>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

// The checked build names the stray before it looks at the target.
constexpr const char* kMessage =
    kChecked ? "Memory: an ObjectPtr<.*> was kept where the collector could not see it"
             : "Memory: a stale ObjectPtr was used: its target has been freed\\. It was kept where "
               "the collector could not see it at a safe point";

struct Account {
  long balance = 0;
  MEMORY_REFLECT(Account, balance);
};
struct Shop : std::array<long, 2>, Account {
  MEMORY_REFLECT_DERIVED(Shop, (Account));
};

class StalePointersTest : public HeapTest {
 protected:
  // Frees the target, and keeps its pool.
  template <class T>
  const ObjectPtr<T>& MakeStale(const ObjectPtr<T>& pointer) {
    static std::array<ObjectPtr<T>, 1> global;
    global[0] = pointer;
    neighbours_.emplace_back(MakePtr<Account>());
    inspector.Collect(false, MovePolicy::kNone);
    return global[0];
  }

  std::vector<RootPtr<Account>> neighbours_;
};

TEST_F(StalePointersTest, EveryUseStopsOnceTheSameTypeHasTheMemory) {
  const ObjectPtr<Account>& stale = MakeStale(MakePtr<Account>(1));
  const RootPtr heir = MakePtr<Account>(2);
  ASSERT_EQ(PlaceOf(heir), Detail::AddressOf(Inspector::Word(stale)));
  EXPECT_DEATH(++stale->balance, kMessage);
  EXPECT_DEATH(++(*stale).balance, kMessage);
  EXPECT_DEATH(KeepAlive(stale.Get()), kMessage);
  EXPECT_DEATH((void)RootPtr(stale), kMessage);
  EXPECT_DEATH((void)WeakPtr(stale), kMessage);
  EXPECT_DEATH((void)Cast<Shop>(stale), kMessage);
  EXPECT_DEATH((void)std::hash<ObjectPtr<Account>>()(stale), kMessage);
  EXPECT_DEATH(Expire(stale), kMessage);
}

TEST_F(StalePointersTest, ItStopsWhenItPointsIntoTheMiddleOfAnotherType) {
  (void)MakeArray<long>(8);
  const ObjectPtr<Account>& stale = MakeStale<Account>(MakePtr<Shop>());
  const RootPtr heir = MakeArray<long>(12);
  ASSERT_EQ(inspector.Describe(Detail::AddressOf(Inspector::Word(stale))).payload,
            Detail::AddressOf(Inspector::Word(heir)));
  for (const long filler : {0L, -1L, 12345L}) {
    std::ranges::fill(heir, filler);
    EXPECT_DEATH(++stale->balance, kMessage);
  }
}

TEST_F(StalePointersTest, AnArrayInFreeMemoryStops) {
  const ObjectPtr<int[]>& stale = MakeStale(MakeArray<int>(4));
  EXPECT_DEATH(++stale[0], kMessage);
  EXPECT_DEATH((void)stale.size(), kMessage);
  EXPECT_DEATH((void)stale.begin(), kMessage);
}

// AddressSanitizer reports the read of the header first.
#if MEMORY_CHECKED || !MEMORY_ASAN
TEST_F(StalePointersTest, ItStopsOnceItsPoolHasGoneBackToTheOs) {
  const std::vector strays = {MakePtr<Account>()};
  const std::vector large = {MakeArray<char>(1 << 20)};
  CollectExactly();
  ASSERT_EQ(GetStats().committed_bytes, 0);
  EXPECT_DEATH(++strays[0]->balance, kMessage);
  EXPECT_DEATH(++large[0][5], kMessage);
}
#endif

TEST_F(StalePointersTest, MarkingStopsAtAMemberThatNamesFreeMemory) {
  const RootPtr holder = MakePtr<ObjectPtr<Account>>();
  const ObjectPtr<Account>& stale = MakeStale(MakePtr<Account>());
  EXPECT_DEATH((*holder = stale, CollectExactly()),
               kChecked ? "holds a copy of an ObjectPtr that the collector could not see"
                        : "a managed object holds a stale ObjectPtr, whose target has been freed");
}

TEST_F(StalePointersTest, CopyingOrOverwritingOneIsNoError) {
  const ObjectPtr<Account>& stale = MakeStale(MakePtr<Account>());
  StepUntil(Phase::kMark);
  std::vector<ObjectPtr<Account>> copies(3, stale);
  copies[1] = MakePtr<Account>(4);
  EXPECT_EQ(copies[1]->balance, 4);
}

}  // namespace
}  // namespace Memory::Testing
