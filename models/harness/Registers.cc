#include "models/harness/Registers.h"

namespace Models {

using Memory::Inspector;

std::optional<size_t> Resolve(const World& world, size_t start) {
  return Resolve(world, start, [](Id) { return true; });
}

std::optional<size_t> ResolveBorrowed(const World& world, size_t start) {
  for (size_t step = 0; step < kLocals; ++step) {
    const size_t index = (start + step) % kLocals;
    const Local& local = world.locals[index];
    if (local.borrowed == nullptr) continue;
    if (local.slot < world.model[world.model.registers[kFirstLocal + index]].slots.size()) {
      return index;
    }
  }
  return std::nullopt;
}

std::pair<std::optional<size_t>, std::optional<size_t>> ResolveAlike(const World& world,
                                                                     size_t first, size_t second) {
  std::optional<size_t> other;
  const std::optional<size_t> one = Resolve(world, first, [&](Id id) {
    other = Resolve(world, second, [&](Id candidate) {
      return candidate != id && world.model[candidate].type == world.model[id].type;
    });
    return other.has_value();
  });
  return {one, other};
}

Value Read(World& world, std::optional<size_t> index) {
  if (!index) return {};
  const Id id = world.model.registers[*index];
  const RegisterKind kind = KindOfRegister(*index);
  world.Note(RegisterState(kind, world.CurrentPhase()));
  switch (kind) {
    case RegisterKind::kRoot:
      return Confirm(world, id, world.roots[*index], "a root");
    case RegisterKind::kLocal: {
      const Local& local = world.locals[*index - kFirstLocal];
      if (local.raw != nullptr) return Confirm(world, id, local.raw->Self(), "PtrFromThis");
      return Confirm(world, id, local.pointer.Get(), "a local");
    }
    case RegisterKind::kPin:
      return Confirm(world, id, world.pins[*index - kFirstPin], "a pin");
    case RegisterKind::kWeak:
      if (!ShouldLock(world, id)) return {};
      return ConfirmLock(world, id, world.weaks[*index - kFirstWeak].Lock());
  }
  return {};
}

namespace {

// Copy assignment rewrites the pointer's cell and move assignment replaces it, so both get a turn.
template <class Pointer>
void AssignEitherWay(Pointer& to, const Value& value) {
  Pointer fresh = value.pointer;
  if (value.id % 2 == 0) {
    to = fresh;
  } else {
    to = std::move(fresh);
  }
}

Subject SubjectAt(World& world, Id id, Entity* entity) {
  if (entity != nullptr && entity->id == id && !world.Failed()) {
    return {id, entity, &TypeOf(world.model[id].type)};
  }
  world.Fail(Oracle::kGraph, "Get() does not lead to {}", world.Name(id));
  return {};
}

}  // namespace

Subject Open(World& world, const Value& value) {
  if (value.id == kNull) return {};
  Entity* entity = &*value.pointer;
  if (entity != Inspector::Peek(value.pointer)) {
    world.Fail(Oracle::kSignature, "-> stops at a place that {} has left", world.Name(value.id));
  }
  return SubjectAt(world, value.id, entity);
}

Subject Open(World& world, std::optional<size_t> index) {
  if (!index) return {};
  const RegisterKind kind = KindOfRegister(*index);
  // A raw address that was kept across safe points passes no barrier.
  Entity* entity = nullptr;
  if (kind == RegisterKind::kRoot) entity = world.roots[*index].Get();
  if (kind == RegisterKind::kLocal) entity = world.locals[*index - kFirstLocal].raw;
  if (kind == RegisterKind::kPin) {
    Entity*& kept = world.pinned_addresses[*index - kFirstPin];
    if (kept == nullptr) kept = world.pins[*index - kFirstPin].Get();
    entity = kept;
  }
  if (entity == nullptr) return Open(world, Read(world, index));
  world.Note(RegisterState(kind, world.CurrentPhase()));
  Subject subject = SubjectAt(world, world.model.registers[*index], entity);
  subject.is_raw = kind != RegisterKind::kRoot;
  return subject;
}

Subject OpenKept(World& world, std::optional<size_t> index) {
  if (!index) return {};
  Subject subject = SubjectAt(world, world.model.kept[*index], world.kept_addresses[*index]);
  subject.is_raw = true;
  return subject;
}

void SetLocal(World& world, size_t local, const Local& content, Address word, Id id) {
  world.locals[local] = content;
  world.stack[local] = word;
  world.model.registers[kFirstLocal + local] = id;
}

void Assign(World& world, size_t index, const Value& value) {
  switch (KindOfRegister(index)) {
    case RegisterKind::kRoot:
      AssignEitherWay(world.roots[index], value);
      world.taints[index] = Taint::kNone;
      break;
    case RegisterKind::kLocal:
      return SetLocal(world, index - kFirstLocal, {.pointer = value.pointer},
                      Inspector::Word(value.pointer), value.id);
    case RegisterKind::kPin:
      AssignEitherWay(world.pins[index - kFirstPin], value);
      world.pinned_addresses[index - kFirstPin] = nullptr;
      break;
    case RegisterKind::kWeak:
      AssignEitherWay(world.weaks[index - kFirstWeak], value);
      break;
  }
  world.model.registers[index] = value.id;
}

Value Confirm(World& world, Id expected, const Ptr& pointer, const char* source) {
  const Entity* entity = Inspector::Peek(pointer);
  const Id found = entity != nullptr ? entity->id : kNull;
  if (found == expected && (entity != nullptr) == (expected != kNull)) return {expected, pointer};
  world.Fail(Oracle::kGraph, "{} gives {}, but the model has {}", source, world.Name(found),
             world.Name(expected));
  return {};
}

bool ShouldLock(World& world, Id target) {
  if (!world.Timeless() || target == kNull) return true;
  world.model.SafePoint();
  return world.model[target].fate == Fate::kMustLive;
}

bool JudgeWeak(World& world, Id target, bool reads_null) {
  if (target == kNull || world.model[target].expired) {
    return reads_null || world.Fail(Oracle::kGraph, "a weak pointer to {}{} is not null",
                                    target != kNull ? "expired " : "", world.Name(target));
  }
  const ModelObject& object = world.model[target];
  if (!reads_null) {
    if (!object.seen_dying && object.fate != Fate::kGone) return true;
    return world.Fail(Oracle::kLiveness, "a weak pointer gives {}, which should be dead",
                      world.Name(target));
  }
  if (object.fate == Fate::kMustLive) {
    return world.Fail(Oracle::kLiveness, "a weak pointer has lost {}, which must be alive",
                      world.Name(target));
  }
  world.Condemn(target);
  return true;
}

Value ConfirmLock(World& world, Id target, const Ptr& pointer) {
  if (!JudgeWeak(world, target, !pointer) || target == kNull) return {};
  const ModelObject& object = world.model[target];
  if (!pointer) {
    world.Note(object.expired ? Event::kLockedExpired : Event::kLockedDead);
    return {};
  }
  world.Note(object.fate == Fate::kMustLive ? Event::kLockedReachable : Event::kLockedUnreachable);
  world.model.Revive(target);
  return Confirm(world, target, pointer, "Lock()");
}

}  // namespace Models
