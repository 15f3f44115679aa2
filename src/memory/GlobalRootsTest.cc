// With testing/EarlyAndLate.cc, which is linked before this file in one test and after it in
// another.

#include <cstdlib>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {

RootPtr<Link> filled_from_elsewhere;

namespace {

const RootPtr<Link> kFilledHere = MakePtr<Link>(3);

TEST(GlobalRootsTest, WhatWasMadeBeforeMainIsThere) {
  CollectExactly();
  EXPECT_EQ(filled_from_elsewhere->next->value, 2);
  EXPECT_EQ(kFilledHere->value, 3);
  ExpectSoundHeap();
}

TEST(GlobalRootsTest, TheHeapWorksAfterMainAndDestroysNothingAtExit) {
  const auto leave = [] {
    const RootPtr survivor = MakePtr<Mortal>([](Mortal& /*self*/) { std::abort(); });
    std::exit(0);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "after main: 4 5");
}

}  // namespace
}  // namespace Memory::Testing
