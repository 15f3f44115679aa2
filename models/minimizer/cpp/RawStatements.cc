// Operations through a raw address that is kept off the stack.

#include "models/harness/Handlers.h"
#include "models/minimizer/cpp/Statements.h"

namespace Models {
namespace {

using fmt::format;

// A cast from a virtual base needs reflection, and so a managed pointer.
std::string KeptObject(const Spelling& spell, size_t kept) {
  const ObjectType type = spell.model[spell.model.kept[kept]].type;
  return type == ObjectType::kVirtualBase
             ? format("As<VirtualBase>(Memory::PtrFromThis(k{}))", kept)
             : format("static_cast<{}&>(*k{})", Spelling::TypeName(type), kept);
}

std::string Peek(const Spelling& spell, const Operands& operands, size_t kept) {
  const Id holder = spell.model.kept[kept];
  const std::vector<Id>& slots = spell.model.SlotsOf(holder);
  const size_t slot = operands[2] % slots.size();
  if (RulesOf(spell.model[holder].type).weak_slots && !ShouldLock(spell.world, slots[slot])) {
    return Spelling::Assign(operands[0], "nullptr");
  }
  return Spelling::Assign(operands[0], format("Load({}, {})", KeptObject(spell, kept), slot));
}

std::string PokeAt(const Spelling& spell, const Operands& operands, size_t kept) {
  const auto how = As<Poke>(operands[3]);
  const size_t length = spell.model.SlotsOf(spell.model.kept[kept]).size();
  const std::string object = KeptObject(spell, kept);
  const std::string value =
      how == Poke::kClear ? "nullptr" : spell.Value(Resolve(spell.world, operands[2]));
  if (how == Poke::kInsert)
    return format("{}.Insert({}, {});\n", object, operands[1] % (length + 1), value);
  return format("Put({}, {}, {});\n", object, length != 0 ? operands[1] % length : 0, value);
}

}  // namespace

std::optional<std::string> RawStatements(const Spelling& spell, const Operation& operation) {
  World& world = spell.world;
  const Operands& operands = operation.operands;
  switch (operation.code) {
    case Opcode::kKeep: {
      const Register object = ResolveSettled(world, operands[1]);
      return spell.CanOpen(object) ? format("k{} = &{};\n", operands[0], spell.Object(object)) : "";
    }
    case Opcode::kPeek: {
      const std::optional<size_t> kept = ResolveForPoke(world, operands[1], Poke::kClear);
      return kept ? Peek(spell, operands, *kept) : "";
    }
    case Opcode::kPoke: {
      const std::optional<size_t> kept = ResolveForPoke(world, operands[0], As<Poke>(operands[3]));
      return kept ? PokeAt(spell, operands, *kept) : "";
    }
    case Opcode::kHand: {
      const auto [kept, other] = ResolveEnds(world, operands, false);
      if (!kept || !spell.CanOpen(other)) return "";
      std::string to = KeptObject(spell, *kept);
      std::string from = spell.Object(other);
      if (As<Way>(operands[3]) == Way::kOut) std::swap(to, from);
      return Spelling::Transfer(to, from, As<Handover>(operands[2]));
    }
    case Opcode::kTrade: {
      const auto [to, from] = ResolveEnds(world, operands, true);
      if (!to || !from) return "";
      return Spelling::Transfer(KeptObject(spell, *to), KeptObject(spell, *from),
                                As<Handover>(operands[2]));
    }
    default:
      return std::nullopt;
  }
}

}  // namespace Models
