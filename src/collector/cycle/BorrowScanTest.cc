// Only a reference or an iterator into memory that an object owns is left. Compiled at -O2.

#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "memory/testing/HeapTest.h"
#include "memory/testing/ScrubStack.h"

namespace Memory::Testing {
namespace {

struct Shelf {
  std::vector<int> numbers{1, 2, 3};
  MEMORY_REFLECT(Shelf, numbers);
};

struct Library {
  std::vector<ObjectPtr<Leaf>> leaves{MakePtr<Leaf>(1), MakePtr<Leaf>(2), MakePtr<Leaf>(3)};
  std::string text = std::string(100, 'x');
  std::vector<std::string> lines = std::vector<std::string>(40, text);
  std::vector<bool> flags = std::vector<bool>(200, true);
  std::deque<int> deque{1, 2, 3};
  std::list<int> list{1, 2, 3};
  std::forward_list<int> forward{1, 2, 3};
  std::map<int, Shelf> map{{1, {}}};
  std::unordered_map<int, int> hashed{{1, 2}};
  std::unique_ptr<Shelf> owned = std::make_unique<Shelf>();
  std::optional<Shelf> optional = Shelf();
  MEMORY_REFLECT(Library, leaves, text, lines, flags, deque, list, forward, map, hashed, owned,
                 optional);
  MEMORY_MOVABLE(Library);
};

// The first word of a pointer or an iterator.
template <class Handle>
std::uintptr_t WordOf(const Handle& handle) {
  std::uintptr_t word = 0;
  __builtin_memcpy(&word, static_cast<const void*>(&handle), sizeof(word));
  return word;
}

struct Borrow {
  const char* name;
  std::uintptr_t (*take)(Library& library);
};

constexpr Borrow kBorrows[] = {
    {"vector", [](Library& all) { return WordOf(&all.leaves[1]); }},
    {"vector's end", [](Library& all) { return WordOf(all.leaves.end()); }},
    {"string", [](Library& all) { return WordOf(&all.text[51]); }},
    {"string in a vector", [](Library& all) { return WordOf(all.lines[39].data()); }},
    {"vector<bool>", [](Library& all) { return WordOf(all.flags.begin() + 70); }},
    {"deque", [](Library& all) { return WordOf(all.deque.begin() + 2); }},
    {"list", [](Library& all) { return WordOf(++all.list.begin()); }},
    {"forward_list", [](Library& all) { return WordOf(all.forward.begin()); }},
    {"map", [](Library& all) { return WordOf(all.map.begin()); }},
    {"vector in a map", [](Library& all) { return WordOf(all.map[1].numbers.data()); }},
    {"unordered_map", [](Library& all) { return WordOf(all.hashed.begin()); }},
    {"unique_ptr", [](Library& all) { return WordOf(all.owned.get()); }},
    {"vector in a unique_ptr", [](Library& all) { return WordOf(all.owned->numbers.data()); }},
    {"vector in an optional", [](Library& all) { return WordOf(all.optional->numbers.data()); }},
};

using BorrowScanTest = HeapTest;

TEST_F(BorrowScanTest, EachKindOfBorrowHoldsItsOwnerAndNoOther) {
  for (const Borrow& borrow : kBorrows) {
    const WeakPtr owner = MakePtr<Library>();
    const WeakPtr other = MakePtr<Library>();
    const std::uintptr_t stack[] = {borrow.take(*owner.Lock())};
    inspector.SetStack(stack);
    YoungCycle();
    StepWholeCycle();
    Collect({.move_all = true});
    EXPECT_TRUE(owner && !other) << borrow.name;
    EXPECT_EQ(LiveObjects(), 4) << borrow.name;
    inspector.SetStack({});
    CollectExactly();
    EXPECT_EQ(LiveObjects(), 0) << borrow.name;
  }
}

TEST_F(BorrowScanTest, ABorrowFromAnElementHoldsTheArrayOrTheStorage) {
  const ObjectPtr array = MakeArray<Shelf>(1000);
  const Vector<Shelf> shelves(100);
  const std::uintptr_t stack[] = {WordOf(array[999].numbers.data()),
                                  WordOf(shelves[70].numbers.data())};
  inspector.SetStack(stack);
  StepWholeCycle();
  Collect({.move_all = true});
  EXPECT_EQ(LiveObjects(), 2);
  inspector.SetStack({});
}

TEST_F(BorrowScanTest, ABorrowMadeAtAnyPointOfAMarkingHolds) {
  for (std::size_t units = 0, marking = 1; marking != 0; ++units) {
    const RootPtr parent = MakePtr<ObjectPtr<Library>>(MakePtr<Library>());
    const WeakPtr owner = *parent;
    std::uintptr_t stack[] = {0};
    inspector.SetStack(stack);
    inspector.StartCycle(MovePolicy::kAll);
    for (std::size_t done = 0; done < units; ++done) inspector.StepWork(1);
    marking = inspector.GetPhase() <= Phase::kMark ? 1 : 0;
    stack[0] = WordOf(std::exchange(*parent, nullptr)->leaves.data());
    StepWholeCycle();
    StepWholeCycle();
    ASSERT_TRUE(owner) << units;
    EXPECT_EQ(owner.Lock()->leaves[2]->value, 3);
    inspector.SetStack({});
    CollectExactly();
  }
}

struct Room {
  std::vector<int> seats{1};
  ObjectPtr<Room> next;
  MEMORY_REFLECT(Room, seats, next);
};

TEST_F(BorrowScanTest, ABorrowMayPassFromAnOwnerToWhatItHeldAtAnyPoint) {
  for (std::size_t units = 0, marking = 1; marking != 0; ++units) {
    Room* const first = MakePtr<Room>().Get();
    const WeakPtr second = first->next = MakePtr<Room>();
    std::uintptr_t stack[] = {WordOf(first->seats.data())};
    inspector.SetStack(stack);
    inspector.StartCycle(MovePolicy::kNone);
    for (std::size_t done = 0; done < units; ++done) inspector.StepWork(1);
    marking = inspector.GetPhase() <= Phase::kMark ? 1 : 0;
    stack[0] = WordOf(Inspector::Peek(first->next)->seats.data());
    first->next = nullptr;
    StepWholeCycle();
    ASSERT_TRUE(second) << units;
    inspector.SetStack({});
    CollectExactly();
  }
}

TEST_F(BorrowScanTest, ABorrowMayBeReachedThroughAWeakPointerAtAnyPoint) {
  for (std::size_t units = 0;; ++units) {
    const WeakPtr first = MakePtr<Room>();
    const WeakPtr second = first.Lock()->next = MakePtr<Room>();
    const RootPtr in_another_pool = MakePtr<Library>();
    std::uintptr_t stack[] = {WordOf(in_another_pool->text.data())};
    inspector.SetStack(stack);
    inspector.StartCycle(MovePolicy::kNone);
    for (std::size_t done = 0; done < units; ++done) inspector.StepWork(1);
    if (inspector.GetPhase() > Phase::kMark) return inspector.SetStack({});
    stack[0] = WordOf(std::exchange(first.Lock()->next, nullptr)->seats.data());
    StepWholeCycle();
    EXPECT_TRUE(second) << units;
    inspector.SetStack({});
    CollectExactly();
  }
}

// These use the real stack.
class BorrowLoopTest : public testing::Test {
 protected:
  // A range that names only the elements.
  template <class Member>
  auto Borrowed(Member Library::* member) {
    return Only([&] {
      const ObjectPtr library = MakePtr<Library>();
      owner_ = library;
      return std::ranges::subrange((*library).*member);
    });
  }

