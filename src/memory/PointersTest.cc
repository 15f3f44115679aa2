#include <map>
#include <set>
#include <type_traits>
#include <unordered_set>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

static_assert(sizeof(ObjectPtr<Leaf>) == (kChecked ? 16 : 8));
static_assert(sizeof(RootPtr<Leaf>) == 8 && sizeof(WeakPtr<Leaf>) == 8);
static_assert(!std::is_trivially_copyable_v<ObjectPtr<Leaf>>);
static_assert(std::is_trivially_destructible_v<ObjectPtr<Leaf>>);
static_assert(std::is_nothrow_move_constructible_v<ObjectPtr<Leaf>>);
static_assert(std::is_nothrow_move_constructible_v<RootPtr<Leaf>>);
static_assert(std::is_convertible_v<ObjectPtr<Leaf>, RootPtr<const Leaf>>);
static_assert(!std::is_constructible_v<ObjectPtr<Leaf>, ObjectPtr<const Leaf>>);
static_assert(!std::is_constructible_v<ObjectPtr<Leaf>, ObjectPtr<Link>>);
static_assert(!std::is_constructible_v<ObjectPtr<Leaf>, WeakPtr<Leaf>>);
static_assert(!std::is_constructible_v<ObjectPtr<Leaf>, Leaf*>);

using PointersTest = HeapTest;

struct Actor {
  virtual ~Actor() = default;
  [[nodiscard]] virtual int Power() const = 0;
  ObjectPtr<Leaf> soul = MakePtr<Leaf>(1);
  MEMORY_REFLECT(Actor, soul);
  MEMORY_MOVABLE(Actor);
};
struct Knight : virtual Actor {
  [[nodiscard]] int Power() const override { return soul->value + sword->value; }
  ObjectPtr<Leaf> sword = MakePtr<Leaf>(20);
  MEMORY_REFLECT_DERIVED(Knight, (Actor), sword);
};
struct Healer : virtual Actor {
  ObjectPtr<Healer> Self() { return PtrFromThis(this); }
  ObjectPtr<Leaf> staff = MakePtr<Leaf>(300);
  MEMORY_REFLECT_DERIVED(Healer, (Actor), staff);
};
struct Paladin : Knight, Healer {
  [[nodiscard]] int Power() const override { return Knight::Power() + staff->value; }
  MEMORY_REFLECT_DERIVED(Paladin, (Knight, Healer));
};
static_assert(!std::is_constructible_v<ObjectPtr<Paladin>, ObjectPtr<Knight>>);

TEST_F(PointersTest, NullActsAsAStandardPointerDoes) {
  ObjectPtr<Paladin> pointer;
  EXPECT_TRUE(!pointer && pointer == nullptr && pointer.Get() == nullptr);
  EXPECT_FALSE(ObjectPtr<Healer>(pointer) || ObjectPtr<Actor>(pointer));
  EXPECT_FALSE(Cast<Paladin>(ObjectPtr<Actor>()) || WeakPtr(pointer).Lock());
  EXPECT_TRUE(pointer < MakePtr<Paladin>());
  pointer = MakePtr<Paladin>();
  EXPECT_TRUE(pointer != nullptr && &*pointer == pointer.Get());
  pointer.Reset();
  EXPECT_FALSE(pointer);
}

TEST_F(PointersTest, AnyBaseHoldsTheWholeObject) {
  const RootPtr<Healer> second = MakePtr<Paladin>();
  const RootPtr<const Actor> shared = MakePtr<Paladin>();
  const RootPtr<void> erased = MakePtr<Paladin>();
  Churn([&] {
    EXPECT_EQ(second->Power(), 321);
    EXPECT_EQ(shared->Power(), 321);
    EXPECT_EQ(Cast<Healer>(erased)->Power(), 321);
  });
  EXPECT_EQ(LiveObjects(), 12);
}

TEST_F(PointersTest, AnErasedArrayGivesItsElements) {
  struct alignas(64) Wide {
    MEMORY_MOVABLE(Wide);
  };
  const RootPtr bytes = MakeArray<char>(64);
  const RootPtr wide = MakeArray<Wide>(2);
  const RootPtr<void> erased_bytes = bytes;
  const RootPtr<const void> erased_wide = wide;
  Churn([&] {
    EXPECT_EQ(erased_bytes.Get(), bytes.Get());
    EXPECT_EQ(erased_wide.Get(), wide.Get());
    EXPECT_EQ(StaticCast<char>(erased_bytes).Get(), bytes.Get());
    EXPECT_EQ(StaticCast<char[]>(erased_bytes).size(), 64);
  });
  EXPECT_EQ(ObjectPtr<void>().Get(), nullptr);
}

