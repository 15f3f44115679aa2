// Operations that make one object or change what it holds.

#include <algorithm>
#include <csetjmp>
#include <cstring>
#include <tuple>

#include "models/harness/Handlers.h"
#include "models/harness/Objects.h"

namespace Models {
namespace {

template <class Predicate>
Subject OpenSuitable(World& world, size_t start, Predicate suits) {
  return Open(world, Resolve(world, start, suits));
}

Subject OpenWithSlots(World& world, size_t start) {
  return OpenSuitable(world, start, [&](Id id) { return HasSlots(world, id); });
}

uint64_t Spell(World& world, Pattern pattern, Id of, uint64_t value) {
  constexpr uint64_t kSignature = Memory::Detail::kMagicSignature;
  const Trail& trail = world.trails[of];
  switch (pattern) {
    case Pattern::kValue:
      return value;
    case Pattern::kSignature:
      return kSignature | (value & ~Memory::Detail::kMagicSignatureMask);
    case Pattern::kStub: {
      const Memory::BlockInfo old = world.inspector.Describe(trail.former_address);
      return old.state == Memory::BlockState::kStub ? old.header : kSignature | trail.address;
    }
    case Pattern::kHeader:
      return world.inspector.Describe(trail.address).header;
    case Pattern::kAddress:
      return trail.address + static_cast<int8_t>(value);
  }
  return value;
}

void WritePadding(const Subject& subject, uint64_t word) {
  auto* bytes = reinterpret_cast<std::byte*>(subject.entity);
  // The top bytes, where the signature is.
  const uint64_t top = word >> (64 - 8 * Entity::kPaddingBytes);
  std::memcpy(bytes + Entity::kPaddingOffset, &top, Entity::kPaddingBytes);
  // These have a whole word of padding before their slot.
  const ObjectType type = subject.entity->type;
  if (type != ObjectType::kAligned16 && type != ObjectType::kAligned4096) return;
  // The checked build rightly takes an object's own address there for an unlisted self-pointer.
  if (Memory::kChecked && word <= Memory::Detail::kAddressMask) word = ~word;
  std::memcpy(bytes + sizeof(Entity), &word, sizeof(word));
}

}  // namespace

bool DoNew(World& world, const Operands& operands) {
  Assign(world, operands[0], NewObject(world, As<ObjectType>(operands[1])));
  return true;
}

bool DoActor(World& world, const Operands& operands) {
  world.requested_bytes = BlockBytes(sizeof(Actor));
  const Ptr actor = Memory::MakePtr<Actor>(Scripts{static_cast<uint8_t>(operands[1]),
                                                   As<Script>(operands[2]), As<Script>(operands[3]),
                                                   As<Script>(operands[4]), operands[5] != 0});
  Assign(world, operands[0], {Memory::Inspector::Peek(actor)->id, actor});
  return true;
}

bool DoJump(World& world, const Operands& operands) {
  std::jmp_buf escape;
  world.escape = &escape;
  world.requested_bytes = BlockBytes(sizeof(Actor));
  // NOLINTNEXTLINE(cert-err52-cpp): it is what is being tested.
  if (setjmp(escape) == 0) {
    std::ignore = Memory::MakePtr<Actor>(Scripts{.with = static_cast<uint8_t>(operands[0]),
                                                 .construct = As<Script>(operands[1]),
                                                 .throws = true});
  }
  return true;
}

std::optional<size_t> ResolveTestator(const World& world, size_t start) {
  return Resolve(world, start, [&](Id id) {
    return RulesOf(world.model[id].type).reports_destruction && HasStorage(ShapeOf(world, id));
  });
}

bool DoWill(World& world, const Operands& operands) {
  const std::optional<size_t> index = ResolveTestator(world, operands[0]);
  if (index) world.trails[world.model.registers[*index]].heir = operands[1] % kFirstLocal;
  return index.has_value();
}

std::optional<size_t> ResolveForSteal(World& world, size_t start) {
  return Resolve(world, start, [&](Id id) {
    const TestType& type = TypeOf(world.model[id].type);
    return (type.lends_slots || type.lends_from_container) && HasSlots(world, id);
  });
}

bool DoSteal(World& world, const Operands& operands) {
  const Subject holder = Open(world, ResolveForSteal(world, operands[1]));
  if (!holder) return false;
  std::vector<Id>& slots = world.model.SlotsOf(holder.id);
  const size_t slot = operands[2] % slots.size();
  Address ignored = 0;
  const Ptr taken = std::move(*holder.type->Borrow(*holder.entity, slot, false, ignored));
  const Value value = Confirm(world, std::exchange(slots[slot], kNull), taken, "the slot");
  Confirm(world, kNull, holder.type->Load(*holder.entity, slot), "a moved-from slot");
  Assign(world, operands[0], value);
  return true;
}

bool DoStore(World& world, const Operands& operands) {
  const Value value = ReadSome(world, operands[2]);
  const Subject holder =
      OpenSuitable(world, operands[0], [&](Id id) { return CanStore(world, id); });
  StoreSlot(world, holder, operands[1], value);
  return static_cast<bool>(holder);
}

bool DoLoad(World& world, const Operands& operands) {
  const Subject holder = OpenWithSlots(world, operands[1]);
  if (holder) Assign(world, operands[0], LoadSlot(world, holder, operands[2]));
  return static_cast<bool>(holder);
}

bool DoClear(World& world, const Operands& operands) {
  const Subject holder = OpenWithSlots(world, operands[0]);
  StoreSlot(world, holder, operands[1], {});
  return static_cast<bool>(holder);
}

bool DoInsert(World& world, const Operands& operands) {
  const Value value = ReadSome(world, operands[2]);
  const Subject holder =
      OpenSuitable(world, operands[0], [&](Id id) { return Grows(ShapeOf(world, id)); });
  InsertSlot(world, holder, operands[1], value);
  return static_cast<bool>(holder);
}

bool DoErase(World& world, const Operands& operands) {
  const Subject holder = OpenSuitable(
      world, operands[0], [&](Id id) { return Grows(ShapeOf(world, id)) && HasSlots(world, id); });
  EraseSlot(world, holder, operands[1]);
  return static_cast<bool>(holder);
}

bool DoResize(World& world, const Operands& operands) {
  const Subject holder = OpenSuitable(world, operands[0], [&](Id id) {
    return Grows(ShapeOf(world, id)) || ShapeOf(world, id) == Shape::kArray;
  });
  Resize(world, holder, operands[1], As<Resizing>(operands[2]));
  return static_cast<bool>(holder);
}

bool DoTransfer(World& world, const Operands& operands) {
  const auto [to, from] = ResolveAlike(world, operands[0], operands[1]);
  if (!to) return false;
  const Subject source = Open(world, from);
  Transfer(world, Open(world, to), source, As<Handover>(operands[2]));
  return true;
}

bool DoClone(World& world, const Operands& operands) {
  const Subject source = OpenSome(world, operands[1]);
  if (!source) return false;
  const Value clone = NewBareObject(world, world.model[source.id].type);
  Transfer(world, Open(world, clone), source, As<Handover>(operands[2]));
  Assign(world, operands[0], clone);
  return true;
}

bool DoWrite(World& world, const Operands& operands) {
  const Subject subject = OpenSome(world, operands[0]);
  if (!subject) return false;
  const auto pattern = As<Pattern>(operands[2]);
  const Id of = world.model.registers[Resolve(world, operands[3]).value_or(0)];
  const uint64_t word = Spell(world, pattern, of, operands[4]);
  ModelObject& object = world.model[subject.id];
  switch (As<Region>(operands[1])) {
    case Region::kFirst:
      object.first_word = subject.entity->first_word = word;
      break;
    case Region::kPayload:
      object.payload = subject.entity->payload = word;
      break;
    case Region::kPadding:
      WritePadding(subject, word);
      return true;
  }
  if (pattern > Pattern::kSignature) world.trails[subject.id].holds_address = true;
  return true;
}

}  // namespace Models
