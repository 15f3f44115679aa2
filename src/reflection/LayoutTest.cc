// Move rules for classes whose layout, and not only whose traits, decides the matter.

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <queue>
#include <string>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Reflection::MoveKind;
using Reflection::StayReason;

template <class T>
StayReason ReasonFor() {
  return Reflection::GetTypeInfo<T>().GetMoveRule().reason;
}

using LayoutTest = HeapTest;

class PartlyListed {
  std::string listed_;
  std::string left_out_;
  MEMORY_REFLECT(PartlyListed, listed_);
  MEMORY_MOVABLE(PartlyListed);
};

TEST_F(LayoutTest, RoomThatNoAlignmentExplainsIsAnUnlistedMember) {
  struct alignas(64) Padded {
    explicit Padded(int /*not an aggregate*/) {}
    std::string name;
    MEMORY_REFLECT(Padded, name);
    MEMORY_MOVABLE(Padded);
  };
  struct alignas(64) PaddedAggregate {
    std::string name;
    MEMORY_REFLECT(PaddedAggregate, name);
    MEMORY_MOVABLE(PaddedAggregate);
  };
  EXPECT_EQ(ReasonFor<PartlyListed>(), StayReason::kUnlistedMembers);
  EXPECT_EQ(ReasonFor<Padded>(), StayReason::kUnlistedMembers);
  EXPECT_EQ(Explain(ReasonFor<PaddedAggregate>()), "moves");
}

struct Handle {
  ~Handle() { ++closed; }
  static inline int closed = 0;
  int descriptor = 3;
};
struct Tag {};
struct Named {
  std::string name = "short";
  MEMORY_REFLECT(Named, name);
  MEMORY_MOVABLE(Named);
};
struct Guarded {
  ~Guarded() {}  // So it has no move constructor.
  std::string text = "guarded";
  MEMORY_REFLECT(Guarded, text);
};
struct Everything : Handle, Tag {
  Handle second;
  std::mutex mutex;
  std::string names[2] = {"a", "b"};
  Named named;
  Guarded guarded;
  std::queue<int> queue;
  MEMORY_REFLECT_DERIVED(Everything, (Handle, Tag), second, mutex, names, named, guarded, queue);
  MEMORY_MOVABLE(Everything);
};

TEST_F(LayoutTest, ADeclaredClassMovesEachKindOfBaseAndMember) {
  Handle::closed = 0;
  RootPtr root = MakePtr<Everything>();
  root->queue.push(4);
  const std::uintptr_t before = PlaceOf(root);
  CollectExactly();
  EXPECT_NE(PlaceOf(root), before);
  Churn([&] {
    EXPECT_EQ(root->names[0] + root->names[1] + root->named.name + root->guarded.text,
              "abshortguarded");
    EXPECT_EQ(root->queue.front(), 4);
    EXPECT_EQ(Handle::closed, 0);
  });
  root.Reset();
  CollectExactly();
  EXPECT_EQ(Handle::closed, 2);
}

TEST_F(LayoutTest, NoDeclarationMovesWhatCouldHideAString) {
  struct Opaque {
    std::string name;
  };
  struct Holder {
    Opaque opaque;
    MEMORY_REFLECT(Holder, opaque);
    MEMORY_MOVABLE(Holder);
  };
  struct Wrapping {
    std::optional<Opaque> opaque;
    MEMORY_REFLECT(Wrapping, opaque);
    MEMORY_MOVABLE(Wrapping);
  };
  struct Deriving : Opaque {
    MEMORY_REFLECT_DERIVED(Deriving, (Opaque));
    MEMORY_MOVABLE(Deriving);
  };
  EXPECT_EQ(ReasonFor<Holder>(), StayReason::kNotReflected);
  EXPECT_EQ(ReasonFor<Wrapping>(), StayReason::kNotReflected);
  EXPECT_EQ(ReasonFor<Deriving>(), StayReason::kNotReflected);
}

TEST_F(LayoutTest, ElementsOutOfLineNeedNoMoveConstructor) {
  EXPECT_EQ(ReasonFor<Movable<std::vector<Guarded>>>(), StayReason::kNone);
  EXPECT_EQ(Reflection::GetTypeInfo<Movable<std::queue<int>>>().GetMoveRule().kind,
            MoveKind::kBytes);
}

struct Actor {
  virtual ~Actor() = default;
  MEMORY_REFLECT(Actor);
  MEMORY_MOVABLE(Actor);
};
struct Secretive : virtual Actor {
  std::string left_out = "short";
  MEMORY_REFLECT_DERIVED(Secretive, (Actor));
};

TEST_F(LayoutTest, AMemberLeftOutBesideAVirtualBaseIsFoundOnTheFirstObject) {
  const RootPtr root = MakePtr<Secretive>();
  const std::uintptr_t before = PlaceOf(root);
  Churn([&] { EXPECT_EQ(PlaceOf(root), before); });
  EXPECT_EQ(GetCollector().GetTypeStats().front().move_rule.reason, StayReason::kUnlistedMembers);
}

#if MEMORY_CHECKED
TEST_F(LayoutTest, ASelfPointerIsFoundWhetherListedOrNot) {
  struct Listed {
    int* at = &value;
    int value = 0;
    MEMORY_REFLECT(Listed, at, value);
    MEMORY_MOVABLE(Listed);
  };
  struct Unlisted {
    int* at = &value;
    int value = 0;
    MEMORY_REFLECT(Unlisted, value);
    MEMORY_MOVABLE(Unlisted);
  };
  const auto move = [](const auto& /*root*/) { CollectExactly(); };
  const char* const kMessage = "isted has moved, and its pointer at offset 0 still points into";
  EXPECT_DEATH(move(RootPtr(MakePtr<Listed>())), kMessage);
  EXPECT_DEATH(move(RootPtr(MakePtr<Unlisted>())), kMessage);
}
#endif

}  // namespace
}  // namespace Memory::Testing
