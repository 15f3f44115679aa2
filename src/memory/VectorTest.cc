#include <rapidcheck.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

static_assert(std::ranges::contiguous_range<Vector<int>>);
static_assert(std::ranges::contiguous_range<ObjectPtr<const int[]>>);
static_assert(std::ranges::contiguous_range<const Vector<ObjectPtr<Leaf>>>);
static_assert(std::is_trivially_destructible_v<Vector<std::string>>);

using ArrayTest = HeapTest;
using VectorTest = HeapTest;

TEST_F(ArrayTest, ElementsAreValueInitialisedInReusedMemory) {
  std::ranges::fill(MakeArray<int>(100), -1);
  const RootPtr keeps_the_pool = MakePtr<int>();
  inspector.Collect(false, MovePolicy::kNone);
  EXPECT_EQ(std::ranges::count(MakeArray<int>(100), 0), 100);
}

TEST_F(ArrayTest, EmptyAndNullArraysHaveNoElements) {
  const RootPtr empty = MakeArray<std::string>(0);
  Churn([&] { EXPECT_TRUE(empty && empty.size() == 0 && empty.begin() == empty.end()); });
  const ObjectPtr<int[]> null;
  EXPECT_TRUE(null.size() == 0 && null.begin() == null.end() && null.Get() == nullptr);
}

TEST_F(ArrayTest, SmallAndSlicedArraysAreTraced) {
  for (const int size : {3, 3000}) {
    const RootPtr array = MakeArray<Link>(size);
    for (int index = 0; index < size; ++index) array[index].next = MakePtr<Link>(index);
    const RootPtr<const Link[]> view = array;
    Churn([&] {
      EXPECT_EQ(view[size - 1].next->value, size - 1);
      for (int index = 0; const Link& link : view) ASSERT_EQ(link.next->value, index++);
    });
    EXPECT_EQ(LiveObjects(), size + 1);
  }
}

TEST_F(ArrayTest, EachElementIsMovedAndDestroyedOnce) {
  const auto token = std::make_shared<int>();
  RootPtr array = MakeArray<Movable<std::pair<std::string, std::shared_ptr<int>>>>(5);
  for (auto& element : array) element.value = {"short", token};
  Churn([&] { EXPECT_TRUE(array[4].value.first == "short" && token.use_count() == 6); });
  array.Reset();
  CollectExactly();
  EXPECT_EQ(token.use_count(), 1);
}

// One edit, chosen by `dice`, written once for both kinds of vector.
template <class Strings>
void Edit(Strings& strings, unsigned dice) {
  const unsigned operand = dice / 10;
  const std::string text(operand % 40, static_cast<char>('a' + operand % 26));
  const auto at = strings.begin() + operand % (strings.size() + 1);
  const unsigned edit = dice % 10;
  if (edit == 0) strings.push_back(text);
  if (edit == 1) strings.insert(at, text);
  if (edit == 2) strings.erase(at, at + (strings.end() - at) / 2);
  if (edit == 3) strings.resize(operand % 20, text);
  if (edit == 4) strings.shrink_to_fit();
  if (edit == 5) strings.reserve(operand % 30);
  if (edit == 6) strings = Strings(strings);
  if (edit == 7) std::sort(strings.begin(), strings.end());
  if (edit == 8 && !strings.empty()) strings.push_back(strings.front());
  if (edit == 9 && !strings.empty()) strings.pop_back();
}

TEST(VectorProperty, ActsAsStdVectorWhileTheCollectorSteps) {
  EXPECT_TRUE(rc::check([](const std::vector<unsigned>& edits) {
    TestHeap test({.stress = {.verify = true}}, {.pool_bytes = 1024, .slice_bytes = 64});
    const RootPtr actual = MakePtr<Movable<Vector<std::string>>>();
    std::vector<std::string> expected;
    for (const unsigned dice : edits) {
      Edit(actual->value, dice);
      Edit(expected, dice);
      test.inspector.StartCycle(MovePolicy::kAll);
      test.inspector.StepWork(1 + dice % 7);
      RC_ASSERT(std::ranges::equal(actual->value, expected));
    }
  }));
}

TEST_F(VectorTest, PointersSurviveGrowthAndReversalInMidMarking) {
  constexpr int kSize = 3000;
  const RootPtr leaves = MakePtr<Movable<Vector<ObjectPtr<Leaf>>>>();
  for (int value = 0; value < kSize; ++value) {
    leaves->value.push_back(MakePtr<Leaf>(value));
    inspector.StartCycle(MovePolicy::kAll);
    inspector.StepWork(8);
  }
  StepWholeCycle();
  StepUntil(Phase::kMark);
  inspector.StepWork(100);
  std::ranges::reverse(leaves->value);
  Churn([&] {
    for (int value = kSize; const ObjectPtr<Leaf>& leaf : leaves->value)
      ASSERT_EQ(leaf->value, --value);
  });
  EXPECT_EQ(LiveObjects(), kSize + 2);
  leaves->value.clear();
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 2);
}

struct Branch {
  std::unique_ptr<int> move_only;
  Vector<Branch> children;
  MEMORY_REFLECT(Branch, move_only, children);
  MEMORY_MOVABLE(Branch);
};

TEST_F(VectorTest, HoldsItsOwnOwnersTypeAndMoveOnlyElements) {
  const RootPtr root = MakePtr<Branch>();
  root->children.emplace_back().children.emplace_back().move_only = std::make_unique<int>(4);
  root->children.resize(9);
  Churn([&] { EXPECT_EQ(*root->children[0].children.back().move_only, 4); });
}

TEST_F(VectorTest, ACopyIsIndependentAndAFailedGrowthLosesNothing) {
  Vector<int> numbers{1, 2, 3};
  const Vector<int> copy = numbers;
  EXPECT_THROW(numbers.reserve(SIZE_MAX / 2), std::bad_alloc);
  EXPECT_TRUE(numbers == copy);
  numbers.data()[2] = 4;
  EXPECT_EQ(copy[2], 3);
  EXPECT_EQ(*numbers.rbegin(), 4);
}

TEST_F(VectorTest, ASpanOverItSeesEveryElementAndItsStoresAreKept) {
  const RootPtr leaves = MakePtr<Vector<ObjectPtr<Leaf>>>(5000);
  const std::span<ObjectPtr<Leaf>> span = *leaves;
  EXPECT_EQ(std::to_address(leaves->end()), leaves->data() + 5000);
  CollectExactly();
  span[4321] = MakePtr<Leaf>(6);
  YoungCycle();
  EXPECT_EQ(LiveObjects(), 3);
  EXPECT_EQ(leaves->begin()[4321]->value, 6);
}

}  // namespace
}  // namespace Memory::Testing
