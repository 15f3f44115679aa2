// Operations on the pointers themselves: copies, identity, casts and expiry.

#include <algorithm>

#include "models/harness/Handlers.h"
#include "models/harness/Registers.h"

namespace Models {
namespace {

// Between two registers of one kind, by that pointer class's own members.
template <class Pointer>
void HandOver(Pointer& to, Pointer& from, Handover how) {
  if (how == Handover::kCopy) to = from;
  if (how == Handover::kMove) to = Pointer(std::move(from));
  if (how == Handover::kSwap) std::swap(to, from);
}

void HandOverAlike(World& world, size_t to, size_t from, Handover how) {
  switch (KindOfRegister(to)) {
    case RegisterKind::kRoot:
      HandOver(world.roots[to], world.roots[from], how);
      HandOver(world.taints[to], world.taints[from], how);
      break;
    case RegisterKind::kPin:
      HandOver(world.pins[to - kFirstPin], world.pins[from - kFirstPin], how);
      world.pinned_addresses[to - kFirstPin] = world.pinned_addresses[from - kFirstPin] = nullptr;
      break;
    case RegisterKind::kWeak:
      HandOver(world.weaks[to - kFirstWeak], world.weaks[from - kFirstWeak], how);
      break;
    case RegisterKind::kLocal:
      HandOver(world.locals[to - kFirstLocal], world.locals[from - kFirstLocal], how);
      HandOver(world.stack[to - kFirstLocal], world.stack[from - kFirstLocal], how);
      break;
  }
  HandOver(world.model.registers[to], world.model.registers[from], how);
}

// Moving into a pointer of another kind, or to another type, must leave the source null.
template <class Pointer>
void MoveOut(World& world, Pointer& source) {
  [[maybe_unused]] const Memory::ObjectPtr<const Entity> taken = std::move(source);
  // NOLINTNEXTLINE(bugprone-use-after-move): that is what is checked.
  if (source) world.Fail(Oracle::kGraph, "a moved-from pointer is not null");
}

void EmptyByMoving(World& world, size_t index) {
  const RegisterKind kind = KindOfRegister(index);
  if (kind == RegisterKind::kRoot) MoveOut(world, world.roots[index]);
  if (kind == RegisterKind::kPin) MoveOut(world, world.pins[index - kFirstPin]);
  if (kind == RegisterKind::kLocal) {
    Ptr local = Read(world, index).pointer;
    MoveOut(world, local);
  }
  Assign(world, index, {});
}

// Calls `use` with the register's own pointer, so a weak one is not locked.
template <class Use>
void WithPointer(World& world, size_t index, Use use) {
  switch (KindOfRegister(index)) {
    case RegisterKind::kRoot:
      return use(world.roots[index]);
    case RegisterKind::kLocal:
      return use(Read(world, index).pointer);
    case RegisterKind::kPin:
      return use(world.pins[index - kFirstPin]);
    case RegisterKind::kWeak:
      return use(world.weaks[index - kFirstWeak]);
  }
}

void CheckHash(World& world, Id id, size_t hash) {
  std::optional<size_t>& known = world.trails[id].hash;
  if (known && *known != hash) world.Fail(Oracle::kGraph, "the hash of {} changed", world.Name(id));
  known = hash;
}

void CheckOrder(World& world, Id left, Id right, bool equal, std::strong_ordering order) {
  if (equal != (left == right) || (order == 0) != equal) {
    world.Fail(Oracle::kGraph, "== or < is wrong for {} and {}", world.Name(left),
               world.Name(right));
  }
  if (left == right) return;
  if (order > 0) std::swap(left, right);
  auto& known = world.buffers.known_order;
  if (std::ranges::count(known, std::pair(right, left)) != 0) {
    world.Fail(Oracle::kGraph, "the order of {} and {} changed", world.Name(left),
               world.Name(right));
  }
  known.emplace_back(left, right);
}

// To the Side and back. A type with none must give null.
Ptr CastAcross(const Ptr& pointer, const TestType& type) {
  const Memory::ObjectPtr<const Side> side = Memory::Cast<Side>(pointer);
  if (side.Get() != type.SideOf(*pointer)) return nullptr;
  if (!side) return pointer;
  const bool same = side == pointer &&
                    std::hash<Memory::ObjectPtr<const Side>>()(side) == std::hash<Ptr>()(pointer);
  return same ? Memory::Cast<Entity>(Memory::PtrFromThis(type.SideOf(*pointer))) : nullptr;
}

}  // namespace

bool DoCopy(World& world, const Operands& operands) {
  const size_t to = operands[0];
  const std::optional<size_t> from = Resolve(world, operands[1]);
  if (!from) return false;
  const auto how = *from == to ? Handover::kCopy : As<Handover>(operands[2]);
  if (KindOfRegister(to) == KindOfRegister(*from)) {
    HandOverAlike(world, to, *from, how);
  } else {
    Assign(world, to, Read(world, from));
  }
  if (how != Handover::kMove) return true;
  const bool emptied_itself =
      KindOfRegister(to) == KindOfRegister(*from) && KindOfRegister(to) != RegisterKind::kLocal;
  if (emptied_itself) {
    world.model.registers[*from] = kNull;
  } else {
    EmptyByMoving(world, *from);
  }
  return true;
}

bool DoDrop(World& world, const Operands& operands) {
  const bool held = world.model.registers[operands[0]] != kNull;
  Assign(world, operands[0], {});
  return held;
}

bool DoCompare(World& world, const Operands& operands) {
  const std::optional<size_t> left = Resolve(world, operands[0]);
  const std::optional<size_t> right = Resolve(world, operands[1]);
  if (!left || !right) return false;
  const auto& ids = world.model.registers;
  WithPointer(world, *left, [&]<class Left>(const Left& a) {
    WithPointer(world, *right, [&](const auto& b) {
      const bool equal = a == b;  // First, while neither may have an identity yet.
      CheckOrder(world, ids[*left], ids[*right], equal, a <=> b);
    });
    CheckHash(world, ids[*left], std::hash<Left>()(a));
  });
  return true;
}

bool DoCast(World& world, const Operands& operands) {
  const Value value = ReadSome(world, operands[1]);
  if (value.id == kNull) return false;
  const TestType& type = TypeOf(world.model[value.id].type);
  const auto route = As<Route>(operands[2]);
  Ptr result;
  if (route == Route::kThis) {
    const Memory::ObjectPtr<const Entity> constant = value.pointer->Self();
    result = Memory::ConstCast<Entity>(constant);
  } else if (route == Route::kAcross) {
    result = CastAcross(value.pointer, type);
  } else {
    result = type.CastDownAndUp(value.pointer, route == Route::kDown);
  }
  Assign(world, operands[0], Confirm(world, value.id, result, "the cast"));
  return true;
}

bool DoExpire(World& world, const Operands& operands) {
  const std::optional<size_t> index = Resolve(world, operands[0]);
  if (!index) return false;
  WithPointer(world, *index, [](const auto& pointer) { Memory::Expire(pointer); });
  world.model[world.model.registers[*index]].expired = true;
  return true;
}

}  // namespace Models
