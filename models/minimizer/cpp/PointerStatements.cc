// Operations on the pointers themselves, and on the stack.

#include "models/harness/Handlers.h"
#include "models/minimizer/cpp/Statements.h"

namespace Models {
namespace {

using fmt::format;

// A local is up to three variables and its word on the stack.
std::vector<std::string> VariablesOf(size_t index) {
  if (KindOfRegister(index) != RegisterKind::kLocal) return {std::string(kRegisterNames[index])};
  const size_t local = index - kFirstLocal;
  return {format("s{}", local), format("raw{}", local), format("borrowed{}", local),
          format("stack_words[{}]", local)};
}

std::string Copy(const Spelling& spell, size_t to, size_t from, Handover how) {
  if (to == from) how = Handover::kCopy;
  const bool alike = KindOfRegister(to) == KindOfRegister(from);
  std::string code = alike ? "" : Spelling::Assign(to, spell.Value(from));
  const std::vector<std::string> targets = VariablesOf(to);
  const std::vector<std::string> sources = VariablesOf(from);
  for (size_t i = 0; alike && i < targets.size(); ++i) {
    constexpr std::string_view kWays[] = {"{} = std::as_const({});\n", "{} = std::move({});\n",
                                          "std::swap({}, {});\n"};
    code += format(fmt::runtime(kWays[static_cast<size_t>(how)]), targets[i], sources[i]);
  }
  const bool emptied_itself = alike && KindOfRegister(to) != RegisterKind::kLocal;
  if (how == Handover::kMove && !emptied_itself) code += Spelling::Assign(from, "nullptr");
  return code;
}

std::string Compare(const Spelling& spell, size_t left, size_t right) {
  const bool same = spell.IdIn(left) == spell.IdIn(right);
  return format(
      "EXPECT({0} {2} {1});\nEXPECT(({0} <=> {1}) {2} 0);\n"
      "const size_t hash = std::hash<decltype({0})>()({0});\n"
      "EXPECT(hashes.try_emplace({3}, hash).first->second == hash);\n",
      spell.Pointer(left), spell.Pointer(right),
      same ? "==" : "!=", spell.NumberOf(spell.IdIn(left)));
}

std::string Cast(const Spelling& spell, size_t to, size_t from, Route route) {
  const ObjectType type = spell.TypeIn(from);
  const bool is_static = route == Route::kStatic && type != ObjectType::kVirtualBase;
  std::string cast =
      format("Memory::{}<{}>(source)", is_static ? "StaticCast" : "Cast", Spelling::TypeName(type));
  if (route == Route::kThis)
    cast = "Memory::ConstCast<Entity>(Memory::PtrFromThis<const Entity>(source.Get()))";
  if (route == Route::kAcross) {
    cast = "Memory::Cast<Side>(source) ? Memory::Cast<Entity>(Memory::Cast<Side>(source)) : source";
  }
  return format(
      "if (const Ptr source = {}) {{\nconst Ptr result = {};\n"
      "EXPECT(result.Get() == source.Get());\n{}}}\n",
      spell.Value(from), cast, Spelling::Assign(to, "result"));
}

std::string Point(const Spelling& spell, size_t local, size_t object, size_t place) {
  constexpr std::string_view kPlaces[] = {"AddressOf(static_cast<Entity*>(&object))",
                                          "AddressOf(&object)",
                                          "AddressOf(&object) + sizeof(object) / 2 + 1",
                                          "AddressOf(&object + 1) - 1", "AddressOf(&object + 1)"};
  return format("auto& object = {1};\nraw{0} = &object;\nstack_words[{0}] = {2};\n", local,
                spell.Object(object), kPlaces[place]);
}

std::string Borrow(const Spelling& spell, const Operands& operands, size_t holder) {
  const size_t slot = operands[2] % spell.model.SlotsOf(spell.IdIn(holder)).size();
  const Shape shape = RulesOf(spell.TypeIn(holder)).shape;
  if (operands[3] != 0 && HasStorage(shape)) {
    return format(
        "auto* const data = {1}.slots.{3}();\nborrowed{0} = &TargetOf(data[{2}]);\n"
        "stack_words[{0}] = AddressOf(data);\n",
        operands[0], spell.Object(holder), slot, shape == Shape::kArray ? "Get" : "data");
  }
  return format("borrowed{0} = &{1}.At({2});\nstack_words[{0}] = AddressOf(borrowed{0});\n",
                operands[0], spell.Object(holder), slot);
}

std::string Steal(const Spelling& spell, const Operands& operands, size_t holder) {
  const size_t slot = operands[2] % spell.model.SlotsOf(spell.IdIn(holder)).size();
  return format("Ptr& slot = {}.At({});\nconst Ptr taken = std::move(slot);\nEXPECT(!slot);\n{}",
                spell.Object(holder), slot, Spelling::Assign(operands[0], "taken"));
}

std::string JunkWord(const Spelling& spell, const Operands& operands) {
  const Register near = Resolve(spell.world, operands[1]);
  const std::string address =
      near ? format("AddressOf(Memory::Inspector::Peek({}))", spell.Pointer(near)) : "0";
  const std::string words[] = {
      format("{:#x};", operands[3]), format("{} + {};", address, static_cast<int16_t>(operands[3])),
      address + ";  // A present address stands in for a former one.",
      format("{} | {:#x};", address, operands[3] << Memory::Detail::kOffsetShift)};
  return format("stack_words[{}] = {}\n", operands[0], words[operands[2]]);
}

}  // namespace

std::optional<std::string> PointerStatements(const Spelling& spell, const Operation& operation) {
  using enum Opcode;
  World& world = spell.world;
  const Operands& operands = operation.operands;
  const Register first = Resolve(world, operands[0] % kRegisters);
  const Register second = Resolve(world, operands[1] % kRegisters);
  switch (operation.code) {
    case kCopy:
      return second ? Copy(spell, operands[0], *second, As<Handover>(operands[2])) : "";
    case kDrop:
      return Spelling::Assign(operands[0], "nullptr");
    case kCompare:
      return first && second ? Compare(spell, *first, *second) : "";
    case kCast:
      return second ? Cast(spell, operands[0], *second, As<Route>(operands[2])) : "";
    case kExpire:
      return first ? format("Memory::Expire({});\n", spell.Pointer(first)) : "";
    case kPoint:
      return spell.CanOpen(second) ? Point(spell, operands[0], *second, operands[2]) : "";
    case kBorrow: {
      const Register holder = Resolve(world, operands[1], [&](Id id) {
        return TypeOf(world.model[id].type).lends_slots && HasSlots(world, id);
      });
      return spell.CanOpen(holder) ? Borrow(spell, operands, *holder) : "";
    }
    case kLend: {
      const Register owner = ResolveLender(world, operands[1]);
      return spell.CanOpen(owner) ? Borrow(spell, operands, *owner) : "";
    }
    case kSteal: {
      const Register holder = ResolveForSteal(world, operands[1]);
      return spell.CanOpen(holder) ? Steal(spell, operands, *holder) : "";
    }
    case kPut: {
      const std::optional<size_t> local = ResolveBorrowed(world, operands[0]);
      return local ? format("*borrowed{} = {};\n", *local, spell.Value(second)) : "";
    }
    case kTake: {
      const std::optional<size_t> local = ResolveBorrowed(world, operands[1]);
      return local ? Spelling::Assign(operands[0], format("*borrowed{}", *local)) : "";
    }
    case kJunk:
      return JunkWord(spell, operands);
    default:
      return std::nullopt;
  }
}

}  // namespace Models
