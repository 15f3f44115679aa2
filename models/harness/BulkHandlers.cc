// Operations that make arrays of chosen sizes, or many objects at once.

#include <algorithm>
#include <new>

#include "models/harness/Handlers.h"
#include "models/harness/Objects.h"

namespace Models {
namespace {

// How full the region is depends on when the collector ran, so a timeless run takes a fixed size.
size_t RoomFor(const World& world, const Layout& layout) {
  return world.Timeless() ? world.tuning.pool_bytes / 2 : world.inspector.RoomLeft(*layout.info);
}

// Makes `head` the first link of a longer chain.
void Prepend(World& world, Value& head, const Value& link) {
  if (head.id != kNull) StoreSlot(world, Open(world, link), 0, head);
  head = link;
}

}  // namespace

ObjectType ArrayType(uint64_t operand) {
  return As<ObjectType>(static_cast<uint64_t>(ObjectType::kPointerArray) + operand);
}

size_t OversizeLength(Overflow overflow, size_t element_size) {
  constexpr size_t kAddressSpace = size_t{1} << 48;
  const size_t limits[] = {SIZE_MAX, SIZE_MAX / element_size + (element_size > 1 ? 1 : 0),
                           size_t{1} << 63, kAddressSpace / element_size};
  return limits[static_cast<size_t>(overflow)];
}

bool DoArray(World& world, const Operands& operands) {
  const ObjectType type = ArrayType(operands[1]);
  const Value holder = NewBareObject(world, type);
  if (operands[3] != 0 && type == ObjectType::kRecordArray) world.records_until_throw = operands[2];
  Resize(world, Open(world, holder), operands[2], Resizing::kSize);
  Assign(world, operands[0], holder);
  return true;
}

bool DoFit(World& world, const Operands& operands) {
  constexpr size_t kBitmapWordBytes = 64 * 8;
  const Value holder = NewBareObject(world, ObjectType::kByteArray);
  const Layout& bytes = TypeOf(ObjectType::kByteArray).storage;
  const size_t pool = world.tuning.pool_bytes;
  const size_t room = RoomFor(world, bytes);
  const size_t edges[] = {room, pool / 4, pool, room % kBitmapWordBytes + kBitmapWordBytes};
  const auto length = static_cast<std::ptrdiff_t>(edges[operands[1]] - ArrayBlockBytes(bytes, 0)) +
                      kOffsets[operands[2]];
  Resize(world, Open(world, holder), std::max<std::ptrdiff_t>(length, 0), Resizing::kSize);
  Assign(world, operands[0], holder);
  return true;
}

bool DoOversize(World& world, const Operands& operands) {
  const Subject holder = Open(world, NewBareObject(world, ArrayType(operands[0])));
  if (!holder) return false;
  const size_t length =
      OversizeLength(As<Overflow>(operands[1]), holder.type->storage.size) - operands[2];
  try {
    holder.type->Resize(*holder.entity, length, Resizing::kReserve);
    world.Fail(Oracle::kAccounting, "an array of {} elements was not refused", length);
  } catch (const std::bad_alloc&) {
    world.Note(Event::kOversizeRefused);
  }
  return true;
}

bool DoChain(World& world, const Operands& operands) {
  Value head;
  for (uint64_t i = 0; i < operands[2] && !world.Failed(); ++i) {
    Prepend(world, head, NewObject(world, As<ObjectType>(operands[1])));
  }
  Assign(world, operands[0], head);
  return true;
}

bool DoFan(World& world, const Operands& operands) {
  const Value holder = NewBareObject(world, As<ObjectType>(operands[1]));
  const Shape shape = ShapeOf(world, holder.id);
  const Subject subject = Open(world, holder);
  if (Grows(shape) || shape == Shape::kArray) Resize(world, subject, operands[2], Resizing::kSize);
  for (uint64_t slot = 0; slot < operands[2] && !world.Failed(); ++slot) {
    Value child = NewObject(world, ObjectType::kLeaf);
    Prepend(world, child, NewObject(world, ObjectType::kLink));
    StoreSlot(world, subject, slot, child);
  }
  Assign(world, operands[0], holder);
  return true;
}

bool DoFill(World& world, const Operands& operands) {
  const auto type = As<ObjectType>(operands[1]);
  const Layout& layout = TypeOf(type).object;
  Value head;
  for (uint64_t i = 0; i < operands[2] && !world.Failed(); ++i) {
    if (i != 0 && RoomFor(world, layout) < BlockBytes(layout.size)) break;
    const Value link = NewObject(world, type);
    if (i % (operands[3] + 1) == 0) Prepend(world, head, link);
  }
  Assign(world, operands[0], head);
  return true;
}

bool DoRoots(World& world, const Operands& operands) {
  world.extra_roots.clear();
  world.model.extra_roots.clear();
  if (operands[1] != 0) {
    world.extra_weaks.clear();
    world.extra_weak_targets.clear();
  }
  for (uint64_t i = 0; i < operands[0] && !world.Failed(); ++i) {
    const Value leaf = NewObject(world, ObjectType::kLeaf);
    world.extra_roots.emplace_back(leaf.pointer);
    world.model.extra_roots.push_back(leaf.id);
    if (operands[1] == 0) continue;
    world.extra_weaks.emplace_back(leaf.pointer);
    world.extra_weak_targets.push_back(leaf.id);
  }
  return true;
}

}  // namespace Models
