#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Reflection::GetTypeInfo;
using Reflection::MoveKind;
using Reflection::StayReason;

class MovingTest : public HeapTest {
 protected:
  // The rule that the statistics give, checked against what a collection then does.
  template <class T>
  static Reflection::MoveRule Observe(const RootPtr<T>& root) {
    const std::uintptr_t before = PlaceOf(root);
    CollectExactly();
    for (const TypeStats& entry : GetCollector().GetTypeStats()) {
      if (entry.type != &GetTypeInfo<T>()) continue;
      EXPECT_EQ(entry.objects, 1);
      EXPECT_EQ(entry.bytes, 8 + Detail::RoundUp(sizeof(T), 8));
      EXPECT_EQ(PlaceOf(root) != before, entry.move_rule.Moves()) << entry.type->name;
      return entry.move_rule;
    }
    ADD_FAILURE() << "No statistics for " << GetTypeInfo<T>().name;
    return {};
  }

  template <class T, class Culprit = T>
  static void ExpectStays(StayReason reason) {
    const Reflection::MoveRule rule = Observe(RootPtr(MakePtr<T>()));
    EXPECT_EQ(Explain(rule.reason), Explain(reason)) << GetTypeInfo<T>().name;
    EXPECT_EQ(rule.culprit, &GetTypeInfo<Culprit>()) << GetTypeInfo<T>().name;
  }
};

// Move-then-destroy would close it twice.
struct File {
  ~File() { ++closed; }
  static inline int closed = 0;
  int descriptor = 3;
  MEMORY_REFLECT(File, descriptor);
};

struct Anchor {
  int value = 0;
  MEMORY_REFLECT(Anchor, value);
  MEMORY_IMMOVABLE(Anchor);
};

TEST_F(MovingTest, DeclaredPlainDataMovesAsBytesWithOrWithoutReflection) {
  struct Point {
    double x, y;
    MEMORY_MOVABLE(Point);
  };
  const RootPtr point = MakePtr<Point>(1.0, 2.0);
  EXPECT_EQ(Observe(point).kind, MoveKind::kBytes);
  EXPECT_EQ(point->y, 2.0);
  EXPECT_EQ(Observe(RootPtr(MakePtr<Link>())).kind, MoveKind::kBytes);
}

TEST_F(MovingTest, MembersThatPointIntoThemselvesMoveByConstructor) {
  struct Record {
    std::string name = "short";
    std::list<int> list{1, 2};
    std::map<int, int> map{{1, 2}};
    MEMORY_REFLECT(Record, name, list, map);
    MEMORY_MOVABLE(Record);
  };
  const RootPtr record = MakePtr<Record>();
  EXPECT_EQ(Observe(record).kind, MoveKind::kMemberwise);
  Churn([&] {
    EXPECT_STREQ(record->name.c_str(), "short");
    EXPECT_EQ(record->list, (std::list{1, 2}));
    EXPECT_EQ(*record->map.rbegin(), (std::pair<const int, int>(1, 2)));
  });
}

TEST_F(MovingTest, NothingMovesUnlessItIsDeclaredMovable) {
  struct Plain {
    int value;
  };
  struct Listed {
    std::string name;
    ObjectPtr<Leaf> leaf;
    MEMORY_REFLECT(Listed, name, leaf);
  };
  struct OfMovableParts {
    Leaf leaf;
    MEMORY_REFLECT(OfMovableParts, leaf);
  };
  ExpectStays<int>(StayReason::kNotDeclaredMovable);
  ExpectStays<Plain>(StayReason::kNotDeclaredMovable);
  ExpectStays<Listed>(StayReason::kNotDeclaredMovable);
  ExpectStays<OfMovableParts>(StayReason::kNotDeclaredMovable);
  ExpectStays<std::vector<Leaf>>(StayReason::kNotDeclaredMovable);
}

TEST_F(MovingTest, ImmovableIsInheritedAndBindsWhatContainsIt) {
  struct Derived : Anchor {
    MEMORY_REFLECT_DERIVED(Derived, (Anchor));
    MEMORY_MOVABLE(Derived);
  };
  struct Holder {
    Anchor anchor;
    MEMORY_REFLECT(Holder, anchor);
    MEMORY_MOVABLE(Holder);
  };
  ExpectStays<Anchor>(StayReason::kDeclaredImmovable);
  ExpectStays<Derived>(StayReason::kDeclaredImmovable);
  ExpectStays<Holder, Anchor>(StayReason::kDeclaredImmovable);
  EXPECT_TRUE(Observe(RootPtr(MakePtr<Movable<std::vector<Anchor>>>())).Moves());
}

TEST_F(MovingTest, AStdFunctionKeepsItsOwnerInPlaceWhateverIsDeclared) {
  struct Button {
    std::vector<std::function<void()>> handlers;
    MEMORY_REFLECT(Button, handlers);
    MEMORY_MOVABLE(Button);
  };
  ExpectStays<Button, std::function<void()>>(StayReason::kCallback);
}

TEST_F(MovingTest, WhatReflectionCannotAccountForStaysPut) {
  struct Opaque {
    std::string text;
    MEMORY_MOVABLE(Opaque);
  };
  struct Partial {
    std::string listed;
    std::string unlisted;
    MEMORY_REFLECT(Partial, listed);
    MEMORY_MOVABLE(Partial);
  };
  struct InPadding {
    std::string listed;
    int number = 0;
    File unlisted;
    MEMORY_REFLECT(InPadding, listed, number);
    MEMORY_MOVABLE(InPadding);
  };
  ExpectStays<Opaque>(StayReason::kNotReflected);
  ExpectStays<Partial>(StayReason::kUnlistedMembers);
  ExpectStays<InPadding>(StayReason::kUnlistedMembers);
}

