// Stores through a raw pointer, which passes no access barrier. Compiled at -O2.

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "memory/testing/HeapTest.h"
#include "memory/testing/Worker.h"

namespace Memory::Testing {
namespace {

using Ptr = ObjectPtr<Leaf>;

constexpr std::size_t kLarge = 3000;

struct Hand {
  Ptr held;
  MEMORY_REFLECT(Hand, held);
};

// It has no standard container, so nothing traces it a second time.
struct Body {
  Ptr member;
  Hand hands[2];
  std::optional<Ptr> optional;
  std::variant<int, Ptr> variant;
  ObjectPtr<const void> erased;
  Vector<Ptr> roomy = Vector<Ptr>(1);
  Vector<Ptr> empty;
  ObjectPtr<Ptr[]> large = MakeArray<Ptr>(kLarge);
  Function<int()> callback;
  MEMORY_REFLECT(Body, member, hands, optional, variant, erased, roomy, empty, large, callback);
};

struct Pack {
  std::vector<Ptr> vector = std::vector<Ptr>(1);
  std::list<Ptr> list;
  std::map<int, Ptr> map;
  std::unique_ptr<Hand> owned;
  MEMORY_REFLECT(Pack, vector, list, map, owned);
};

// What a timer or a coroutine might keep.
struct Raw {
  Body* body;
  Pack* pack;
  Ptr* element;
  Ptr* far_element;
  Ptr* standard_element;
};

struct Store {
  const char* name;
  void (*run)(const Raw& raw, Ptr& leaf);
};

constexpr Store kStores[] = {
    {"copy", [](const Raw& raw, Ptr& leaf) { raw.body->member = leaf; }},
    {"move", [](const Raw& raw, Ptr& leaf) { raw.body->member = std::move(leaf); }},
    {"swap", [](const Raw& raw, Ptr& leaf) { std::swap(leaf, raw.body->member); }},
    {"root", [](const Raw& raw, Ptr& leaf) { raw.body->member = RootPtr(leaf); }},
    {"lock", [](const Raw& raw, Ptr& leaf) { raw.body->member = WeakPtr(leaf).Lock(); }},
    {"this", [](const Raw& raw, Ptr& leaf) { raw.body->member = PtrFromThis(leaf.Get()); }},
    {"placement", [](const Raw& raw, Ptr& leaf) { std::construct_at(&raw.body->member, leaf); }},
    {"convert", [](const Raw& raw, Ptr& leaf) { raw.body->erased = leaf; }},
    {"struct", [](const Raw& raw, Ptr& leaf) { raw.body->hands[1] = Hand{leaf}; }},
    {"optional", [](const Raw& raw, Ptr& leaf) { raw.body->optional = std::optional(leaf); }},
    {"variant", [](const Raw& raw, Ptr& leaf) { raw.body->variant = leaf; }},
    {"element", [](const Raw& raw, Ptr& leaf) { *raw.element = leaf; }},
    {"copy_n", [](const Raw& raw, Ptr& leaf) { std::copy_n(&leaf, 1, raw.far_element); }},
    {"fill_n", [](const Raw& raw, Ptr& leaf) { std::fill_n(raw.far_element - 40, 30, leaf); }},
    {"grow", [](const Raw& raw, Ptr& leaf) { raw.body->empty.push_back(leaf); }},
    {"Vector", [](const Raw& raw, Ptr& leaf) { raw.body->empty = Vector<Ptr>{leaf}; }},
    {"Function",
     [](const Raw& raw, Ptr& leaf) {
       raw.body->callback = Bind([](const Ptr& bound) { return bound->value; }, leaf);
     }},
    {"std element", [](const Raw& raw, Ptr& leaf) { *raw.standard_element = leaf; }},
    {"std::vector", [](const Raw& raw, Ptr& leaf) { raw.pack->vector.push_back(leaf); }},
    {"std::list", [](const Raw& raw, Ptr& leaf) { raw.pack->list.push_front(leaf); }},
    {"std::map", [](const Raw& raw, Ptr& leaf) { raw.pack->map[3] = leaf; }},
    {"unique_ptr",
     [](const Raw& raw, Ptr& leaf) { raw.pack->owned = std::make_unique<Hand>(leaf); }},
};

struct Relay {
  ObjectPtr<Relay> next;
  Ptr leaf;
  MEMORY_REFLECT(Relay, next, leaf);
};

// An old Body and Pack, and an old chain whose end marking reaches last.
class Scene : public TestHeap {
 public:
  Scene() : TestHeap({}, {.slice_bytes = 1 << 16, .keep_pages = true}) {
    for (int length = 0; length < 8; ++length) chain_ = MakePtr<Relay>(chain_, nullptr);
    CollectExactly();
  }

  WeakPtr<Leaf> HangALeafOnTheChain() { return end_->leaf = MakePtr<Leaf>(7); }

  void TakeTheLeaf(const Store& store, bool on_another_thread) {
    const auto take = [&] {
      store.run(raw_, end_->leaf);
      end_->leaf = nullptr;
    };
    on_another_thread ? (void)Worker(take) : take();
    ExpectSoundHeap();
  }

 private:
  RootPtr<Relay> chain_ = MakePtr<Relay>();
  Relay* const end_ = chain_.Get();
  const RootPtr<Body> body_ = MakePtr<Body>();
  const RootPtr<Pack> pack_ = MakePtr<Pack>();
  const Raw raw_{body_.Get(), pack_.Get(), body_->roomy.data(), body_->large.Get() + kLarge - 1,
                 pack_->vector.data()};
};

// The parameter says whether another thread stores.
using BarrierTest = testing::TestWithParam<bool>;
INSTANTIATE_TEST_SUITE_P(Threads, BarrierTest, testing::Bool());

TEST_P(BarrierTest, AYoungCycleKeepsWhatIsStoredInAnOldObject) {
  for (const Store& store : kStores) {
    Scene scene;
    const WeakPtr lost = scene.HangALeafOnTheChain();
    const WeakPtr leaf = scene.HangALeafOnTheChain();
    scene.TakeTheLeaf(store, GetParam());
    scene.YoungCycle();
    EXPECT_FALSE(lost) << store.name;
    scene.Churn([&] { ASSERT_TRUE(leaf && leaf.Lock()->value == 7) << store.name; });
  }
}

TEST_P(BarrierTest, AStoreAtAnyPointOfAMarkingIsSeen) {
  for (const bool young : {false, true}) {
    for (const Store& store : kStores) {
      for (std::size_t units = 0, marking = 1; marking != 0; units += young ? 1 : 3) {
        Scene scene;
        const WeakPtr leaf = scene.HangALeafOnTheChain();
        young ? scene.inspector.StartYoungCycle() : scene.inspector.StartCycle(MovePolicy::kAll);
        for (std::size_t done = 0; done < units; ++done) scene.inspector.StepWork(1);
        marking = scene.inspector.GetPhase() <= Phase::kMark ? 1 : 0;
        scene.TakeTheLeaf(store, GetParam());
        scene.StepWholeCycle();
        scene.YoungCycle();
        ASSERT_TRUE(leaf && leaf.Lock()->value == 7) << store.name << " after " << units;
      }
    }
  }
}

}  // namespace
}  // namespace Memory::Testing
