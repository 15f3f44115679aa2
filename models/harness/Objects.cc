#include "models/harness/Objects.h"

#include <algorithm>

#include "models/harness/Loans.h"

namespace Models {
namespace {

constexpr size_t kDefaultArrayLength = 3;

void Track(World& world, Id id, Address start, size_t alignment) {
  world.trails.push_back({.address = start, .walk = world.walks});
  ++world.expected_live.objects;
  world.expected_live.bytes += world.model[id].bytes;
  ++world.outcome.coverage.objects_created;
  if (start % alignment != 0) {
    world.Fail(Oracle::kStructure, "new {} is not aligned to {}", world.Name(id), alignment);
  }
}

// The subject has just been given a new storage block, or lost its old one.
void EnrolStorage(World& world, const Subject& subject, size_t slots) {
  Model& model = world.model;
  Id storage = kNull;
  if (const size_t bytes = subject.type->StorageBytes(*subject.entity); bytes != 0) {
    storage = model.CreateStorage(model[subject.id].type, bytes, slots);
    subject.type->Inspect(*subject.entity, world.buffers.sight);
    const Address start = world.buffers.sight.storage.bits & Memory::Detail::kAddressMask;
    Track(world, storage, start, subject.type->storage.alignment);
    world.slots_made += bytes / sizeof(Address);
  }
  model[subject.id].storage = storage;
}

// A Vector whose capacity has changed has moved its elements to a new block.
void FollowCapacity(World& world, const Subject& subject) {
  Model& model = world.model;
  if (ShapeOf(world, subject.id) != Shape::kVector) return;
  const Id old = model[subject.id].storage;
  if (subject.type->StorageBytes(*subject.entity) == (old != kNull ? model[old].bytes : 0)) return;
  EnrolStorage(world, subject, 0);
  if (old == kNull) return;
  if (model[subject.id].storage != kNull) model.SlotsOf(subject.id) = model[old].slots;
  model[old].slots.clear();
}

// A Vector may ask for twice the length that it needs.
void NoteRequest(World& world, const Subject& subject, size_t length) {
  const Layout& element = subject.type->storage;
  const size_t bytes = 2 * (length + 2) * element.size + element.alignment;
  world.requested_bytes = std::max(world.requested_bytes, bytes);
}

// False if the container must be left as it is.
bool MayEdit(World& world, const Subject& subject) {
  if (!subject || IsLentElsewhere(world, subject.id)) return false;
  EndLoans(world, subject.id);
  return true;
}

// A full marking that has too many holders for one pause sees a container arrive only in an object
// that the program reaches through a managed pointer. This bounds the work of a pass from above.
void ReachAsDestination(World& world, const Subject& subject) {
  constexpr size_t kMostEffortForAnObject = 64;
  if (!subject.is_raw) return;
  const size_t effort = kMostEffortForAnObject * world.model.LastId() + world.slots_made;
  const bool may_be_in_pass = world.IsMarking() && !world.inspector.IsYoungCycle();
  if (may_be_in_pass && effort >= world.tuning.rescan_limit) {
    Open(world, Value{subject.id, subject.entity->Self()});
  } else if (world.IsMarking()) {
    world.Note(Event::kRawTransferWhileMarking);
  }
}

}  // namespace

Id Enrol(World& world, Entity& entity, ObjectType type) {
  const TestType& real = TypeOf(type);
  entity.type = type;
  entity.id = world.model.Create(type, BlockBytes(real.object.size));
  Track(world, entity.id, real.StartOf(entity), real.object.alignment);
  return entity.id;
}

Value NewBareObject(World& world, ObjectType type) {
  const TestType& real = TypeOf(type);
  const size_t bytes = BlockBytes(real.object.size);
  world.requested_bytes = std::max(world.requested_bytes, bytes + real.object.alignment);
  if (const size_t room = world.inspector.RoomLeft(*real.object.info); room != 0) {
    if (room < bytes) world.Note(Event::kRegionTooFull);
    if (room == bytes) world.Note(Event::kRegionFilledExactly);
    if (room > bytes && room <= bytes + 16) world.Note(Event::kRegionNearlyFull);
  }
  const Ptr pointer = real.Make();
  // Not through Get(): the program has not yet touched the object. An Actor enrols itself.
  Entity& entity = *Memory::Inspector::Peek(pointer);
  return {type == ObjectType::kActor ? entity.id : Enrol(world, entity, type), pointer};
}

Value NewObject(World& world, ObjectType type) {
  const Value value = NewBareObject(world, type);
  if (RulesOf(type).shape == Shape::kArray) {
    Resize(world, Open(world, value), kDefaultArrayLength, Resizing::kSize);
  }
  return value;
}

void NoteStored(World& world, Id holder, Id value) {
  if (value != kNull && RulesOf(world.model[holder].type).in_container) {
    world.model[value].was_in_container = true;
  }
}

bool CanStore(World& world, Id id) {
  const Shape shape = ShapeOf(world, id);
  return Grows(shape) || shape == Shape::kFunction || HasSlots(world, id);
}

Value LoadSlot(World& world, const Subject& subject, size_t slot) {
  if (!subject || !HasSlots(world, subject.id)) return {};
  slot %= world.model.SlotsOf(subject.id).size();
  const Id expected = world.model.SlotsOf(subject.id)[slot];
  if (!RulesOf(world.model[subject.id].type).weak_slots) {
    return Confirm(world, expected, subject.type->Load(*subject.entity, slot), "the slot");
  }
  if (!ShouldLock(world, expected)) return {};
  return ConfirmLock(world, expected, subject.type->Load(*subject.entity, slot));
}

void StoreSlot(World& world, const Subject& subject, size_t slot, const Value& value) {
  if (!subject) return;
  const Shape shape = ShapeOf(world, subject.id);
  NoteStored(world, subject.id, value.id);
  if (shape == Shape::kFunction) {
    subject.type->Store(*subject.entity, 0, value.pointer);
    EnrolStorage(world, subject, 1);
    if (HasSlots(world, subject.id)) world.model.SlotsOf(subject.id)[0] = value.id;
  } else if (HasSlots(world, subject.id)) {
    std::vector<Id>& slots = world.model.SlotsOf(subject.id);
    subject.type->Store(*subject.entity, slot % slots.size(), value.pointer);
    slots[slot % slots.size()] = value.id;
  } else if (Grows(shape)) {
    InsertSlot(world, subject, 0, value);
  }
}

void InsertSlot(World& world, const Subject& subject, size_t slot, const Value& value) {
  if (!MayEdit(world, subject)) return;
  const size_t length = world.model.SlotsOf(subject.id).size();
  slot %= length + 1;
  NoteRequest(world, subject, length);
  NoteStored(world, subject.id, value.id);
  subject.type->Insert(*subject.entity, slot, value.pointer);
  FollowCapacity(world, subject);
  std::vector<Id>& slots = world.model.SlotsOf(subject.id);
  slots.insert(slots.begin() + static_cast<std::ptrdiff_t>(slot), value.id);
  ++world.slots_made;
}

void EraseSlot(World& world, const Subject& subject, size_t slot) {
  if (!MayEdit(world, subject)) return;
  std::vector<Id>& slots = world.model.SlotsOf(subject.id);
  slot %= slots.size();
  subject.type->Erase(*subject.entity, slot);
  slots.erase(slots.begin() + static_cast<std::ptrdiff_t>(slot));
}

void Resize(World& world, const Subject& subject, size_t length, Resizing how) {
  if (!MayEdit(world, subject)) return;
  Model& model = world.model;
  NoteRequest(world, subject, std::max(length, model.SlotsOf(subject.id).size()));
  if (!subject.type->Resize(*subject.entity, length, how)) {
    world.Fail(Oracle::kGraph, "the new array of {} is not zeroed", world.Name(subject.id));
  }
  if (ShapeOf(world, subject.id) == Shape::kArray) {
    const bool bytes = model[subject.id].type == ObjectType::kByteArray;
    EnrolStorage(world, subject, bytes ? 0 : length);
    if (bytes) world.trails.back().length = length;
    return;
  }
  FollowCapacity(world, subject);
  if (how == Resizing::kSize) model.SlotsOf(subject.id).resize(length, kNull);
  world.slots_made += length;
}

void Transfer(World& world, const Subject& to, const Subject& from, Handover how) {
  if (!to || !from || IsLentElsewhere(world, to.id)) return;
  Model& model = world.model;
  const bool changes_hands = how != Handover::kCopy && RulesOf(model[to.id].type).in_container;
  if (changes_hands) {
    if (IsLentElsewhere(world, from.id)) return;
    if (IsLentHere(world, from.id)) FollowLender(world, to);
    if (IsLentHere(world, to.id)) FollowLender(world, from);
    ReachAsDestination(world, to);
    if (how == Handover::kSwap) ReachAsDestination(world, from);
  }
  if (how != Handover::kSwap) EndLoans(world, to.id);
  NoteRequest(world, from, model.SlotsOf(from.id).size());
  to.type->Transfer(*to.entity, *from.entity, how);
  if (changes_hands) SwapLoans(world, to.id, from.id);
  world.slots_made += model[from.id].slots.size();
  if (how == Handover::kSwap) {
    std::swap(model[to.id].slots, model[from.id].slots);
    std::swap(model[to.id].storage, model[from.id].storage);
  } else if (how == Handover::kCopy && ShapeOf(world, to.id) == Shape::kVector) {
    EnrolStorage(world, to, 0);
    model.SlotsOf(to.id) = model.SlotsOf(from.id);
  } else {
    model[to.id].slots = model[from.id].slots;
    model[to.id].storage = model[from.id].storage;
    if (how == Handover::kCopy) return;
    model[from.id].slots.assign(RulesOf(model[from.id].type).slots, kNull);
    model[from.id].storage = kNull;
  }
}

}  // namespace Models
