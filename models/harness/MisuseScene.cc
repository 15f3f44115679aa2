// The scene that commits a misuse, which the checked build must name. None of them reads stale
// memory if it goes unnamed, so that no sanitizer stops the child in the library's place.

#include <array>
#include <cstdio>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "models/harness/Costs.h"
#include "models/harness/LastWords.h"
#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::KeepAlive;
using Memory::MakePtr;
using Memory::MovePolicy;
using Memory::ObjectPtr;
using Memory::PinnedPtr;
using Memory::RootPtr;

// What a child says when a design that need not move objects left it no way to go wrong.
constexpr char kNotCommitted[] = "nothing moved";

struct Forgetful {
  ObjectPtr<Bead> listed;
  ObjectPtr<Bead> forgotten;
  MEMORY_REFLECT(Forgetful, listed);
};
struct Inward {
  int value = 0;
  int* at = &value;
  MEMORY_MOVABLE(Inward);
};
struct Clingy {
  RootPtr<Clingy> root;
  MEMORY_REFLECT(Clingy, root);
};

// A copy that has missed a safe point, though its target is still in place.
struct Stray {
  Stray() { Memory::Collect(); }

  PinnedPtr<Bead> target = MakePtr<Bead>();
  std::vector<ObjectPtr<Bead>> copies = {target};
};

void UseUnlistedMember(Scene& /*scene*/) {
  const PinnedPtr<Bead> bead = MakePtr<Bead>();
  const RootPtr<Forgetful> holder = MakePtr<Forgetful>(Forgetful{bead, bead});
  Memory::Collect();
  KeepAlive(holder->forgotten.Get());
}

void UseStray(Scene& /*scene*/) { KeepAlive(Stray().copies[0].Get()); }

// An injected stack has no places, so it would excuse every copy that names its targets.
void UseStrayWhoseTargetIsOnTheStack(Scene& /*scene*/) {
  const Memory::ScopedHeap with_the_real_stack({}, Memory::Tuning{});
  const Stray stray;
  const ObjectPtr<Bead> local = stray.target;
  Memory::Collect();
  KeepAlive(stray.copies[0].Get());
  KeepAlive(local);
}

void StoreStray(Scene& /*scene*/) {
  const Stray stray;
  const RootPtr<Bead> holder = MakePtr<Bead>();
  holder->next = stray.copies[0];
  Memory::Collect();
}

void StepWhereForbidden(Scene& /*scene*/) {
  const Memory::NoSafePointScope scope;
  Memory::Step();
}

[[gnu::noinline, gnu::no_sanitize_address]] void WriteUnchecked(size_t* place) { *place = 1; }

void WriteToOldPlace(Scene& scene) {
  const RootPtr<Bead> bead = MakePtr<Bead>();
  size_t* const hidden = &bead->number;
  scene.Cycle(MovePolicy::kAll);
  if (IsWaived(Cost::kMoving) && hidden == &bead->number) std::fputs(kNotCommitted, stderr);
  WriteUnchecked(hidden);
  scene.Cycle(MovePolicy::kNone);
}

void MoveSelfPointer(Scene& /*scene*/) {
  const RootPtr<Inward> object = MakePtr<Inward>();
  Memory::Collect({.move_all = true});
  if (IsWaived(Cost::kMoving) && object->at == &object->value) std::fputs(kNotCommitted, stderr);
}

void LeakRoot(Scene& /*scene*/) {
  const ObjectPtr<Clingy> object = MakePtr<Clingy>();
  object->root = object;
  Memory::Collect();
}

void CapturePointer(Scene& /*scene*/) {
  const PinnedPtr<Bead> bead = MakePtr<Bead>();
  const RootPtr callback =
      MakePtr<Memory::Function<void()>>([copy = ObjectPtr<Bead>(bead)] { KeepAlive(copy.Get()); });
  Memory::Collect();
  (*callback)();
}

