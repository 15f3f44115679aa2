#include "models/harness/Scene.h"

#include "models/harness/Costs.h"
#include "models/harness/Handlers.h"
#include "models/harness/Objects.h"

namespace Models {
namespace {

// In the order of kSceneNames.
constexpr Play* kPlays[] = {PlayWide,    PlayCells,     PlayHeld,     PlayDeep,   PlayLocals,
                            PlayGaps,    PlaySparse,    PlayPages,    PlayChurn,  PlayDue,
                            PlayResidue, PlayRules,     PlayAged,     PlaySpares, PlayPadding,
                            PlayMisuse,  PlayArrays,    PlayVector,   PlayPace,   PlayIdentity,
                            PlayProfile, PlayRegisters, PlayFragments};
static_assert(std::size(kPlays) == std::size(kSceneNames));
static_assert(BlockBytes(sizeof(Bead)) == kBeadBytes);

constexpr size_t kPoolBytesAtScaleOne = 1024;
// The library's own pools, which have no slack after them in their slots.
constexpr size_t kLargeScale = 64;
constexpr size_t kUnitsInStep = 100;

Memory::ScopedHeap& OpenHeap(World& world, const Scene::Setting& setting) {
  Memory::Tuning tuning;
  tuning.pool_bytes = kPoolBytesAtScaleOne * setting.scale;
  tuning.keep_pages = !setting.release_pages;
  return world.nested_heap.emplace(Memory::Options{}, tuning);
}

}  // namespace

Memory::RootPtr<Bag> BagOfPairs(size_t count) {
  Memory::RootPtr<Bag> bag = Memory::MakePtr<Bag>();
  for (size_t i = 0; i < count; ++i) {
    bag->beads.emplace_back(Memory::MakePtr<Bead>(i))->next = Memory::MakePtr<Bead>(~i);
  }
  return bag;
}

Scene::Scene(World& world, const Setting& setting)
    : world(world),
      pool_bytes(kPoolBytesAtScaleOne * setting.scale),
      inspector(OpenHeap(world, setting)),
      collector(Memory::GetCollector()) {
  if (!setting.real_stack) inspector.SetStack(stack);
}

// After a failure the heap is abandoned with the world.
Scene::~Scene() {
  if (!world.Failed()) world.nested_heap.reset();
}

void Scene::Require(bool holds, Oracle oracle, const char* difference) {
  if (!holds) world.Fail(oracle, "in a nested heap, {}", difference);
  if (world.Failed()) throw Broken();
}

void Scene::RequireThrift(bool holds, Oracle oracle, const char* difference) {
  Require(holds || IsWaived(Cost::kFootprint), oracle, difference);
}

void Scene::RequireBead(const Memory::ObjectPtr<Bead>& bead, size_t number) {
  Require(static_cast<bool>(bead), Oracle::kLiveness, "a pointer to a reachable object is null");
  Require(bead->number == number, Oracle::kGraph, "a pointer names the wrong object");
}

void Scene::RequirePairs(std::span<const Memory::ObjectPtr<Bead>> beads) {
  for (size_t i = 0; i < beads.size(); ++i) {
    RequireBead(beads[i], i);
    RequireBead(beads[i]->next, ~i);
  }
}

void Scene::RequireLive(size_t objects) {
  const size_t live = Stats().live_objects;
  Require(live >= objects, Oracle::kLiveness, "a reachable object has died");
  Require(live <= objects, Oracle::kLiveness, "an unreachable object is still alive");
}

void Scene::Verify() {
  if (!world.Verify(collector)) throw Broken();
}

void Scene::Collect(bool move_all) {
  Memory::Collect({.move_all = move_all});
  Verify();
}

void Scene::Cycle(Memory::MovePolicy policy) {
  inspector.StartCycle(policy);
  FinishCycle();
}

void Scene::FinishCycle() {
  while (inspector.GetPhase() != Memory::Phase::kIdle) inspector.StepWork(kUnitsInStep);
  Verify();
}

bool Scene::StepFindsWork() {
  const uint64_t steps = Stats().steps;
  Memory::Step();
  return Stats().steps != steps;
}

bool DoScene(World& world, const Operands& operands) {
  if (world.Timeless()) return false;
  try {
    kPlays[operands[0]](world, operands[1], operands[2] != 0 ? kLargeScale : 1);
  } catch (const Scene::Broken&) {  // NOLINT(bugprone-empty-catch): the world has the failure.
  }
  return true;
}

TwoEnds ResolveAbroad(const World& world, const Operands& operands) {
  const auto how = As<Abroad>(operands[2]);
  std::optional<size_t> source;
  const std::optional<size_t> owner = Resolve(world, operands[0], [&](Id id) {
    source = Resolve(world, operands[1], [&](Id other) {
      return how > Abroad::kSwap ||
             (other != id && world.model[other].type == world.model[id].type);
    });
    return ShapeOf(world, id) == Shape::kVector && source.has_value();
  });
  return {owner, source};
}

// The storage must be in the Vector's own heap, where the next walk looks for it.
bool DoAbroad(World& world, const Operands& operands) {
  const auto [owner, source] = ResolveAbroad(world, operands);
  if (!owner) return false;
  const auto how = As<Abroad>(operands[2]);
  try {
    Scene scene(world, {});
    const Value value = Read(world, source);
    const Subject subject = Open(world, owner);
    if (!subject) return false;
    const size_t length = world.model.SlotsOf(subject.id).size();
    if (how == Abroad::kInsert) {
      InsertSlot(world, subject, length, value);
    } else if (how == Abroad::kReserve) {
      Resize(world, subject, 2 * length + 1, Resizing::kReserve);
    } else {
      Transfer(world, subject, Open(world, value), As<Handover>(operands[2]));
    }
    scene.Collect();
    scene.RequireLive(0);
  } catch (const Scene::Broken&) {  // NOLINT(bugprone-empty-catch): the world has the failure.
  }
  return true;
}

// The outer heap's barrier must work while another heap is current, whichever of them is marking.
bool DoNest(World& world, const Operands& operands) {
  try {
    Scene scene(world, {});
    const Memory::RootPtr<Bead> bead = Memory::MakePtr<Bead>(1);
    bead->next = Memory::MakePtr<Bead>(2);
    if (operands[3] != 0) scene.inspector.StartCycle(Memory::MovePolicy::kAll);
    DoLoad(world, operands);
    // A local passes no barrier, so only the stack holds the edge now.
    if (KindOfRegister(operands[0]) == RegisterKind::kLocal) {
      // Storing into a Function would allocate, and in the wrong heap.
      const auto suits = [&](Id id) {
        return HasSlots(world, id) && ShapeOf(world, id) != Shape::kFunction;
      };
      StoreSlot(world, Open(world, Resolve(world, operands[1], suits)), operands[2], {});
    }
    if (operands[3] != 0) scene.FinishCycle();
    scene.RequireBead(bead->next, 2);
    scene.RequireLive(2);
  } catch (const Scene::Broken&) {  // NOLINT(bugprone-empty-catch): the world has the failure.
  }
  return true;
}

}  // namespace Models
