#include "models/minimizer/cpp/Spelling.h"

namespace Models {

std::string Spelling::New(ObjectType type, bool bare) {
  std::string made = fmt::format("Memory::MakePtr<{}>()", TypeName(type));
  if (RulesOf(type).shape == Shape::kArray && !bare) return fmt::format("Sized({}, 3)", made);
  return RulesOf(type).may_move ? made : fmt::format("Settled({})", made);
}

std::string Spelling::Assign(size_t index, std::string_view value) {
  const std::string assignment = fmt::format("{} = {}", kRegisterNames[index], value);
  if (KindOfRegister(index) != RegisterKind::kLocal) return assignment + ";\n";
  return fmt::format("stack_words[{}] = Memory::Inspector::Word({});\n", index - kFirstLocal,
                     assignment);
}

std::string Spelling::Transfer(std::string_view to, std::string_view from, Handover how) {
  constexpr std::string_view kWays[] = {"{0}.slots = decltype({1}.slots)({1}.slots);\n",
                                        "{}.slots = std::exchange({}.slots, {{}});\n",
                                        "std::swap({}.slots, {}.slots);\n"};
  return fmt::format(fmt::runtime(kWays[static_cast<size_t>(how)]), to, from);
}

bool Spelling::CanOpen(Register index) const {
  return index && Value(index) != "Ptr()" &&
         (KindOfRegister(*index) != RegisterKind::kWeak || world.weaks[*index - kFirstWeak]);
}

size_t Spelling::NumberOf(Id id) const {
  size_t number = 0;
  for (Id earlier = 1; earlier <= id; ++earlier) number += model[earlier].is_storage ? 0 : 1;
  return number;
}

std::string Spelling::Pointer(Register index) const {
  if (!index) return "Ptr()";
  const bool is_raw = KindOfRegister(*index) == RegisterKind::kLocal &&
                      world.locals[*index - kFirstLocal].raw != nullptr;
  return is_raw ? fmt::format("Memory::PtrFromThis(raw{})", *index - kFirstLocal)
                : std::string(kRegisterNames[*index]);
}

std::string Spelling::Value(Register index) const {
  if (!index || KindOfRegister(*index) != RegisterKind::kWeak) return Pointer(index);
  return ShouldLock(world, IdIn(index)) ? Pointer(index) + ".Lock()" : "Ptr()";
}

std::string Spelling::Object(Register index) const {
  const ObjectType type = TypeIn(index);
  // A raw address passes no barrier.
  if (Pointer(index).starts_with("Memory::") && type != ObjectType::kVirtualBase) {
    return fmt::format("static_cast<{}&>(*raw{})", TypeName(type), *index - kFirstLocal);
  }
  return fmt::format("As<{}>({})", TypeName(type), Value(index));
}

}  // namespace Models