  bool OwnerSurvivesACollection() {
    ScrubStack();
    Collect({.move_all = true});
    return static_cast<bool>(owner_);
  }

  ScopedHeap heap_;
  WeakPtr<Library> owner_;
};

TEST_F(BorrowLoopTest, ALoopReadsAndAssignsElementsWhoseOwnerNothingNames) {
  int sum = 0;
  for (ObjectPtr<Leaf>& leaf : Borrowed(&Library::leaves)) {
    ASSERT_TRUE(OwnerSurvivesACollection());
    Only([&] { leaf = MakePtr<Leaf>(10 * leaf->value); });
    ASSERT_TRUE(OwnerSurvivesACollection());
    sum += leaf->value;
  }
  EXPECT_EQ(sum, 60);
}

TEST_F(BorrowLoopTest, SoDoLoopsOverNodesAndBlocks) {
  int sum = 0;
  for (const int& number : Borrowed(&Library::forward)) {
    ASSERT_TRUE(OwnerSurvivesACollection());
    sum += number;
  }
  for (const int& number : Borrowed(&Library::deque)) {
    ASSERT_TRUE(OwnerSurvivesACollection());
    sum += number;
  }
  EXPECT_EQ(sum, 12);
}

TEST_F(BorrowLoopTest, AStringViewHoldsItsOwner) {
  const std::string_view view(Borrowed(&Library::text).data(), 100);
  ASSERT_TRUE(OwnerSurvivesACollection());
  EXPECT_EQ(view, std::string(100, 'x'));
}

}  // namespace
}  // namespace Memory::Testing
