// The scene that holds types of many shapes to the rules in docs/collector-types.md.

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::Reflection::MoveKind;
using Memory::Reflection::StayReason;

// Points into itself, so it shows a move that missed it, or one that took it twice.
struct Text {
  [[nodiscard]] bool Intact() const {
    return text == "short" && text.capacity() < sizeof(std::string);
  }

  std::string text = "short";
  MEMORY_REFLECT(Text, text);
};

struct Fixture {
  MEMORY_IMMOVABLE(Fixture);
  int number = 0;
};
struct Opaque {
  std::string text;
};
struct Closer {
  ~Closer() {}  // NOLINT(modernize-use-equals-default): it must not be trivial.

  int handle = 0;
  MEMORY_REFLECT(Closer, handle);
};
struct Part {
  void* owner = nullptr;
  MEMORY_REFLECT(Part, owner);
};
struct Partial {
  std::string listed;
  int unlisted = 0;
  MEMORY_REFLECT(Partial, listed);
};
struct Tree {
  std::vector<Tree> children;
  MEMORY_REFLECT(Tree, children);
};

template <class Member>
struct Holder : Text {
  Member member = {};
  MEMORY_REFLECT_DERIVED(Holder, (Text), member);
};

template <class Member>
struct Declared : Text {
  Member member = {};
  MEMORY_REFLECT_DERIVED(Declared, (Text), member);
  MEMORY_MOVABLE(Declared);
};

struct Row : Declared<Text[3]> {
  [[nodiscard]] bool Intact() const { return member[0].Intact() && member[2].Intact(); }

  MEMORY_REFLECT_DERIVED(Row, (Declared<Text[3]>));
  MEMORY_MOVABLE(Row);
};

// A plain base does not speak for the classes that derive from it.
struct Heir : Declared<int> {
  Closer closer;
  MEMORY_REFLECT_DERIVED(Heir, (Declared<int>), closer);
};

struct Top : Text {
  virtual ~Top() = default;
  MEMORY_REFLECT_DERIVED(Top, (Text));
  MEMORY_MOVABLE(Top);
};
template <int kSide>
struct Arm : virtual Top {
  MEMORY_REFLECT_DERIVED(Arm, (Top));
};
struct Diamond final : Arm<0>, Arm<1> {
  MEMORY_REFLECT_DERIVED(Diamond, (Arm<0>, Arm<1>));
};

template <class T, MoveKind kKind, StayReason kReason = StayReason::kNone>
void Judge(Scene& scene) {
  const Memory::RootPtr<T> object = Memory::MakePtr<T>();
  const Address before = AddressOf(object.Get());
  scene.Collect();
  const bool moved = AddressOf(object.Get()) != before;
  const bool may_move = kKind != MoveKind::kStaysPut;
  scene.Require(may_move || !moved, Oracle::kStructure, "a type moved that may not");
  scene.Require(object->Intact(), Oracle::kGraph, "a move has damaged an object");
  const auto rule = Memory::Reflection::GetTypeInfo<T>().GetMoveRule(object.Get());
  scene.Require(rule.kind == kKind || rule.kind == MoveKind::kStaysPut, Oracle::kStructure,
                "a type moves in a way that is not the documented one");
  scene.RequireThrift(moved == may_move && rule.kind == kKind && rule.reason == kReason,
                      Oracle::kStructure, "a type's rule for moving is not the documented one");
}

using enum MoveKind;
using enum StayReason;

constexpr void (*kJudges[])(Scene&) = {
    Judge<Holder<Fixture>, kStaysPut, kDeclaredImmovable>,
    Judge<Holder<std::vector<Fixture>>, kMoveConstructor>,
    Judge<Declared<std::vector<std::function<void()>>>, kStaysPut, kCallback>,
    Judge<Holder<Opaque>, kStaysPut, kNotReflected>,
    Judge<Declared<Opaque>, kStaysPut, kNotReflected>,
    Judge<Holder<Partial>, kStaysPut, kUnlistedMembers>,
    Judge<Declared<Partial>, kStaysPut, kUnlistedMembers>,
    Judge<Holder<std::optional<Closer>>, kStaysPut, kNoMoveConstructor>,
    Judge<Holder<std::vector<Closer>>, kMoveConstructor>,
    Judge<Declared<Closer>, kMemberwise>,
    Judge<Holder<std::unique_ptr<Part>>, kStaysPut, kHiddenRawPointer>,
    Judge<Declared<std::unique_ptr<Part>>, kMemberwise>,
    Judge<Holder<std::vector<std::chrono::seconds>>, kMoveConstructor>,
    Judge<Holder<Tree>, kMoveConstructor>,
    Judge<Row, kMemberwise>,
    Judge<Heir, kStaysPut, kNoMoveConstructor>,
    Judge<Diamond, kMemberwise>,
};

}  // namespace

void PlayRules(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  kJudges[size % std::size(kJudges)](scene);
}

}  // namespace Models
