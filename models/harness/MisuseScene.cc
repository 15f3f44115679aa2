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

void UseStrayOnceItsTargetIsOnTheStack(Scene& scene) {
  const Stray stray;
  scene.stack[0] = AddressOf(stray.target.Get());
  Memory::Collect();
  KeepAlive(stray.copies[0].Get());
}

void StoreStray(Scene& /*scene*/) {
  const Stray stray;
  const RootPtr<Bead> holder = MakePtr<Bead>();
  holder->next = stray.copies[0];
  Memory::Collect();
}

void ReadThroughHiddenAddress(Scene& scene) {
  const RootPtr<Bag> bag = BagOfPairs(1);
  const Bead* const hidden = bag->beads[0].Get();
  scene.inspector.StartCycle(MovePolicy::kNone);
  KeepAlive(hidden->next.Get());
}

void WriteThroughHiddenAddress(Scene& scene) {
  const RootPtr<Bead> holder = MakePtr<Bead>();
  Bead* const hidden = holder.Get();
  scene.Cycle(MovePolicy::kNone);
  hidden->next = MakePtr<Bead>();
  KeepAlive(holder.Get());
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

void CaptureAddress(Scene& /*scene*/) {
  const RootPtr callback =
      MakePtr<Memory::Function<void()>>([raw = MakePtr<Bead>().Get()] { KeepAlive(raw); });
  Memory::Collect();
  (*callback)();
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
};

constexpr Misuse kMisuses[] = {
    {UseUnlistedMember, "Forgetful has an ObjectPtr<", "Add that member to MEMORY_REFLECT"},
    {UseStray, "Bead> was kept where the collector could not see it", "RootPtr"},
    {UseStrayOnceItsTargetIsOnTheStack, "Bead> was kept where the collector", "RootPtr"},
    {StoreStray, "Bead holds a copy of an ObjectPtr", "RootPtr"},
    {ReadThroughHiddenAddress, "Bead was reached by a raw pointer", "PinnedPtr"},
    {WriteThroughHiddenAddress, "Bead was written through a raw pointer", "PinnedPtr"},
    {MoveSelfPointer, "Inward has moved", "MEMORY_IMMOVABLE"},
    {LeakRoot, "Clingy holds a RootPtr<", "Use an ObjectPtr member"},
    {CapturePointer, "a lambda captured an ObjectPtr<", "Bind"},
    {CaptureAddress, "a Function captured a raw pointer", "Bind"},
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
  return words->aborted && words->text.find(misuse.fault) != std::string::npos &&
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
    world.Fail(Oracle::kDangling, "a misuse did not stop the program with \"{}\"",
               kMisuses[index].fault);
  }
}

}  // namespace Models