void UseStrayAfterYoungCycle(Scene& scene) {
  const std::vector<ObjectPtr<Bead>> copies = {MakePtr<Bead>()};
  const RootPtr<Bead> target = copies[0];
  scene.inspector.StartYoungCycle();
  scene.FinishCycle();
  KeepAlive(copies[0].Get());
}

void PointIntoAnotherHeap(Scene& /*scene*/) {
  const RootPtr<Bead> outer = MakePtr<Bead>();
  const Memory::ScopedHeap heap;
  const RootPtr<Bead> inner = MakePtr<Bead>();
  inner->next = outer;
  Memory::Collect();
}

void CollectOuterHeap(Scene& scene) {
  const Memory::ScopedHeap heap;
  scene.collector.Collect();
}

void IndexPastTheEnd(Scene& /*scene*/) {
  Memory::Vector<int> numbers(3);
  numbers.pop_back();
  KeepAlive(&numbers[2]);
}

void PopFromEmpty(Scene& /*scene*/) {
  Memory::Vector<int> numbers(1);
  numbers.pop_back();
  numbers.pop_back();
}

struct Misuse {
  void (*commit)(Scene& scene);
  std::string_view fault;
  std::string_view advice;
  bool stops = true;  // Otherwise it is a warning.
};

constexpr Misuse kMisuses[] = {
    {UseUnlistedMember, "Forgetful has an ObjectPtr<", "Add that member to MEMORY_REFLECT"},
    {UseStray, "Bead> was kept where the collector could not see it", "RootPtr"},
    {UseStrayWhoseTargetIsOnTheStack, "Bead> was kept where the collector", "RootPtr"},
    {StoreStray, "Bead holds a copy of an ObjectPtr", "RootPtr"},
    {StepWhereForbidden, "a safe point was reached inside a NoSafePointScope", "End the scope"},
    {WriteToOldPlace, "Bead, was written to through a raw pointer", "Remove MEMORY_MOVABLE"},
    {MoveSelfPointer, "Inward has moved", "Remove MEMORY_MOVABLE"},
    {LeakRoot, "Clingy holds a RootPtr<", "use an ObjectPtr member", false},
    {CapturePointer, "a lambda captured an ObjectPtr<", "Bind"},
    {UseStrayAfterYoungCycle, "Bead> was kept where the collector", "RootPtr"},
    {PointIntoAnotherHeap, "Bead holds an ObjectPtr into another heap", "RootPtr"},
    {CollectOuterHeap, "only this thread's innermost heap", ""},
    {IndexPastTheEnd, "index 2 is outside an array of size 2", ""},
    {PopFromEmpty, "index 0 is outside an array of size 0", ""},
};

// Nothing if there could be no child, or no misuse.
std::optional<bool> IsNamed(World& world, const Misuse& misuse) {
  const std::optional<LastWords> words = HearLastWords([&] {
    Scene scene(world, {});
    misuse.commit(scene);
  });
  if (!words.has_value() || words->text == kNotCommitted) return std::nullopt;
  return words->aborted == misuse.stops && words->text.find(misuse.fault) != std::string::npos &&
         words->text.find(misuse.advice) != std::string::npos;
}

}  // namespace

void PlayMisuse(World& world, size_t size, size_t /*scale*/) {
  // A child would lack the other threads, and perhaps the locks that they hold.
  if (!Memory::kChecked || world.threads.InUse()) return;
  // A fork is slow under a sanitizer, and its outcome does not depend on the program.
  static std::array<std::optional<bool>, std::size(kMisuses)> named;
  const size_t index = size % std::size(kMisuses);
  if (!named[index].has_value()) named[index] = IsNamed(world, kMisuses[index]);
  if (!named[index].value_or(true)) {
    world.Fail(Oracle::kDangling, "a misuse was not reported with \"{}\"", kMisuses[index].fault);
  }
}

}  // namespace Models
