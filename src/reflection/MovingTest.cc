#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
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

TEST_F(MovingTest, PlainDataMovesAsBytesWithOrWithoutReflection) {
  struct Point {
    double x, y;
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
  };
  const RootPtr record = MakePtr<Record>();
  EXPECT_EQ(Observe(record).kind, MoveKind::kMoveConstructor);
  Churn([&] {
    EXPECT_STREQ(record->name.c_str(), "short");
    EXPECT_EQ(record->list, (std::list{1, 2}));
    EXPECT_EQ(*record->map.rbegin(), (std::pair<const int, int>(1, 2)));
  });
}

TEST_F(MovingTest, AMoveConstructorMayMendASelfPointer) {
  struct Cursor {
    Cursor() = default;
    Cursor(Cursor&& other) noexcept : value(other.value) {}
    int value = 7;
    int* at = &value;
    MEMORY_REFLECT(Cursor, value, at);
  };
  const RootPtr cursor = MakePtr<Cursor>();
  EXPECT_EQ(Observe(cursor).kind, MoveKind::kMoveConstructor);
  EXPECT_EQ(cursor->at, &cursor->value);
}

TEST_F(MovingTest, ImmovableIsInheritedAndBindsWhatContainsIt) {
  struct Derived : Anchor {
    MEMORY_REFLECT_DERIVED(Derived, (Anchor));
    MEMORY_MOVABLE(Derived);
  };
  struct Holder {
    Anchor anchor;
    MEMORY_REFLECT(Holder, anchor);
  };
  ExpectStays<Anchor>(StayReason::kDeclaredImmovable);
  ExpectStays<Derived>(StayReason::kDeclaredImmovable);
  ExpectStays<Holder, Anchor>(StayReason::kDeclaredImmovable);
  EXPECT_TRUE(Observe(RootPtr(MakePtr<std::vector<Anchor>>(1))).Moves());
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
  };
  ExpectStays<Opaque>(StayReason::kNotReflected);
  ExpectStays<Partial>(StayReason::kUnlistedMembers);
  ExpectStays<InPadding>(StayReason::kUnlistedMembers);
}

TEST_F(MovingTest, AMoveConstructorMustBeRealAndNothrow) {
  struct Throwing {
    Throwing() = default;
    Throwing(Throwing&& /*other*/) noexcept(false) {}
    MEMORY_REFLECT(Throwing);
  };
  struct Door {
    File file;
    std::string name;
    MEMORY_REFLECT(Door, file, name);
  };
  ExpectStays<Throwing>(StayReason::kNoMoveConstructor);
  File::closed = 0;
  ExpectStays<Door, File>(StayReason::kNoMoveConstructor);
  EXPECT_EQ(File::closed, 0);
  CollectExactly();
  EXPECT_EQ(File::closed, 1);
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
  ExpectStays<Door, File>(StayReason::kNoMoveConstructor);
}

// The checked build once took what a block's last user left in it for a stale self-pointer.
TEST_F(MovingTest, ResidueInAnUninitialisedBufferIsNoSelfPointer) {
  struct Buffer {
    Buffer() {}  // NOLINT(modernize-use-equals-default): leaves the words alone.
    std::uintptr_t words[32];
  };
  for (const char* path : {"a type's first allocation", "the inline one"}) {
    const RootPtr keeps_the_pool = MakePtr<Link>();
    for (int count = 0; count < 100; ++count) {
      const ObjectPtr garbage = MakePtr<void*>();
      *garbage = garbage.Get();
    }
    inspector.Collect(false, MovePolicy::kNone);
    const RootPtr opens_the_gap = MakePtr<Link>();
    EXPECT_EQ(Observe(RootPtr(MakePtr<Buffer>())).kind, MoveKind::kBytes) << path;
  }
}

TEST_F(MovingTest, AnOwnerWhosePartsMayPointBackStaysPut) {
  struct Component {
    void* owner;
  };
  struct Owner {
    std::unique_ptr<Component> component;
    MEMORY_REFLECT(Owner, component);
  };
  struct Declared {
    std::vector<const char*> names;
    MEMORY_REFLECT(Declared, names);
    MEMORY_MOVABLE(Declared);
  };
  ExpectStays<Owner, std::unique_ptr<Component>>(StayReason::kHiddenRawPointer);
  ExpectStays<std::vector<void*>>(StayReason::kHiddenRawPointer);
  EXPECT_TRUE(Observe(RootPtr(MakePtr<Declared>())).Moves());
  EXPECT_TRUE(Observe(RootPtr(MakePtr<std::vector<std::chrono::seconds>>())).Moves());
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