TEST_F(PointersTest, AStoreThroughAnErasedArrayIsSeen) {
  constexpr std::size_t kCount = 100'000;
  const RootPtr leaves = MakeArray<ObjectPtr<Leaf>>(kCount);
  const PinnedPtr<void> erased = leaves;
  auto* const first = static_cast<ObjectPtr<Leaf>*>(erased.Get());
  CollectExactly();
  first[kCount - 1] = MakePtr<Leaf>(7);
  inspector.StartYoungCycle();
  StepWholeCycle();
  Churn([&] { EXPECT_EQ(leaves[kCount - 1]->value, 7); });
}

struct Drawable;
struct Registered {
  Registered();
  bool is_drawable = false;
  bool is_healer = false;
  MEMORY_REFLECT(Registered, is_drawable, is_healer);
};
struct Drawable : virtual Registered {
  MEMORY_REFLECT_DERIVED(Drawable, (Registered));
};
struct Orc : Drawable {
  MEMORY_REFLECT_DERIVED(Orc, (Drawable));
};
Registered::Registered()
    : is_drawable(Cast<Drawable>(PtrFromThis(this))), is_healer(Cast<Healer>(PtrFromThis(this))) {}

TEST_F(PointersTest, AVirtualBaseCastsItselfBeforeThereIsAVtable) {
  const ObjectPtr orc = MakePtr<Orc>();
  EXPECT_TRUE(orc->is_drawable && !orc->is_healer);
}

TEST_F(PointersTest, CastsAgreeWithTheLanguageThroughStalePointers) {
  const RootPtr holder = MakePtr<ObjectPtr<Healer>>(MakePtr<Paladin>());
  const RootPtr<Actor> plain = MakePtr<Knight>();
  Churn([&] {
    const ObjectPtr<Healer> healer = *holder;
    EXPECT_EQ(Cast<Knight>(healer).Get(), dynamic_cast<Knight*>(healer.Get()));
    EXPECT_EQ(StaticCast<Paladin>(healer).Get(), static_cast<Paladin*>(healer.Get()));
    EXPECT_EQ(ObjectPtr<Actor>(healer).Get(), static_cast<Actor*>(healer.Get()));
    EXPECT_TRUE(Cast<const Paladin>(ObjectPtr<Actor>(healer)) == healer);
    EXPECT_TRUE(healer->Self() == healer);
    EXPECT_FALSE(Cast<Healer>(plain) || Cast<Leaf>(plain));
  });
}

template <int kSide>
struct Side : Link {
  MEMORY_REFLECT_DERIVED(Side, (Link));
};
struct Twice : Side<0>, private Side<1> {
  Link& Hidden() { return static_cast<Side<1>&>(*this); }
  MEMORY_REFLECT_DERIVED(Twice, (Side<0>, Side<1>));
  MEMORY_MOVABLE(Twice);
};

TEST_F(PointersTest, ARepeatedOrPrivateBaseIsTracedAndACastToItIsAmbiguous) {
  const RootPtr twice = MakePtr<Twice>();
  twice->Hidden().next = MakePtr<Link>(2);
  Churn([&] { EXPECT_EQ(twice->Hidden().next->value, 2); });
  EXPECT_FALSE(Cast<Link>(twice));
}

