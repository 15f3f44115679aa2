// The scene that holds types of many shapes to the rules in docs/collector-types.md.

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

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
// A standard wrapper cannot move it without running its destructor.
struct Farewell {
  ~Farewell() {}  // NOLINT(modernize-use-equals-default): as for Closer.

  std::string words;
  MEMORY_REFLECT(Farewell, words);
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

// Its destructor does not stop it from moving as bytes.
struct Number {
  [[nodiscard]] bool Intact() const { return closer.handle == 1; }

  Closer closer = {1};
  MEMORY_REFLECT(Number, closer);
  MEMORY_MOVABLE(Number);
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

void JudgeWrappedDestructors(Scene& scene) {
  Judge<Declared<std::optional<Farewell>>, kStaysPut, kNoMoveConstructor>(scene);
  Judge<Declared<std::pair<Closer, std::string>>, kStaysPut, kNoMoveConstructor>(scene);
}

constexpr void (*kJudges[])(Scene&) = {
    Judge<Declared<Fixture>, kStaysPut, kDeclaredImmovable>,
    Judge<Declared<std::vector<Fixture>>, kMemberwise>,
    Judge<Declared<std::vector<std::function<void()>>>, kStaysPut, kCallback>,
    Judge<Text, kStaysPut, kNotDeclaredMovable>,
    Judge<Declared<Opaque>, kStaysPut, kNotReflected>,
    Judge<Number, kBytes>,
    Judge<Declared<Partial>, kStaysPut, kUnlistedMembers>,
    JudgeWrappedDestructors,
    Judge<Declared<std::vector<Farewell>>, kMemberwise>,
    Judge<Declared<Farewell>, kMemberwise>,
    Judge<Declared<std::optional<Text>>, kMemberwise>,
    Judge<Declared<std::unique_ptr<Part>>, kMemberwise>,
    Judge<Declared<std::vector<std::chrono::seconds>>, kMemberwise>,
    Judge<Declared<Tree>, kMemberwise>,
    Judge<Row, kMemberwise>,
    Judge<Heir, kStaysPut, kNotDeclaredMovable>,
    Judge<Diamond, kMemberwise>,
};

}  // namespace

void PlayRules(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  kJudges[size % std::size(kJudges)](scene);
}

}  // namespace Models
