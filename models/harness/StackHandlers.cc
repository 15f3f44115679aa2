// Operations that put raw addresses, references and junk on the injected stack.

#include "models/harness/Handlers.h"
#include "models/harness/Loans.h"
#include "models/harness/Objects.h"

namespace Models {
namespace {

Id& BorrowedSlot(World& world, size_t local) {
  return world.model[world.model.registers[kFirstLocal + local]].slots[world.locals[local].slot];
}

}  // namespace

std::optional<size_t> ResolveLender(World& world, size_t start) {
  return Resolve(world, start, [&](Id id) {
    return TypeOf(world.model[id].type).lends_from_container && HasSlots(world, id);
  });
}

bool DoPoint(World& world, const Operands& operands) {
  const Subject subject = OpenSome(world, operands[1]);
  if (!subject) return false;
  const Address start = subject.type->StartOf(*subject.entity);
  const size_t size = subject.type->object.size;
  const Address places[] = {AddressOf(subject.entity), start, start + size / 2 + 1,
                            start + size - 1, start + size};
  // An address just past an object is also the start of the next block.
  const Local local = {.raw = subject.entity, .vague = As<Place>(operands[2]) == Place::kPast};
  SetLocal(world, operands[0], local, places[operands[2]], subject.id);
  return true;
}

bool DoBorrow(World& world, const Operands& operands) {
  const Subject subject =
      Open(world, Resolve(world, operands[1], [&](Id id) {
             return TypeOf(world.model[id].type).lends_slots && HasSlots(world, id);
           }));
  if (!subject) return false;
  Local local = {.slot = operands[2] % world.model.SlotsOf(subject.id).size()};
  Address word = 0;
  local.borrowed = subject.type->Borrow(*subject.entity, local.slot, operands[3] != 0, word);
  const Id storage = world.model[subject.id].storage;
  SetLocal(world, operands[0], local, word, storage != kNull ? storage : subject.id);
  return true;
}

bool DoLend(World& world, const Operands& operands) {
  const Subject subject = Open(world, ResolveLender(world, operands[1]));
  if (!subject) return false;
  FollowLender(world, subject);
  Local local = {.slot = operands[2] % world.model[subject.id].slots.size(), .is_loan = true};
  Address word = 0;
  local.borrowed = subject.type->Borrow(*subject.entity, local.slot, false, word);
  SetLocal(world, operands[0], local, word, subject.id);
  return true;
}

bool DoPut(World& world, const Operands& operands) {
  const std::optional<size_t> local = ResolveBorrowed(world, operands[0]);
  if (!local) return false;
  const Value value = ReadSome(world, operands[1]);
  *world.locals[*local].borrowed = value.pointer;
  BorrowedSlot(world, *local) = value.id;
  NoteStored(world, world.model.registers[kFirstLocal + *local], value.id);
  return true;
}

bool DoTake(World& world, const Operands& operands) {
  const std::optional<size_t> local = ResolveBorrowed(world, operands[1]);
  if (!local) return false;
  const Ptr pointer = *world.locals[*local].borrowed;
  Assign(world, operands[0], Confirm(world, BorrowedSlot(world, *local), pointer, "the reference"));
  return true;
}

bool DoJunk(World& world, const Operands& operands) {
  const uint64_t value = operands[3];
  const std::optional<size_t> near = Resolve(world, operands[1]);
  const Address address = world.trails[near ? world.model.registers[*near] : kNull].address;
  // Any object that there has ever been, where it was last seen or where it was before that.
  const Trail& any = world.trails[value % world.trails.size()];
  const Address words[] = {value, address + static_cast<int16_t>(value),
                           any.former_address != 0 ? any.former_address : any.address,
                           address | value << Memory::Detail::kOffsetShift};
  const Address word = words[operands[2]];
  SetLocal(world, operands[0], {.vague = word != 0}, word, kNull);
  return true;
}

}  // namespace Models