TEST_F(PointersTest, ABaseFarIntoALargeObjectLeadsBackToIt) {
  struct Bulk {
    char bytes[200'000];
  };
  struct Far : Bulk, Link {
    MEMORY_REFLECT_DERIVED(Far, (Bulk, Link));
  };
  const RootPtr<Link> link = MakePtr<Far>();
  link->next = MakePtr<Link>(2);
  Churn([&] {
    EXPECT_EQ(link->next->value, 2);
    EXPECT_TRUE(Cast<Far>(link) == link && StaticCast<Far>(link) == link);
    EXPECT_EQ(std::hash<RootPtr<Link>>()(link), std::hash<ObjectPtr<Far>>()(Cast<Far>(link)));
  });
}

template <std::size_t kBytes>
struct Padding {
  char bytes[kBytes];
};
template <std::size_t kBytes>
struct Padded : Padding<kBytes>, Link {
  MEMORY_REFLECT_DERIVED(Padded, (Padding<kBytes>, Link));
  MEMORY_MOVABLE(Padded);
};

template <std::size_t kBytes>
void ExpectABaseFollowsItsObject(TestHeap& test) {
  const RootPtr holder = MakePtr<Link>();
  for (int value = 0; value < 3; ++value) {
    const ObjectPtr<Link> link = MakePtr<Padded<kBytes>>();
    *link = {value, holder->next};
    holder->next = link;
  }
  const WeakPtr weak = holder->next;
  const std::size_t hash = std::hash<WeakPtr<Link>>()(weak);
  const std::uintptr_t before = PlaceOf(weak);
  test.YoungCycle();
  test.StepWholeCycle();
  EXPECT_NE(PlaceOf(weak), before);
  test.Churn([&] {
    const ObjectPtr whole = Cast<Padded<kBytes>>(holder->next);
    EXPECT_TRUE(whole == weak && whole == StaticCast<Padded<kBytes>>(weak.Lock()));
    EXPECT_EQ(static_cast<Link*>(whole.Get()), holder->next.Get());
    EXPECT_EQ(std::hash<ObjectPtr<Link>>()(holder->next), hash);
    EXPECT_EQ(whole->value * 10 + whole->next->value, 21);
  });
}

TEST_F(PointersTest, ABaseFarIntoASmallObjectFollowsItsMoves) {
  ExpectABaseFollowsItsObject<1008>(*this);  // The last offset that a pointer can hold.
  ExpectABaseFollowsItsObject<1016>(*this);
  ExpectABaseFollowsItsObject<12'000>(*this);
}

TEST_F(PointersTest, EveryByteOfAnArrayCanBeNamedThroughItsMoves) {
  const ObjectPtr bytes = MakeArray<Movable<unsigned char>>(1100);
  std::vector<RootPtr<unsigned char>> named;
  for (auto& byte : bytes) {
    byte.value = static_cast<unsigned char>(named.size());
    named.emplace_back(PtrFromThis(&byte.value));
  }
  Churn([&] {
    for (std::size_t at = 0; at < named.size(); ++at) ASSERT_EQ(*named[at], at % 256) << at;
  });
  EXPECT_EQ(GetStats().moved_objects, 5);
}

// NOLINTBEGIN(bugprone-use-after-move): that state is the subject.
template <class To, class From>
void ExpectMovedFromIsNull() {
  const RootPtr paladin = MakePtr<Paladin>();
  From first = paladin;
  To taker = std::move(first);
  EXPECT_TRUE(first == nullptr && taker == paladin);
  From second = paladin;
  taker = std::move(second);
  EXPECT_TRUE(second == nullptr && taker == paladin);
}

TEST_F(PointersTest, AMovedFromPointerIsNull) {
  ExpectMovedFromIsNull<ObjectPtr<Paladin>, ObjectPtr<Paladin>>();
  ExpectMovedFromIsNull<ObjectPtr<const Healer>, ObjectPtr<Paladin>>();
  ExpectMovedFromIsNull<ObjectPtr<Actor>, RootPtr<Paladin>>();
  ExpectMovedFromIsNull<RootPtr<Knight>, ObjectPtr<Paladin>>();
  ExpectMovedFromIsNull<PinnedPtr<void>, RootPtr<Paladin>>();
  ExpectMovedFromIsNull<WeakPtr<Healer>, WeakPtr<Paladin>>();

  ObjectPtr link = MakePtr<Link>(1, MakePtr<Link>(2));
  // NOLINTNEXTLINE(performance-move-const-arg): that no move happens is the point.
  const WeakPtr<Link> weak = std::move(link);
  ASSERT_TRUE(link && weak == link);
  ObjectPtr<Link>& same = link;
  link = std::move(same);
  link = std::move(link->next);
  EXPECT_EQ(link->value, 2);
  EXPECT_FALSE(weak.Lock()->next);
}
// NOLINTEND(bugprone-use-after-move)

TEST_F(PointersTest, ConstCastNamesTheSameSubobject) {
  const RootPtr<const Healer> healer = MakePtr<Paladin>();
  const RootPtr<const int[]> numbers = MakeArray<int>(2);
  Churn([&] {
    EXPECT_EQ(ConstCast<Healer>(healer).Get(), healer.Get());
    ++ConstCast<int[]>(numbers)[1];
  });
  EXPECT_EQ(numbers[1], 4);
  EXPECT_FALSE(ConstCast<Leaf>(ObjectPtr<const Leaf>()));
}

struct NeverDefined;
template <class T>
struct Box {
  ObjectPtr<T> content;
  ObjectPtr<NeverDefined> opaque;
  MEMORY_REFLECT(Box, content, opaque);
  MEMORY_MOVABLE(Box);
};

TEST_F(PointersTest, ATemplateMayPointToConstAndIncompleteTypes) {
  const RootPtr box = MakePtr<Box<const Leaf>>(MakePtr<const Leaf>(5), nullptr);
  Churn([&] { EXPECT_EQ(box->content->value, 5); });
}

TEST_F(PointersTest, PtrFromThisServesAMemberAndIsNullOutsideTheHeap) {
  const RootPtr<int> member =
      PtrFromThis(&MakePtr<Movable<std::pair<Link, int>>>(std::pair(Link{}, 9))->value.second);
  Churn([&] { EXPECT_EQ(*member, 9); });
  Leaf local;
  EXPECT_FALSE(PtrFromThis(&local));
}

TEST_F(PointersTest, RootsCopyMoveAndLetGo) {
  std::vector<RootPtr<Leaf>> roots;
  constexpr int kMoreThanOneSegment = 9000;
  for (int value = 0; value < kMoreThanOneSegment; ++value) {
    roots.emplace_back(MakePtr<Leaf>(value));  // NOLINT(performance-inefficient-vector-operation)
  }
  RootPtr copy = roots.back();
  const RootPtr taken = std::move(roots[1]);
  EXPECT_FALSE(roots[1]);
  CollectExactly();
  EXPECT_EQ(LiveObjects(), kMoreThanOneSegment);
  roots.clear();
  const RootPtr<Leaf>& same = copy;
  copy = same;
  Churn([&] { EXPECT_EQ(copy->value + taken->value, kMoreThanOneSegment); });
  EXPECT_EQ(LiveObjects(), 2);
}

TEST_F(PointersTest, APinHoldsItsTargetInPlaceUntilItEnds) {
  PinnedPtr pin = MakePtr<Link>(1, MakePtr<Link>(2));
  Link* const raw = pin.Get();
  Churn([&] {
    ASSERT_EQ(pin.Get(), raw);
    EXPECT_EQ(raw->next->value, 2);
  });
  const RootPtr root = pin;
  pin.Reset();
  CollectExactly();
  EXPECT_NE(root.Get(), raw);
}

TEST_F(PointersTest, WeakPointersFollowMovesAndKeepTheirIdentityInDeath) {
  RootPtr paladin = MakePtr<Paladin>();
  const WeakPtr<Healer> first = paladin;
  const WeakPtr<Actor> second = first;
  const WeakPtr<Healer> other = MakePtr<Paladin>();
  const std::unordered_set<WeakPtr<Healer>> seen{first};
  Churn([&] { EXPECT_TRUE(first.Lock() == paladin && second.Lock()->Power() == 321); });
  paladin.Reset();
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 0);
  EXPECT_FALSE(first || first.Lock() || second.Lock());
  EXPECT_TRUE(first == second && first != other);
  EXPECT_TRUE(seen.contains(first) && !seen.contains(other));
}

