// The real stack scanner, compiled at -O2. Stacks hold residue, so these tests ask only that what
// must live does.

#include <coroutine>
#include <numeric>
#include <utility>
#include <vector>

#include "memory/testing/HeapTest.h"
#include "memory/testing/ScrubStack.h"

namespace Memory::Testing {
namespace {

struct Numbers {
  [[gnu::noinline]] int CollectThenAdd(void (*safe_point)()) {
    safe_point();
    return values[3] += 1;
  }
  int values[4] = {1, 2, 3, 4};
  MEMORY_MOVABLE(Numbers);
};

struct Bag {
  std::vector<ObjectPtr<Leaf>> leaves;
  MEMORY_REFLECT(Bag, leaves);
  MEMORY_MOVABLE(Bag);
};

// Takes up the memory of whatever was wrongly freed or moved.
[[gnu::noinline]] void Overwrite() {
  for (int count = 0; count < 64; ++count) std::ranges::fill(MakePtr<Numbers>()->values, -1);
}

void ByCollect() {
  ScrubStack();
  Collect({.move_all = true});
  Overwrite();
}

void BySteps() {
  for (const std::uint64_t until = GetStats().collections + 2; GetStats().collections < until;) {
    ScrubStack();
    Step(std::chrono::nanoseconds(0));
  }
  Overwrite();
}

class StackTest : public testing::TestWithParam<void (*)()> {
 protected:
  static void SafePoint() { GetParam()(); }

