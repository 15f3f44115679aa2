// Scenes whose graphs are too large or too odd for registers and slots.

#include <memory>
#include <span>
#include <utility>

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::MakePtr;
using Memory::MovePolicy;
using Memory::ObjectPtr;
using Memory::RootPtr;

struct Keeper {
  RootPtr<Keeper> kept;
  ObjectPtr<Bead> bead;
  MEMORY_REFLECT(Keeper, kept, bead);
};

struct Knot {
  ObjectPtr<Bead> bead;
  std::vector<Knot> inner;
  MEMORY_REFLECT(Knot, bead, inner);
};

// Not inlined, so that the caller's frame holds only what these return.
[[gnu::noinline]] RootPtr<Bag> BagOfPairs(size_t count) {
  RootPtr<Bag> bag = MakePtr<Bag>();
  for (size_t i = 0; i < count; ++i) {
    bag->beads.emplace_back(MakePtr<Bead>(i))->next = MakePtr<Bead>(~i);
  }
  return bag;
}
[[gnu::noinline]] std::span<ObjectPtr<Bead>> BorrowBeads(const RootPtr<Bag>& bag) {
  return bag->beads;
}
[[gnu::noinline]] size_t* InsideNewBead(size_t number) { return &MakePtr<Bead>(number)->number; }

void RequirePairs(Scene& scene, std::span<const ObjectPtr<Bead>> beads) {
  for (size_t i = 0; i < beads.size(); ++i) {
    scene.RequireBead(beads[i], i);
    scene.RequireBead(beads[i]->next, ~i);
  }
}

template <class Visit>
void ForEachKnot(Knot& knot, const Visit& visit) {
  visit(knot);
  for (Knot& inner : knot.inner) ForEachKnot(inner, visit);
}

}  // namespace

// The worklist grows by segments, shrinks, and takes up its spare ones again.
void PlayWide(World& world, size_t size) {
  Scene scene(world, {});
  RootPtr<Bag> bag = BagOfPairs(size);
  scene.Cycle(MovePolicy::kAll);
  scene.Collect();
  RequirePairs(scene, bag->beads);
  scene.RequireLive(2 * size + 1);
}

// The tables of roots and weak pointers fill, thin out, empty and fill again.
void PlayCells(World& world, size_t size) {
  std::vector<RootPtr<Bead>> roots(size);
  std::vector<Memory::WeakPtr<Bead>> weaks(size);
  {
    Scene scene(world, {});
    for (const size_t kept_one_in : {size_t{2}, size + 1}) {
      for (size_t i = 0; i < size; ++i) weaks[i] = roots[i] = MakePtr<Bead>(i);
      for (size_t i = 0; i < size; ++i) {
        if (i % kept_one_in != 0) roots[i].Reset();
      }
      scene.Collect();
      for (size_t i = 0; i < size; ++i) {
        if (i % kept_one_in == 0) scene.RequireBead(roots[i], i);
        scene.Require(weaks[i].Lock() == roots[i], Oracle::kLiveness,
                      "a weak pointer disagrees with its root");
      }
      scene.RequireLive((size + kept_one_in - 1) / kept_one_in);
    }
  }
  if (size != 0 && (roots.front() || weaks.front())) {
    world.Fail(Oracle::kDangling, "a root that outlives its heap does not read null");
  }
}

// Roots inside objects keep their targets while the holders move, and let go when those die.
void PlayHeld(World& world, size_t size) {
  const size_t length = 1 + size % 8;
  Scene scene(world, {});
  RootPtr<Keeper> head;
  for (size_t i = 0; i < length; ++i) {
    head = MakePtr<Keeper>(Keeper{std::move(head), MakePtr<Bead>(i)});
  }
  size % 16 < 8 ? scene.Collect() : scene.Cycle(MovePolicy::kAll);
  scene.Cycle(MovePolicy::kAll);
  ObjectPtr<Keeper> keeper = head;
  for (size_t i = length; i-- > 0; keeper = keeper->kept) {
    scene.Require(static_cast<bool>(keeper), Oracle::kLiveness, "a root in an object is null");
    scene.RequireBead(keeper->bead, i);
  }
  head.Reset();
  for (size_t i = 0; i < length; ++i) scene.Collect();
  scene.RequireLive(0);
}

// Containers nested in one object, deeper and then wider than tracing takes at once.
void PlayDeep(World& world, size_t size) {
  Scene scene(world, {});
  const RootPtr<Knot> top = MakePtr<Knot>();
  Knot* bottom = top.Get();
  for (size_t depth = size % 128; depth > 0; --depth) bottom = &bottom->inner.emplace_back();
  bottom->inner.resize(size % 61);
  for (Knot& knot : bottom->inner) knot.inner.resize(1);
  size_t made = 0;
  ForEachKnot(*top, [&](Knot& knot) { knot.bead = MakePtr<Bead>(made++); });
  scene.Collect();
  scene.RequireLive(made + 1);
  size_t seen = 0;
  ForEachKnot(*top, [&](Knot& knot) { scene.RequireBead(knot.bead, seen++); });
}

// A real stack holds residue, so this asks only what must live and stay in place.
void PlayLocals(World& world, size_t size) {
  Scene scene(world, {.real_stack = true});
  const ObjectPtr<Bead> local = MakePtr<Bead>(1);
  const size_t* const inside = InsideNewBead(2);
  const RootPtr<Bag> bag = BagOfPairs(1 + size % 8);
  const std::span<ObjectPtr<Bead>> borrowed = BorrowBeads(bag);
  for (size_t round = 0; round < 3; ++round) {
    if ((size >> (3 + round)) % 2 == 0) scene.Collect();
    // An edge moves out of the borrowed vector and back, past every barrier.
    scene.inspector.StartCycle(MovePolicy::kAll);
    local->next = std::exchange(borrowed.front(), nullptr);
    scene.FinishCycle();
    borrowed.front() = std::exchange(local->next, nullptr);
  }
  scene.Require(scene.inspector.Describe(AddressOf(inside)).state == Memory::BlockState::kLive,
                Oracle::kLiveness, "an object that the stack points into has died or moved");
  scene.Require(*inside == 2, Oracle::kGraph, "an object that the stack points into has changed");
  scene.RequireBead(local, 1);
  RequirePairs(scene, borrowed);
  Memory::KeepAlive(bag);
}

}  // namespace Models