TEST_F(PointersTest, ExpireNullsWeakPointersAtOnceAndForGood) {
  const RootPtr leaf = MakePtr<Leaf>(3);
  const WeakPtr weak = leaf;
  Expire(leaf);
  EXPECT_FALSE(weak.Lock());
  Churn([&] { EXPECT_TRUE(!weak.Lock() && !WeakPtr(leaf).Lock() && leaf->value == 3); });
}

TEST_F(PointersTest, LockingInMidMarkingKeepsTheTarget) {
  const WeakPtr weak = MakePtr<Link>(1, MakePtr<Link>(2));
  const RootPtr holder = MakePtr<Link>();
  StepUntil(Phase::kMark);
  holder->next = weak.Lock();
  StepWholeCycle();
  EXPECT_EQ(holder->next->next->value, 2);
}

TEST_F(PointersTest, OrderAndHashSurviveMovesWhileSomeCopiesAreStale) {
  struct Index {
    std::set<ObjectPtr<Leaf>> ordered;
    std::unordered_set<ObjectPtr<Leaf>> hashed;
    MEMORY_REFLECT(Index, ordered, hashed);
    MEMORY_MOVABLE(Index);
  };
  const RootPtr index = MakePtr<Index>();
  std::vector<RootPtr<Leaf>> leaves(50);
  for (RootPtr<Leaf>& leaf : leaves) {
    leaf = MakePtr<Leaf>();
    index->ordered.insert(leaf);
    index->hashed.insert(leaf);
  }
  Churn([&] {
    for (const RootPtr<Leaf>& leaf : leaves) {
      ASSERT_TRUE(index->ordered.contains(leaf) && index->hashed.contains(leaf));
      EXPECT_EQ(index->ordered.find(leaf)->Get(), leaf.Get());
    }
  });
}

}  // namespace
}  // namespace Memory::Testing
