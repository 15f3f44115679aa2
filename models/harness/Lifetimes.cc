#include "models/harness/Lifetimes.h"

#include "models/harness/Objects.h"
#include "models/harness/SafePoints.h"

namespace Models {

void Lifetimes::Constructing(Actor& actor) {
  const Id id = Enrol(world_, actor, ObjectType::kActor);
  try {
    RunConstructorScript(actor);
    if (actor.scripts.throws && world_.escape == nullptr) throw Refusal();
  } catch (...) {
    world_.Note(Event::kConstructorThrew);
    GiveUp(id);
    throw;
  }
  if (world_.escape == nullptr) return;
  GiveUp(id);
  ++world_.left_unbuilt;
  std::longjmp(*world_.escape, 1);  // NOLINT(cert-err52-cpp): it is what is being tested.
}

void Lifetimes::GiveUp(Id id) {
  world_.model[id].fate = Fate::kGone;
  world_.trails[id].destroyed = true;  // So that a destructor would be one too many.
  --world_.expected_live.objects;
  world_.expected_live.bytes -= world_.model[id].bytes;
  for (size_t root = 0; root < kFirstLocal; ++root) {
    if (world_.model.registers[root] != id) continue;
    world_.model.registers[root] = kNull;
    world_.taints[root] = Taint::kUntilNextCycle;
  }
}

bool Lifetimes::IsKnown(const Entity& entity, const char* what) {
  if (world_.Failed()) return false;
  const Id id = entity.id;
  if (id == kNull || id > world_.model.LastId() || world_.model[id].type != entity.type) {
    return world_.Fail(Oracle::kLifetime, "something that was never constructed is {}", what);
  }
  if (world_.trails[id].destroyed) {
    return world_.Fail(Oracle::kLifetime, "{} is {} after its life has ended", world_.Name(id),
                       what);
  }
  return world_.in_safe_point ||
         world_.Fail(Oracle::kLifetime, "{} is {} outside a safe point", world_.Name(id), what);
}

void Lifetimes::CheckDestructorsAllowed() {
  if (world_.in_safe_point && world_.destructors_forbidden) {
    world_.Fail(Oracle::kLifetime, "a destructor runs in a safe point that promises to run none");
  }
}

void Lifetimes::Moved(Entity& to) noexcept {
  ++world_.live_shells;
  world_.threads.CheckNobodyRuns();
  if (!IsKnown(to, "moved")) return;
  if (to.type == ObjectType::kActor) RunCollectorScript(static_cast<Actor&>(to), Moment::kMove);
}

void Lifetimes::MoveConstructed(Entity& to) noexcept {
  world_.Fail(Oracle::kLifetime, "the move constructor of {} runs", world_.Name(to.id));
}

void Lifetimes::ShellDestroyed(Entity& shell) noexcept {
  world_.threads.CheckNobodyIsStopped();
  world_.threads.OfferChance(true);
  if (world_.live_shells-- == 0) {
    world_.Fail(Oracle::kLifetime, "a moved-from shell is destroyed twice");
  } else if (shell.Self()) {
    world_.Fail(Oracle::kDangling, "PtrFromThis is not null in a moved-from shell");
  }
}

void Lifetimes::Destroyed(Entity& entity) noexcept {
  world_.threads.CheckNobodyIsStopped();
  world_.threads.OfferChance(true);
  if (!IsKnown(entity, "destroyed")) return;
  const Id id = entity.id;
  if (world_.model[id].fate == Fate::kMustLive) {
    world_.Fail(Oracle::kLiveness, "{} is destroyed while it is reachable", world_.Name(id));
    return;
  }
  CheckDestructorsAllowed();
  world_.trails[id].destroyed = true;
  world_.Condemn(id);
  if (entity.Self()) {
    world_.Fail(Oracle::kDangling, "PtrFromThis is not null in the destructor of {}",
                world_.Name(id));
  }
  const Subject subject = {id, &entity, &TypeOf(entity.type)};
  if (entity.type == ObjectType::kActor) {
    RunCollectorScript(static_cast<Actor&>(entity), Moment::kDestroy);
  }
  HasStorage(ShapeOf(world_, id)) ? UseStorageOfDying(subject) : CheckSlotsOfDying(subject);
}

// Reads its own Vector or calls its own Function, and then hands that to its heir if it has one.
void Lifetimes::UseStorageOfDying(const Subject& subject) {
  Model& model = world_.model;
  const Id storage = model[subject.id].storage;
  if (subject.type->StorageBytes(*subject.entity) !=
      (storage != kNull ? model[storage].bytes : 0)) {
    world_.Fail(Oracle::kLiveness, "the destructor of {} has lost its storage",
                world_.Name(subject.id));
  }
  if (storage == kNull || world_.Failed()) return;
  world_.Note(Event::kDestructorReadStorage);
  const std::optional<size_t> root = world_.trails[subject.id].heir;
  const Id heir = root && !world_.ending && !world_.Timeless() ? model.registers[*root] : kNull;
  const bool hands_over = heir != kNull && model[heir].type == model[subject.id].type;
  for (size_t slot = 0; slot < model[storage].slots.size() && !world_.Failed(); ++slot) {
    const Id survivor = ReadFromDying(subject, slot).id;
    if (hands_over) model[storage].slots[slot] = survivor;
  }
  if (!hands_over || world_.Failed()) return;
  world_.Note(Event::kDestructorHandedOver);
  model.Revive(storage);
  Transfer(world_, Open(world_, root), subject, Handover::kMove);
  model.SafePoint();
}

// Reads every slot and then empties it, which in a keyed container erases by a dying key.
void Lifetimes::CheckSlotsOfDying(const Subject& subject) {
  const size_t slots = world_.model[subject.id].slots.size();
  for (size_t slot = 0; slot < slots && !world_.Failed(); ++slot) {
    ReadFromDying(subject, slot);
    subject.type->Store(*subject.entity, slot, nullptr);
  }
  Sight& sight = world_.buffers.sight;
  sight.slots.clear();
  subject.type->Inspect(*subject.entity, sight);
  if (!sight.intact) {
    world_.Fail(Oracle::kGraph, "the destructor of {} finds its contents damaged",
                world_.Name(subject.id));
  }
}

// A pointer to a dying object comes back as it is, with no id.
Value Lifetimes::ReadFromDying(const Subject& subject, size_t slot) {
  const Id target = world_.model.SlotsOf(subject.id)[slot];
  const Ptr pointer = subject.type->Load(*subject.entity, slot);
  if (target == kNull || pointer) {
    if (target != kNull && !CheckSurvivor(target)) return {};
    const Value value = Confirm(world_, target, pointer, "a slot of a dying object");
    Open(world_, value);
    return value;
  }
  world_.Note(Event::kDestructorSawDying);
  const std::optional<size_t>& hash = world_.trails[target].hash;
  if (world_.model[target].fate == Fate::kMustLive) {
    world_.Fail(Oracle::kLiveness, "the destructor of {} has lost {}, which is alive",
                world_.Name(subject.id), world_.Name(target));
  } else if (pointer == Ptr() || (hash && *hash != std::hash<Ptr>()(pointer))) {
    world_.Fail(Oracle::kGraph, "a pointer to dying {} has lost its identity", world_.Name(target));
  }
  world_.Condemn(target);
  return {kNull, pointer};
}

bool Lifetimes::CheckSurvivor(Id id) {
  world_.Note(Event::kDestructorSawSurvivor);
  if (!world_.finishing_earlier_cycle) AllowForRememberedTargets(world_);
  const ModelObject& object = world_.model[id];
  const bool other_cycle = world_.finishing_earlier_cycle ||
                           (world_.pacer_chooses_cycle && world_.inspector.IsYoungCycle());
  const bool dying = object.seen_dying || object.fate == Fate::kGone ||
                     (object.fate == Fate::kMustDie && !other_cycle);
  return !dying || world_.Fail(Oracle::kDangling, "a destructor can reach {}, which is dying",
                               world_.Name(id));
}

void Lifetimes::RecordConstructed(bool may_throw) {
  if (may_throw && world_.records_until_throw == 1) {
    world_.Note(Event::kConstructorThrew);
    throw Refusal();
  }
  if (may_throw && world_.records_until_throw != 0) --world_.records_until_throw;
  ++world_.live_records;
}

void Lifetimes::RecordDestroyed(const Ptr& target) noexcept {
  --world_.live_records;
  world_.threads.CheckNobodyIsStopped();
  CheckDestructorsAllowed();
  if (!world_.in_safe_point || !target || world_.Failed()) return;
  if (target->id == kNull || target->id > world_.model.LastId()) {
    world_.Fail(Oracle::kDangling, "the destructor of an array element reaches no object");
  } else {
    CheckSurvivor(target->id);
  }
}

}  // namespace Models