  ScopedHeap heap_{{.stress = {true, true, true, true}}};
};

INSTANTIATE_TEST_SUITE_P(SafePoints, StackTest, testing::Values(ByCollect, BySteps),
                         [](const auto& info) { return info.index == 0 ? "Collect" : "Step"; });

// Without this, the tests below could pass on a scanner that keeps everything.
TEST_P(StackTest, MostOfWhatNoLocalNamesDies) {
  Only([] {
    for (int count = 0; count < 1000; ++count) (void)MakePtr<Leaf>();
  });
  SafePoint();
  EXPECT_LT(LiveObjects(), 100);
}

TEST_P(StackTest, ALocalPointerHoldsItsTargetInPlace) {
  const ObjectPtr link = Only([] { return MakePtr<Link>(1, MakePtr<Link>(2)); });
  const volatile std::uintptr_t disguised = ~PlaceOf(link);
  SafePoint();
  EXPECT_EQ(link->next->value, 2);
  EXPECT_EQ(~PlaceOf(link), disguised);
}

TEST_P(StackTest, SoDoesALocalWhoseAddressIsTaken) {
  // AddressSanitizer puts such a local on its fake stack.
  ObjectPtr<Link> links[3];
  Only([&] {
    for (int value = 0; ObjectPtr<Link> & link : links) link = MakePtr<Link>(value++);
  });
  SafePoint();
  for (int value = 0; const ObjectPtr<Link>& link : links) EXPECT_EQ(link->value, value++);
}

TEST_P(StackTest, SoDoInteriorAndJustPastPointers) {
  const int& inside = *Only([] { return &MakePtr<Numbers>()->values[2]; });
  const int* volatile past = Only([] { return std::end(MakePtr<Numbers>()->values); });
  const int* deep = Only([] { return &(MakeArray<int>(100'000)[90'000] = 5); });
  SafePoint();
  EXPECT_EQ(inside, 3);
  EXPECT_EQ(past[-1], 4);
  EXPECT_EQ(*deep, 5);
}

TEST_P(StackTest, SoDoesALocalAtAnyOffsetOfAPackedStruct) {
#pragma pack(push, 1)
  struct Record {
    char kind;
    std::uintptr_t word;
  };
#pragma pack(pop)
  // The bits stand for the pointer, since UBSan stops a call on a misaligned object.
  Record records[8];
  std::vector<WeakPtr<Leaf>> weak(std::size(records));
  Only([&] {
    for (int index = 0; Record & record : records) {
      const ObjectPtr leaf = MakePtr<Leaf>(index);
      weak[index++] = leaf;
      record = {'x', Inspector::Word(leaf)};
    }
  });
  SafePoint();
  for (int index = 0; const Record& record : records) {
    ASSERT_TRUE(weak[index]) << index;
    EXPECT_EQ(Detail::AddressIn<Leaf>(record.word)->value, index++);
  }
}

#if !MEMORY_ASAN
TEST_P(StackTest, AndSuchALocalCanBeUsed) {
#pragma pack(push, 1)
  struct Record {
    char kind = 'x';
    ObjectPtr<Leaf> leaf;
  };
#pragma pack(pop)
  Record records[8];
  Only([&] {
    for (int index = 0; Record & record : records) record.leaf = MakePtr<Leaf>(index++);
  });
  SafePoint();
  SafePoint();
  for (int index = 0; const Record& record : records) EXPECT_EQ(record.leaf->value, index++);
}
#endif

// An optimiser may keep only `values - bias`, which is far outside the object.
struct Table {
  [[gnu::noinline]] long Add(long bias, void (*safe_point)()) {
    long sum = 0;
    for (long index = bias; index < bias + 4; ++index) {
      safe_point();
      sum += values[index - bias];
    }
    return sum;
  }
  long values[4] = {1, 2, 3, 4};
  MEMORY_MOVABLE(Table);
};

TEST_P(StackTest, ACallThroughAPointerHoldsItsObjectWhateverBecomesOfThis) {
  const RootPtr table = Only([] { return RootPtr(MakePtr<Table>()); });
  const volatile long bias = 1 << 20;
  EXPECT_EQ(table->Add(bias, GetParam()), 10);
}

TEST_P(StackTest, SoDoesThis) {
  EXPECT_EQ(Only([] { return MakePtr<Numbers>(); })->CollectThenAdd(GetParam()), 5);
}

[[gnu::noinline]] int Sum(ObjectPtr<Leaf> first, ObjectPtr<Leaf> second, ObjectPtr<Leaf> third) {
  return first->value + second->value + third->value;
}

TEST_P(StackTest, SoDoesAnArgumentWhileAnotherIsEvaluated) {
  const auto make = [](int value) { return Only([=] { return MakePtr<Leaf>(value); }); };
  EXPECT_EQ(Sum(make(1), (SafePoint(), make(20)), make(300)), 321);
}

RootPtr<Bag> MakeBag() {
  const ObjectPtr bag = MakePtr<Bag>();
  for (int value = 1; value <= 4; ++value) bag->leaves.push_back(MakePtr<Leaf>(value));
  return bag;
}

// Takes the bag from `root` itself, since an argument would leave a copy in some frame.
[[gnu::noinline]] int SumWhileCollecting(RootPtr<Bag>& root, void (*safe_point)()) {
  const ObjectPtr bag = Only([&] { return ObjectPtr(std::exchange(root, nullptr)); });
  int sum = 0;
  for (const ObjectPtr<Leaf>& leaf : bag->leaves) {
    safe_point();
    sum += leaf->value;
  }
  return sum;
}

TEST_P(StackTest, ALoopOverAMemberHoldsItsOwner) {
  RootPtr root = Only(MakeBag);
  const WeakPtr weak = Only([&] { return WeakPtr(root); });
  ScrubStack();
  EXPECT_EQ(SumWhileCollecting(root, GetParam()), 10);
  EXPECT_TRUE(weak);
}

// The stack is injected here, or residue would name the object as well as its root.
TEST(InjectedStackTest, ACopyFromABorrowedElementIsShaded) {
  TestHeap test;
  const RootPtr root = MakeBag();
  const ObjectPtr<Leaf>& borrowed = root->leaves[0];
  test.inspector.StartCycle(MovePolicy::kNone);
  const RootPtr born_scanned = MakePtr<ObjectPtr<Leaf>>(borrowed);
  ExpectSoundHeap();
  test.StepWholeCycle();
  EXPECT_EQ((*born_scanned)->value, 1);
}

TEST_P(StackTest, AVectorsIteratorsAndDataNeedNoKeepAlive) {
  constexpr int kSliced = 2100;
  const auto make = [] {
    Vector<ObjectPtr<Leaf>> leaves(kSliced);
    for (int index = 0; index < kSliced; index += 700) leaves[index] = MakePtr<Leaf>(1);
    return leaves;
  };
  int sum = 0;
  const ObjectPtr<Leaf>* data = Only([&] { return make().data(); });
  for (const ObjectPtr<Leaf>& leaf : Only(make)) {
    if (leaf) sum += (SafePoint(), leaf->value + (*data)->value);
    ++data;
  }
  EXPECT_EQ(sum, 6);
}

// Injected too, or residue would pin the object and no copy would ever be stale.
TEST(InjectedStackTest, AStaleLocalKeepsItsStub) {
  TestHeap test;
  const RootPtr root = MakePtr<Link>(1, MakePtr<Link>(2));
  test.StepWholeCycle();
  const ObjectPtr stale = std::exchange(root->next, nullptr);
  const std::uintptr_t words[] = {Inspector::Word(stale)};
  test.inspector.SetStack(words);
  Collect({.move_all = true});
  ASSERT_EQ(test.inspector.Describe(Detail::AddressOf(words[0])).state, BlockState::kStub);
  EXPECT_EQ(stale->value, 2);
}

TEST_P(StackTest, AFunctionMayReplaceItselfAndCollect) {
  const RootPtr slot = MakePtr<Function<int()>>();
  Only([&] {
    *slot = [&slot, numbers = std::vector{1, 2, 3}] {
      *slot = nullptr;
      SafePoint();
      return std::accumulate(numbers.begin(), numbers.end(), 0);
    };
  });
  EXPECT_EQ((*slot)(), 6);
}

struct Task {
  // NOLINTBEGIN(readability-identifier-naming)
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() {}
  };
  // NOLINTEND(readability-identifier-naming)
  std::coroutine_handle<> handle;
};

Task ReadLater(int* result) {
  const RootPtr leaf = MakePtr<Leaf>(8);
  co_await std::suspend_always();
  *result = leaf->value;
}

TEST_P(StackTest, ACoroutineFrameHoldsByRoot) {
  int result = 0;
  const Task task = Only([&] { return ReadLater(&result); });
  SafePoint();
  task.handle.resume();
  EXPECT_EQ(result, 8);
}

}  // namespace
}  // namespace Memory::Testing
