#include <array>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Ptr = ObjectPtr<Leaf>;

// Stands for a type from another library, which cannot be edited.
struct Foreign {
  std::vector<Ptr> slots;
};

}  // namespace
}  // namespace Memory::Testing

template <>
struct Memory::Reflection::Tracing<Memory::Testing::Foreign> {
  static constexpr bool kMovable = true;
  static void Trace(Testing::Foreign& foreign, Tracer& trace) { trace(foreign.slots); }
};

namespace Memory::Testing {
namespace {

Ptr New(int value) { return MakePtr<Leaf>(value); }

class TracerTest : public HeapTest {
 protected:
  // `pick` gives the pointers in the object, which alone hold the leaves 1, 2, 3...
  template <class T, class Pick>
  void ExpectTraced(const RootPtr<T>& root, std::size_t leaves, const Pick& pick) {
    Churn([&] {
      const std::vector<Ptr> found = pick(*root);
      ASSERT_EQ(found.size(), leaves);
      for (int index = 0; const Ptr& leaf : found) EXPECT_EQ(leaf->value, ++index);
    });
    EXPECT_EQ(LiveObjects(), leaves + 1);
    EXPECT_GE(GetStats().moved_objects, 4 * leaves);
  }
};

struct Inner {
  Ptr pointer;
  MEMORY_REFLECT(Inner, pointer);
};

TEST_F(TracerTest, FollowsNestedStructsArraysAndConstMembers) {
  struct Outer {
    Inner inner;
    Ptr grid[2][2];
    std::array<Inner, 2> row;
    const Ptr fixed = New(4);
    MEMORY_REFLECT(Outer, inner, grid, row, fixed);
    MEMORY_MOVABLE(Outer);
  };
  const RootPtr root = MakePtr<Outer>();
  root->inner.pointer = New(1);
  root->grid[1][1] = New(2);
  root->row[1].pointer = New(3);
  ExpectTraced(root, 4, [](Outer& outer) {
    return std::vector{outer.inner.pointer, outer.grid[1][1], outer.row[1].pointer, outer.fixed};
  });
}

TEST_F(TracerTest, FollowsSequencesAndAdaptors) {
  struct Lists {
    std::vector<Ptr> vector{New(1)};
    std::deque<Ptr> deque{New(2)};
    std::list<Ptr> list{New(3)};
    std::forward_list<Ptr> forward{New(4)};
    std::queue<Ptr> queue;
    std::stack<Ptr> stack;
    std::priority_queue<Ptr> heap;
    MEMORY_REFLECT(Lists, vector, deque, list, forward, queue, stack, heap);
    MEMORY_MOVABLE(Lists);
  };
  const RootPtr root = MakePtr<Lists>();
  root->queue.push(New(5));
  root->stack.push(New(6));
  root->heap.push(New(7));
  ExpectTraced(root, 7, [](Lists& all) {
    return std::vector{all.vector[0],     all.deque[0],    all.list.front(), all.forward.front(),
                       all.queue.front(), all.stack.top(), all.heap.top()};
  });
}

TEST_F(TracerTest, FollowsKeysAndValues) {
  struct Tables {
    std::map<Ptr, Ptr> map{{New(1), New(2)}};
    std::multimap<int, Ptr> multimap{{0, New(3)}};
    std::set<Ptr> set{New(4)};
    std::multiset<Ptr> multiset{New(5)};
    std::unordered_map<Ptr, Ptr> hashed{{New(6), New(7)}};
    std::unordered_multimap<int, Ptr> multihashed{{0, New(8)}};
    std::unordered_set<Ptr> bag{New(9)};
    std::unordered_multiset<Ptr> multibag{New(10)};
    MEMORY_REFLECT(Tables, map, multimap, set, multiset, hashed, multihashed, bag, multibag);
    MEMORY_MOVABLE(Tables);
  };
  ExpectTraced(RootPtr(MakePtr<Tables>()), 10, [](Tables& all) {
    const Ptr key = all.map.begin()->first;
    const Ptr hashed_key = all.hashed.begin()->first;
    return std::vector{key,
                       all.map.at(key),
                       all.multimap.begin()->second,
                       *all.set.begin(),
                       *all.multiset.begin(),
                       hashed_key,
                       all.hashed.at(hashed_key),
                       all.multihashed.begin()->second,
                       *all.bag.begin(),
                       *all.multibag.begin()};
  });
}

TEST_F(TracerTest, FollowsWrappersAndPassesOverEmptyOnes) {
  struct Wrappers {
    std::optional<Ptr> some = New(1);
    std::optional<Ptr> none;
    std::variant<std::uint64_t, Ptr> pointer = New(2);
    std::variant<std::uint64_t, Ptr> number = std::uint64_t{0x1234};
    std::pair<int, Ptr> pair{0, New(3)};
    std::tuple<Ptr, std::string, Ptr> tuple{New(4), "text", New(5)};
    std::unique_ptr<Inner> owned = std::make_unique<Inner>(New(6));
    std::unique_ptr<Inner> unowned;
    MEMORY_REFLECT(Wrappers, some, none, pointer, number, pair, tuple, owned, unowned);
    MEMORY_MOVABLE(Wrappers);
  };
  ExpectTraced(RootPtr(MakePtr<Wrappers>()), 6, [](Wrappers& all) {
    return std::vector{*all.some,         get<Ptr>(all.pointer), all.pair.second,
                       get<0>(all.tuple), get<2>(all.tuple),     all.owned->pointer};
  });
}

TEST_F(TracerTest, FollowsAnyNestingWithNoClassAroundIt) {
  using Choice = std::variant<std::monostate, std::list<std::pair<int, std::array<Inner, 2>>>>;
  using Nest = std::map<std::string, std::vector<std::optional<Choice>>>;
  const RootPtr root = MakePtr<Movable<Nest>>();
  root->value["key"].emplace_back(std::in_place)->emplace<1>(1).front().second[1].pointer = New(1);
  ExpectTraced(root, 1, [](Movable<Nest>& nest) {
    return std::vector{get<1>(*nest.value["key"][0]).front().second[1].pointer};
  });
}

struct Tree {
  Ptr leaf;
  std::vector<Tree> children;
  std::unique_ptr<Tree> sibling;
  MEMORY_REFLECT(Tree, leaf, children, sibling);
  MEMORY_MOVABLE(Tree);
};

TEST_F(TracerTest, FollowsATypeThatContainsItself) {
  const RootPtr root = MakePtr<Tree>();
  (root->children.emplace_back().sibling = std::make_unique<Tree>())->leaf = New(1);
  ExpectTraced(root, 1, [](Tree& tree) { return std::vector{tree.children[0].sibling->leaf}; });
}

TEST_F(TracerTest, FollowsTheCustomisationPointPastOneBatch) {
  constexpr int kLeaves = 1000;
  const RootPtr root = MakePtr<Movable<std::optional<Foreign>>>(Foreign());
  for (int value = 1; value <= kLeaves; ++value) root->value->slots.push_back(New(value));
  const std::uintptr_t before = PlaceOf(root);
  CollectExactly();
  EXPECT_NE(PlaceOf(root), before);
  ExpectTraced(root, kLeaves, [](auto& foreign) { return foreign.value->slots; });
}

TEST_F(TracerTest, AContainerThatChangesHandsInMidMarkingIsSeen) {
  using Bag = std::vector<Ptr>;
  const RootPtr<std::pair<Bag, ObjectPtr<Bag>>> root = MakePtr<std::pair<Bag, ObjectPtr<Bag>>>();
  root->second = MakePtr<Bag>(1, New(1));
  StepUntil(Phase::kMark);
  root->first.swap(*root->second);
  root->second = nullptr;
  StepWholeCycle();
  ExpectTraced(root, 1, [](auto& pair) { return pair.first; });
}

TEST_F(TracerTest, CountsWhatContainersOwn) {
  constexpr std::size_t kBytes = 100'000;
  const RootPtr root = MakePtr<std::vector<std::string>>(40, std::string(kBytes, 'x'));
  CollectExactly();
  EXPECT_GE(GetStats().external_bytes, 40 * kBytes);
  EXPECT_LT(GetStats().external_bytes, 41 * kBytes);
}

class Secretive : public Inner, public virtual Leaf {
 public:
  [[nodiscard]] const void* NameAddress() const { return &name_; }

