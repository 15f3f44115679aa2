// Scenes whose graphs are too large or too odd for registers and slots.

#include <algorithm>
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
  MEMORY_MOVABLE(Keeper);
};

struct Knot {
  ObjectPtr<Bead> bead;
  std::vector<Knot> inner;
  MEMORY_REFLECT(Knot, bead, inner);
  MEMORY_MOVABLE(Knot);
};

template <class Visit>
void ForEachKnot(Knot& knot, const Visit& visit) {
  visit(knot);
  for (Knot& inner : knot.inner) ForEachKnot(inner, visit);
}

}  // namespace

// The worklist grows by segments, shrinks, and takes up its spare ones again.
void PlayWide(World& world, size_t size, size_t scale) {
  size *= scale;
  const size_t slots = Memory::Inspector::ChunksInUse();
  Scene scene(world, {.scale = scale});
  RootPtr<Bag> bag = BagOfPairs(size);
  const auto tag_of = [](const auto& pointer) {
    return Memory::Detail::TagOf(Memory::Inspector::Word(pointer));
  };
  const uint64_t first_tag = tag_of(bag);
  scene.Cycle(MovePolicy::kAll);
  scene.Collect();
  // Otherwise a stale pointer could match a copy that has moved into its target's old place.
  const bool keep_their_tag =
      size >= 20 && scene.Stats().moved_objects >= 2 * size &&
      std::ranges::all_of(bag->beads, [&](const auto& bead) { return tag_of(bead) == first_tag; });
  scene.Require(!keep_their_tag, Oracle::kDangling, "objects keep their tag when they move");
  scene.RequirePairs(bag->beads);
  scene.RequireLive(2 * size + 1);
  bag->beads.clear();
  scene.Collect();
  // The bag's pool, and its root's segment.
  scene.RequireThrift(Memory::Inspector::ChunksInUse() <= slots + 2, Oracle::kAccounting,
                      "slots are still taken that nothing needs");
}

// The tables of roots and weak pointers fill, thin out, empty and fill again.
void PlayCells(World& world, size_t size, size_t scale) {
  size *= scale;
  std::vector<RootPtr<Bead>> roots(size);
  std::vector<Memory::WeakPtr<Bead>> weaks(size);
  {
    Scene scene(world, {.scale = scale});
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
  // The next heap must not be given the cells that outlive the first.
  Scene scene(world, {.scale = scale});
  const RootPtr<Bag> bag = BagOfPairs(1);
  const Memory::WeakPtr<Bag> watcher = bag;
  for (size_t i = 0; i < size; ++i) {
    scene.Require(!roots[i] && !weaks[i], Oracle::kDangling,
                  "a root that outlives its heap does not read null");
  }
  roots.clear();
  weaks.clear();
  scene.Collect();
  scene.RequirePairs(watcher.Lock()->beads);
}

// Roots inside objects keep their targets while the holders move, and let go when those die.
void PlayHeld(World& world, size_t size, size_t scale) {
  const size_t length = 1 + size % 8;
  Scene scene(world, {.scale = scale});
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
void PlayDeep(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  const RootPtr<Knot> top = MakePtr<Knot>();
  Knot* bottom = top.Get();
  // With a side branch at each level, so that several containers lie at whatever depth matters.
  for (size_t depth = size % 128; depth > 0; --depth) {
    bottom->inner.emplace_back().inner.resize(1);
    bottom = &bottom->inner.emplace_back();
  }
  bottom->inner.resize(size % 61);
  for (Knot& knot : bottom->inner) knot.inner.resize(1);
  size_t made = 0;
  ForEachKnot(*top, [&](Knot& knot) { knot.bead = MakePtr<Bead>(made++); });
  scene.Collect();
  scene.RequireLive(made + 1);
  size_t seen = 0;
  ForEachKnot(*top, [&](Knot& knot) { scene.RequireBead(knot.bead, seen++); });
}

// Many old objects are given new ones, perhaps with no memory left to note them in.
void PlayAged(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  const RootPtr<Bag> bag = BagOfPairs(size * scale);
  scene.Collect();
  for (size_t round = 0; round < 2; ++round) {
    std::vector<ObjectPtr<Bead>> fresh(bag->beads.size());
    for (size_t i = 0; i < fresh.size(); ++i) fresh[i] = MakePtr<Bead>(~i);
    scene.inspector.FailAllocation((size >> round) % 2, true);
    for (size_t i = 0; i < fresh.size(); ++i) bag->beads[i]->next = fresh[i];
    scene.inspector.StartYoungCycle();
    scene.FinishCycle();
    scene.inspector.FailAllocation(0, false);
  }
  scene.RequirePairs(bag->beads);
}

}  // namespace Models
