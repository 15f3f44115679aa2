// What an Actor does inside its constructor, inside its destructor and while it moves.

#include <new>

#include "models/harness/Lifetimes.h"
#include "models/harness/Objects.h"

namespace Models {
namespace {

Subject AsSubject(Actor& actor) { return {actor.id, &actor, &TypeOf(ObjectType::kActor)}; }

// Under the collector a script uses one root, and no other register in its place.
std::optional<size_t> IfSet(const World& world, size_t root) {
  return world.model.registers[root] != kNull ? std::optional(root) : std::nullopt;
}

}  // namespace

// True if the script was one of those that reach a safe point, which must be put off.
bool Lifetimes::TrySafePoint(Script script) {
  if (script != Script::kCollect && script != Script::kStep) return false;
  const Phase phase = world_.CurrentPhase();
  const uint64_t work = world_.inspector.WorkDone();
  script == Script::kCollect ? Memory::Collect() : Memory::Step();
  if (world_.CurrentPhase() != phase || world_.inspector.WorkDone() != work) {
    world_.Fail(Oracle::kLifetime, "the collector ran inside a constructor or destructor");
  }
  return true;
}

void Lifetimes::RunConstructorScript(Actor& actor) {
  const Scripts& scripts = actor.scripts;
  const Subject self = AsSubject(actor);
  world_.Note(ScriptState(Moment::kConstruct, scripts.construct));
  if (TrySafePoint(scripts.construct)) return;
  if (scripts.construct == Script::kAllocate) {
    StoreSlot(world_, self, 0, NewObject(world_, ObjectType::kTracked));
  } else if (scripts.construct == Script::kStore) {
    StoreSlot(world_, self, 0, ReadSome(world_, scripts.with));
  } else if (scripts.construct == Script::kRead) {
    StoreSlot(world_, self, 0, LoadSlot(world_, OpenSome(world_, scripts.with), 0));
  } else if (scripts.construct == Script::kPublish) {
    // A local or a pin is for using, and a failed object must not be used.
    // Nor must a weak pointer be locked before a safe point has noticed a longjmp.
    const bool is_weak = KindOfRegister(scripts.with) == RegisterKind::kWeak;
    const bool as_root = scripts.throws && (!is_weak || world_.escape != nullptr);
    Assign(world_, as_root ? scripts.with % kFirstLocal : scripts.with,
           Confirm(world_, self.id, actor.Self(), "PtrFromThis in a constructor"));
  }
}

void Lifetimes::RunCollectorScript(Actor& actor, Moment moment) noexcept {
  const Script script = moment == Moment::kMove ? actor.scripts.move : actor.scripts.destroy;
  world_.Note(ScriptState(moment, script));
  if (script == Script::kNothing || world_.Failed() || TrySafePoint(script)) return;
  try {
    if (world_.ending || world_.Timeless()) {
      if (script == Script::kAllocate) NewObject(world_, ObjectType::kTracked);
    } else if (moment == Moment::kMove) {
      RunMoveScript(AsSubject(actor), script, actor.scripts.with % kFirstLocal);
    } else {
      RunDestructorScript(AsSubject(actor), script, actor.scripts.with % kFirstLocal);
    }
  } catch (const std::bad_alloc&) {
    if (!world_.injecting_failures && world_.options.heap_limit == SIZE_MAX) {
      world_.Fail(Oracle::kProgress, "std::bad_alloc inside a safe point with memory to spare");
    }
  }
  // One Collect can run two cycles, and what the script dropped may die in the second.
  world_.model.SafePoint();
}

void Lifetimes::RunDestructorScript(const Subject& self, Script script, size_t root) {
  if (script == Script::kAllocate) {
    return Assign(world_, root, NewObject(world_, ObjectType::kTracked));
  }
  if (script == Script::kRead) {
    for (size_t weak = kFirstWeak; weak < kRegisters; ++weak) Open(world_, Read(world_, weak));
    return;
  }
  const Value value = ReadFromDying(self, 0);
  world_.model.Revive(value.id);
  if (script == Script::kPublish) return Assign(world_, root, value);
  StoreSlot(world_, Open(world_, IfSet(world_, root)), 0, value);
}

void Lifetimes::RunMoveScript(const Subject& self, Script script, size_t root) {
  if (script == Script::kAllocate) {
    return StoreSlot(world_, self, 1, NewObject(world_, ObjectType::kTracked));
  }
  if (script == Script::kStore)
    return StoreSlot(world_, self, 1, Read(world_, IfSet(world_, root)));
  const Value value = LoadSlot(world_, self, 0);
  if (script == Script::kRead) {
    Open(world_, value);
    return;
  }
  world_.model.Revive(value.id);
  Assign(world_, root, value);
}

}  // namespace Models