// A standard wrapper can move only by its constructor, which would run its part's code.
TEST_F(MovingTest, AClassWithCodeOfItsOwnMovesAsAMemberButNotInsideAWrapper) {
  struct Door {
    ~Door() { ++File::closed; }
    std::string name;
    MEMORY_REFLECT(Door, name);
  };
  File::closed = 0;
  EXPECT_EQ(Observe(RootPtr(MakePtr<Movable<Door>>())).kind, MoveKind::kMemberwise);
  EXPECT_EQ(File::closed, 0);
  ExpectStays<Movable<std::optional<Door>>, Door>(StayReason::kNoMoveConstructor);
  EXPECT_EQ(File::closed, 1);
  EXPECT_TRUE(Observe(RootPtr(MakePtr<Movable<std::optional<std::string>>>())).Moves());
}

struct Entity {
  virtual ~Entity() = default;
  [[nodiscard]] virtual std::string Describe() const = 0;
  std::string name = "orc";
  MEMORY_REFLECT(Entity, name);
  MEMORY_MOVABLE(Entity);
};
struct Walker : virtual Entity {
  std::deque<int> path{4};
  MEMORY_REFLECT_DERIVED(Walker, (Entity), path);
};
struct Talker : virtual Entity {
  std::map<int, std::string> lines{{4, "hello"}};
  MEMORY_REFLECT_DERIVED(Talker, (Entity), lines);
};
struct Orc final : Walker, Talker {
  [[nodiscard]] std::string Describe() const override { return name + lines.at(path[0]) + tags[1]; }
  File save;
  std::string tags[2] = {"", "!"};
  MEMORY_REFLECT_DERIVED(Orc, (Walker, Talker), save, tags);
};

TEST_F(MovingTest, OneDeclarationMovesAHierarchyAndRunsNoDestructor) {
  File::closed = 0;
  RootPtr orc = MakePtr<Orc>();
  RootPtr<Entity> entity = orc;
  EXPECT_EQ(Observe(orc).kind, MoveKind::kMemberwise);
  Churn([&] { EXPECT_EQ(entity->Describe(), "orchello!"); });
  EXPECT_EQ(File::closed, 0);
  entity = orc = nullptr;
  CollectExactly();
  EXPECT_EQ(File::closed, 1);
}

TEST_F(MovingTest, APlainBaseDoesNotSpeakForItsDerivedClasses) {
  struct Named {
    std::string name;
    MEMORY_REFLECT(Named, name);
    MEMORY_MOVABLE(Named);
  };
  struct Door : Named {
    File file;
    MEMORY_REFLECT_DERIVED(Door, (Named), file);
  };
  ExpectStays<Door>(StayReason::kNotDeclaredMovable);
}

TEST_F(MovingTest, ResidueInAnUninitialisedBufferIsNoSelfPointer) {
  struct Buffer {
    Buffer() {}  // NOLINT(modernize-use-equals-default): leaves the words alone.
    std::uintptr_t words[32];
    MEMORY_MOVABLE(Buffer);
  };
  for (const char* path : {"a type's first allocation", "the inline one"}) {
    const RootPtr keeps_the_pool = MakePtr<Link>();
    for (int count = 0; count < 100; ++count) {
      const ObjectPtr garbage = MakePtr<Movable<void*>>();
      garbage->value = garbage.Get();
    }
    inspector.Collect(false, MovePolicy::kNone);
    const RootPtr opens_the_gap = MakePtr<Link>();
    EXPECT_EQ(Observe(RootPtr(MakePtr<Buffer>())).kind, MoveKind::kBytes) << path;
  }
}

TEST_F(MovingTest, PartsMayPointBackAtAnOwnerThatIsNotDeclaredMovable) {
  struct Owner {
    std::map<int, int> map{{1, 2}};
    std::map<int, int>::iterator cursor = map.end();
    std::unique_ptr<void*> component = std::make_unique<void*>(this);
    MEMORY_REFLECT(Owner, map, cursor, component);
  };
  const RootPtr owner = MakePtr<Owner>();
  Churn(
      [&] { EXPECT_TRUE(owner->cursor == owner->map.end() && *owner->component == owner.Get()); });
  EXPECT_TRUE(Observe(RootPtr(MakePtr<Movable<std::vector<const char*>>>())).Moves());
}

TEST_F(MovingTest, AnArrayMovesOnlyIfItsElementIsDeclaredMovable) {
  const RootPtr bytes = MakeArray<char>(8);
  const RootPtr leaves = MakeArray<Leaf>(8);
  const std::uintptr_t places[] = {PlaceOf(bytes), PlaceOf(leaves)};
  CollectExactly();
  EXPECT_EQ(PlaceOf(bytes), places[0]);
  EXPECT_NE(PlaceOf(leaves), places[1]);
}

struct Customised {
  std::string name = "short";
  MEMORY_MOVABLE(Customised);
};

}  // namespace
}  // namespace Memory::Testing

template <>
struct Memory::Reflection::Tracing<Memory::Testing::Customised> {
  static constexpr bool kMovable = true;
  static void Trace(Testing::Customised& value, Tracer& trace) { trace(value.name); }
};

namespace Memory::Testing {
namespace {

TEST_F(MovingTest, ACustomisedTypeThatIsDeclaredMovableMovesByItsConstructor) {
  const RootPtr root = MakePtr<Customised>();
  EXPECT_EQ(Observe(root).kind, MoveKind::kMoveConstructor);
  EXPECT_EQ(root->name, "short");
}

}  // namespace
}  // namespace Memory::Testing
