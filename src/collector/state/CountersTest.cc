// Tags and serials, where their fields wrap.

#include <algorithm>
#include <set>
#include <unordered_set>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

TEST(CountersTest, AnOldObjectWhoseTagComesRoundIsNotTakenForNew) {
  for (const std::uint64_t first : {std::uint64_t{1}, (std::uint64_t{1} << 32) - 100}) {
    TestHeap test({}, {.keep_pages = true, .first_epoch = first});
    const PinnedPtr ancient = MakePtr<Link>(0, MakePtr<Link>(0, MakePtr<Link>(7)));
    int repeats = 0;
    for (int cycle = 0; cycle < 520; ++cycle) {
      const WeakPtr garbage = MakePtr<Link>();
      repeats += Detail::TagOf(Inspector::Word(garbage) ^ Inspector::Word(ancient)) == 0 ? 1 : 0;
      ancient->next = MakePtr<Link>(cycle, ancient->next->next);
      first == 1 ? test.YoungCycle() : test.StepWholeCycle();
      ASSERT_FALSE(garbage) << cycle;
      ASSERT_EQ(ancient->next->value + ancient->next->next->value, cycle + 7);
    }
    EXPECT_EQ(repeats, 3);
    CollectExactly();
    EXPECT_EQ(LiveObjects(), 3);
  }
}

TEST(CountersTest, IdentityHoldsAcrossTheEndOfAnEra) {
  for (const std::uint64_t era : {1, 2, 511}) {
    const std::uint64_t first = era * Detail::kSerialsPerEra - 3;
    TestHeap test({}, {.first_serial = first});
    std::vector<RootPtr<Link>> links(6);
    std::unordered_set<WeakPtr<Link>> seen;
    for (RootPtr<Link>& link : links) seen.insert(link = MakePtr<Link>(0, MakePtr<Link>(4)));
    test.Churn([&] {
      for (std::uint64_t serial = first; const RootPtr<Link>& link : links) {
        EXPECT_EQ(Detail::IdentityOf(Inspector::Word(link)), serial++);
        EXPECT_TRUE(seen.contains(link) && Cast<Link>(RootPtr<void>(link))->next->value == 4);
      }
      EXPECT_EQ(GetCollector().GetTypeStats().size(), 1);
    });
    const std::vector<WeakPtr<Link>> dead(links.begin(), links.end());
    links.clear();
    CollectExactly();
    EXPECT_TRUE(std::ranges::is_sorted(dead, std::less()));
    EXPECT_EQ(std::set(dead.begin(), dead.end()).size(), 6);
    for (const WeakPtr<Link>& link : dead) EXPECT_TRUE(!link && seen.contains(link));
  }
}

}  // namespace
}  // namespace Memory::Testing
