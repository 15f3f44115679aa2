// Operations through a raw address that is kept where the collector cannot see it. Such an address
// works for as long as its object is reachable, if that object never moves.

#include "models/harness/Handlers.h"
#include "models/harness/Objects.h"

namespace Models {

std::optional<size_t> ResolveSettled(const World& world, size_t start) {
  return Resolve(world, start, [&](Id id) { return !world.MayMove(id); });
}

std::optional<size_t> ResolveForPoke(World& world, size_t start, Poke how) {
  return ResolveKept(world, start, [&](Id id) {
    if (how == Poke::kInsert) return Grows(ShapeOf(world, id));
    return how == Poke::kStore ? CanStore(world, id) : HasSlots(world, id);
  });
}

TwoEnds ResolveEnds(const World& world, const Operands& operands, bool both_kept) {
  std::optional<size_t> other;
  const std::optional<size_t> kept = ResolveKept(world, operands[0], [&](Id id) {
    const auto alike = [&](Id candidate) {
      return candidate != id && world.model[candidate].type == world.model[id].type;
    };
    other = both_kept ? ResolveKept(world, operands[1], alike) : Resolve(world, operands[1], alike);
    return other.has_value();
  });
  return {kept, other};
}

bool DoKeep(World& world, const Operands& operands) {
  const Subject subject = Open(world, ResolveSettled(world, operands[1]));
  if (!subject) return false;
  world.kept_addresses[operands[0]] = subject.entity;
  world.model.kept[operands[0]] = subject.id;
  return true;
}

bool DoPeek(World& world, const Operands& operands) {
  const Subject holder = OpenKept(world, ResolveForPoke(world, operands[1], Poke::kClear));
  if (holder) Assign(world, operands[0], LoadSlot(world, holder, operands[2]));
  return static_cast<bool>(holder);
}

bool DoPoke(World& world, const Operands& operands) {
  const auto how = As<Poke>(operands[3]);
  const Subject holder = OpenKept(world, ResolveForPoke(world, operands[0], how));
  if (!holder) return false;
  const Value value = how == Poke::kClear ? Value() : ReadSome(world, operands[2]);
  (how == Poke::kInsert ? InsertSlot : StoreSlot)(world, holder, operands[1], value);
  return true;
}

bool DoHand(World& world, const Operands& operands) {
  const auto [kept, other] = ResolveEnds(world, operands, false);
  if (!kept) return false;
  Subject to = OpenKept(world, kept);
  Subject from = Open(world, other);
  if (As<Way>(operands[3]) == Way::kOut) std::swap(to, from);
  Transfer(world, to, from, As<Handover>(operands[2]));
  return true;
}

bool DoTrade(World& world, const Operands& operands) {
  const auto [to, from] = ResolveEnds(world, operands, true);
  if (!to) return false;
  const Subject source = OpenKept(world, from);
  Transfer(world, OpenKept(world, to), source, As<Handover>(operands[2]));
  return true;
}

}  // namespace Models