 private:
  char flag_ = 0;
  std::string name_;
  MEMORY_REFLECT_DERIVED(Secretive, (Inner, Leaf), flag_, name_);
};

TEST(TypeInfoTest, DescribesAClassWithPrivateMembers) {
  const Reflection::TypeInfo& type = Reflection::GetTypeInfo<const Secretive>();
  EXPECT_TRUE(type.name.ends_with("::Secretive")) << type.name;
  EXPECT_EQ(type.size, sizeof(Secretive));
  EXPECT_EQ(type.alignment, alignof(Secretive));
  EXPECT_NE(type.destructor, nullptr);
  ASSERT_EQ(type.bases.size(), 2);
  EXPECT_EQ(type.bases[0].type, &Reflection::GetTypeInfo<Inner>());
  EXPECT_FALSE(type.bases[0].is_virtual);
  EXPECT_TRUE(type.bases[1].is_virtual);
  EXPECT_EQ(type.bases[1].type->destructor, nullptr);

  ASSERT_EQ(type.GetProperties().size(), 2);
  const Reflection::PropertyInfo& name = type.GetProperties()[1];
  EXPECT_EQ(name.name, "name_");
  EXPECT_EQ(name.type, &Reflection::GetTypeInfo<std::string>());
  const Secretive object;
  EXPECT_EQ(reinterpret_cast<const char*>(&object) + name.GetPropertyOffset(),
            object.NameAddress());
}

struct ConvertsToAnything {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

TEST(TypeInfoTest, AClassThatConvertsToAnythingIsNotTakenForReflected) {
  EXPECT_EQ(Reflection::GetTypeInfo<ConvertsToAnything>().shape, Reflection::Shape::kOpaque);
}

template <class Payload>
struct Comb {
  ~Comb() {
    while (next != nullptr) next = std::move(next->next);
  }
  std::unique_ptr<Comb> tooth;
  std::unique_ptr<Comb> next;
  Payload payload{};
  MEMORY_REFLECT(Comb, tooth, next, payload);
};

template <class Payload>
Comb<Payload>& Lengthen(Comb<Payload>& first, int links = 200000) {
  Comb<Payload>* last = &first;
  for (int link = 0; link < links; ++link) {
    last->tooth = std::make_unique<Comb<Payload>>();
    last->next = std::make_unique<Comb<Payload>>();
    last = last->next.get();
  }
  return *last;
}

using DeepTracingTest = HeapTest;

TEST_F(DeepTracingTest, ALongListOfUniquePtrsDoesNotOverflowTheStack) {
  const RootPtr plain = MakePtr<Comb<int>>();
  const RootPtr traced = MakePtr<Comb<ObjectPtr<int>>>();
  Lengthen(*plain);
  auto& last = Lengthen(*traced);
  last.payload = MakePtr<int>(7);
  CollectExactly();
  EXPECT_EQ(*last.payload, 7);
}

TEST_F(DeepTracingTest, NorDoesOneThatComesAfterManyOthers) {
  const PinnedPtr first = MakePtr<Comb<ObjectPtr<int>>>();
  Comb<ObjectPtr<int>>* spine = first.Get();
  for (int branch = 0; branch < 50; ++branch, spine = spine->next.get()) {
    Lengthen(*spine, 1);
    Lengthen(*spine->tooth, 100);
  }
  auto& last = Lengthen(*spine);
  last.payload = MakePtr<int>(7);
  CollectExactly();
  EXPECT_EQ(*last.payload, 7);
}

}  // namespace
}  // namespace Memory::Testing
