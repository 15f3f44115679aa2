// A Vector of an outer heap is changed while a ScopedHeap is current, and is read after its end.

#include <memory>
#include <new>
#include <string>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Lines = Vector<std::string>;

const std::string kLine = "a line that is too long to be stored inline";

struct Edit {
  const char* name;
  void (*run)(Lines& lines);  // Leaves kLine last.
};

constexpr Edit kEdits[] = {
    {"push_back", [](Lines& lines) { lines.push_back(kLine); }},
    {"resize", [](Lines& lines) { lines.resize(5000, kLine); }},
    {"copy",
     [](Lines& lines) {
       const Lines other{kLine};
       lines = other;
     }},
    {"move", [](Lines& lines) { lines = Lines{kLine}; }},
    {"swap", [](Lines& lines) { Lines{kLine}.swap(lines); }},
    {"std::swap",
     [](Lines& lines) {
       Lines other{kLine};
       std::swap(lines, other);
     }},
    {"empty it first",
     [](Lines& lines) {
       lines = {};
       lines.push_back(kLine);
     }},
    {"shrink it first",
     [](Lines& lines) {
       lines.clear();
       lines.shrink_to_fit();
       lines.push_back(kLine);
     }},
    {"move from it first",
     [](Lines& lines) {
       const Lines taker = std::move(lines);
       lines.push_back(kLine);  // NOLINT(bugprone-use-after-move): it is empty.
     }},
};

struct Journal {
  Lines member;
  std::vector<Lines> in_container = std::vector<Lines>(1);
  Vector<Lines> nested = Vector<Lines>(1);
  MEMORY_REFLECT(Journal, member, in_container, nested);
};

void EditUnderAnInnerHeap(TestHeap& outer, const Edit& edit, Lines& lines) {
  {
    const TestHeap inner;
    edit.run(lines);
  }
  const BlockInfo storage =
      outer.inspector.Describe(Detail::AddressOf(Inspector::Word(Inspector::StorageOf(lines))));
  ASSERT_EQ(storage.state, BlockState::kLive);
  EXPECT_EQ(lines.back(), kLine);
  ExpectSoundHeap();
}

// The parameter is the number of lines that it starts with.
using NestedHeapsTest = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Lines, NestedHeapsTest, testing::Values(0, 1));

TEST_P(NestedHeapsTest, AMemberStaysInItsOwnersHeapInAnyPhase) {
  for (const Phase phase : {Phase::kIdle, Phase::kMark, Phase::kSweep}) {
    for (const Edit& edit : kEdits) {
      for (int place = 0; place < 3; ++place) {
        SCOPED_TRACE(std::string(edit.name) + " in place " + std::to_string(place));
        TestHeap outer;
        const RootPtr journal = MakePtr<Journal>();
        Lines* const places[] = {&journal->member, journal->in_container.data(),
                                 journal->nested.data()};
        Lines& lines = *places[place];
        lines = Lines(GetParam());
        outer.StepUntil(phase);
        EditUnderAnInnerHeap(outer, edit, lines);
        if (HasFatalFailure()) return;
        if (phase != Phase::kIdle) outer.StepWholeCycle();
        outer.YoungCycle();
        CollectExactly();
        EXPECT_EQ(lines.back(), kLine);
      }
    }
  }
}

TEST_P(NestedHeapsTest, ALocalStaysInTheHeapThatItWasMadeIn) {
  for (const Edit& edit : kEdits) {
    SCOPED_TRACE(edit.name);
    TestHeap outer;
    Lines lines(GetParam());
    EditUnderAnInnerHeap(outer, edit, lines);
  }
}

TEST(NestedHeapsLocalTest, AVectorMadeUnderTheInnerHeapEndsWithIt) {
  const TestHeap outer;
  const auto token = std::make_shared<int>();
  {
    const TestHeap inner;
    Vector<std::shared_ptr<int>> tokens;
    tokens.push_back(token);
    EXPECT_EQ(LiveObjects(), 1);
  }
  EXPECT_EQ(LiveObjects(), 0);
  EXPECT_EQ(token.use_count(), 1);
}

TEST(NestedHeapsLocalTest, AnAssignmentThatTheOuterHeapHasNoRoomForThrows) {
  const TestHeap outer({.heap_limit = 1 << 18});
  Vector<int> numbers{1, 2};
  {
    const TestHeap inner;
    EXPECT_THROW(numbers = Vector<int>(1 << 20), std::bad_alloc);
  }
  EXPECT_EQ(numbers, Vector<int>({1, 2}));
}

}  // namespace
}  // namespace Memory::Testing
