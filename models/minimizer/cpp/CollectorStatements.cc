// Operations that run or configure the collector, and the scripts that it runs in turn.

#include <cctype>
#include <set>

#include "models/harness/Handlers.h"
#include "models/minimizer/cpp/Statements.h"
#include "models/program/Operations.h"

namespace Models {
namespace {

using fmt::format;

std::string Constant(std::string_view type, std::string_view word) {
  return format("Memory::{}::k{:c}{}", type, std::toupper(word.front()), word.substr(1));
}

std::string Policy(const World& world, uint64_t move) {
  if (world.Timeless())
    return Constant("MovePolicy", world.moving == Moving::kNever ? "none" : "all");
  return Constant("MovePolicy", kMoveNames[move]);
}

std::string Until(const World& world, uint64_t move, uint64_t phase) {
  return format("StepUntil(hooks, {}, {});\n", Policy(world, move),
                Constant("Phase", kPhaseNames[phase]));
}

std::string Collect(const World& world, bool move_all, bool scan_stack) {
  if (world.moving == Moving::kTwoCycle || world.moving == Moving::kNever) {
    return (scan_stack ? "" : "std::ranges::fill(stack_words, 0);\n") +
           (world.CurrentPhase() != Phase::kIdle ? Until(world, 0, 0) : "") + Until(world, 0, 0);
  }
  // An empty stack is the same as none, and needs no hook.
  return format("Memory::Collect({{.scan_stack = {}, .move_all = {}}});\n",
                scan_stack && world.stack != decltype(world.stack){}, move_all || world.Timeless());
}

std::string Steps(const World& world, uint64_t move, uint64_t units) {
  return format("hooks.StartCycle({});\n", Policy(world, move)) +
         (units != 0 ? format("hooks.StepWork({});\n", units) : "");
}

std::string Configure(std::string_view change) {
  return format(
      "Memory::Options options = Memory::GetCollector().GetOptions();\noptions.{};\n"
      "Memory::GetCollector().Configure(options);\n",
      change);
}

std::optional<std::string> SafePoint(const World& world, const Operation& operation) {
  using enum Opcode;
  const Operands& operands = operation.operands;
  if (operation.code == kCollect) return Collect(world, operands[0] != 0, operands[1] == 0);
  if (operation.code == kYoung) {
    if (world.Timeless() || world.CurrentPhase() != Phase::kIdle) return "";
    return "hooks.StartYoungCycle();\n" + (operands[0] != 0 ? Until(world, 0, 0) : "");
  }
  if (operation.code < kCollect || operation.code > kFrame) return std::nullopt;
  if (operation.code == kStart && world.CurrentPhase() != Phase::kIdle) return "";
  if (world.moving == Moving::kOneCycle) return Collect(world, true, true);
  if (operation.code == kStart) return Steps(world, operands[0], 0);
  if (operation.code == kStep) return Steps(world, 0, std::max<uint64_t>(operands[0], 1));
  if (operation.code == kUntil) return Until(world, operands[1], operands[0]);
  if (world.Timeless()) return Steps(world, 0, 1);
  constexpr std::string_view kBudgets[] = {"", "std::chrono::hours(0)", "std::chrono::hours(1)"};
  return format("hooks.SetStack(stack_words);\nMemory::Step({});\n", kBudgets[operands[0]]);
}

// What a root holds when a destructor runs is not known beforehand, so each type is tried.
std::string StoreInRoot(const Program& program, std::string_view root) {
  std::set<std::string_view> types = {"Actor", "Tracked"};
  for (const Operation& operation : program.operations) {
    const std::span<const OperandInfo> operands = InfoOf(operation.code).operands;
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].name == "type") types.insert(operands[i].words[operation.operands[i]]);
    }
    if (operation.code == Opcode::kFan) types.insert("Link");
  }
  std::string code;
  for (const std::string_view type : types) {
    code += format("if (const auto held = Memory::Cast<{}>({})) Put(*held, 0, self.At(0));\n", type,
                   root);
  }
  return code;
}

std::string ConstructorScript(const Spelling& spell, Script script, size_t with, bool as_root) {
  const Register source = Resolve(spell.world, with);
  switch (script) {
    case Script::kAllocate:
      return "self.At(0) = Memory::MakePtr<Tracked>();\n";
    case Script::kStore:
      return format("self.At(0) = {};\n", spell.Value(source));
    case Script::kRead:
      if (!source || !HasSlots(spell.world, spell.IdIn(source))) return "";
      return format("if ({}) self.At(0) = Load({}, 0);\n", spell.Value(source),
                    spell.Object(source));
    case Script::kPublish:
      return Spelling::Assign(as_root ? with % kFirstLocal : with,
                              "Memory::PtrFromThis<Entity>(&self)");
    default:
      return "";
  }
}

std::string CollectorScript(Script script, bool moving, std::string_view root,
                            const Program& program) {
  switch (script) {
    case Script::kAllocate:
      return format("{} = Memory::MakePtr<Tracked>();\n", moving ? "self.At(1)" : root);
    case Script::kStore:
      return moving ? format("self.At(1) = {};\n", root) : StoreInRoot(program, root);
    case Script::kRead:
      return moving ? "NumberOf(self.At(0));\n" : "NumberOf(w0.Lock());\nNumberOf(w1.Lock());\n";
    case Script::kPublish:
      return format("{} = self.At(0);\n", root);
    default:
      return "";
  }
}

std::string UnderNestedHeap(const Spelling& spell, const Operands& operands) {
  const auto [owner, source] = ResolveAbroad(spell.world, operands);
  const auto how = As<Abroad>(operands[2]);
  if (!spell.CanOpen(owner) || (how <= Abroad::kSwap && !spell.CanOpen(source))) return "";
  const std::string object = spell.Object(owner);
  const size_t length = spell.model.SlotsOf(spell.IdIn(owner)).size();
  const std::string nested = "const Memory::ScopedHeap nested;\n";
  if (how == Abroad::kInsert)
    return format("{}{}.Insert({}, {});\n", nested, object, length, spell.Value(source));
  if (how == Abroad::kReserve) return format("{}{}.Reserve({});\n", nested, object, 2 * length + 1);
  return nested + Spelling::Transfer(object, spell.Object(source), As<Handover>(operands[2]));
}

std::string JumpStatements(const Spelling& spell, const Operation& jump) {
  const auto script = As<Script>(jump.operands[1]);
  std::string body = ConstructorScript(spell, script, jump.operands[0], true);
  if (script == Script::kCollect) body = "Memory::Collect();\n";
  if (script == Script::kStep) body = "Memory::Step();\n";
  return format(
      "const auto on_construct = Script([]([[maybe_unused]] Actor& self) "
      "{{\n{}std::longjmp(escape, 1);\n}});\n"
      "if (setjmp(escape) == 0) static_cast<void>(Memory::MakePtr<Actor>(on_construct));\n",
      body);
}

}  // namespace

std::string ActorStatements(const Spelling& spell, const Operation& actor, const Program& program) {
  const Operands& operands = actor.operands;
  const bool throws = operands[5] != 0;
  std::string code;
  std::string arguments;
  for (const size_t moment : {2, 3, 4}) {
    const auto script = As<Script>(operands[moment]);
    std::string body;
    if (script == Script::kCollect || script == Script::kStep) {
      body = script == Script::kCollect ? "Memory::Collect();\n" : "Memory::Step();\n";
    } else if (moment == 2) {
      body = ConstructorScript(spell, script, operands[1],
                               throws && KindOfRegister(operands[1]) != RegisterKind::kWeak);
    } else if (!spell.world.Timeless()) {
      body =
          CollectorScript(script, moment == 4, kRegisterNames[operands[1] % kFirstLocal], program);
    } else if (script == Script::kAllocate) {
      body = "Memory::MakePtr<Tracked>();\n";
    }
    if (moment == 2 && throws) body += "throw Refusal();\n";
    const std::string name = format("on_{}", InfoOf(actor.code).operands[moment].name);
    arguments += (moment == 2 ? "" : ", ") + (body.empty() ? "0" : name);
    if (body.empty()) continue;
    code +=
        format("const auto {} = Script([]([[maybe_unused]] Actor& self) {{\n{}}});\n", name, body);
  }
  return code + Spelling::Assign(operands[0], format("Memory::MakePtr<Actor>({})", arguments));
}

std::optional<std::string> CollectorStatements(const Spelling& spell, const Operation& operation) {
  const World& world = spell.world;
  const Operands& operands = operation.operands;
  constexpr std::string_view kStresses[] = {"stress = {}", "stress.move_all = true",
                                            "stress.always_collect = true",
                                            "stress.smallest_steps = true", "stress.verify = true"};
  const auto if_timed = [&](const std::string& code) { return world.Timeless() ? "" : code; };
  switch (operation.code) {
    case Opcode::kLimit:
      return if_timed(Configure(
          operands[0] == 0 ? "heap_limit = SIZE_MAX"
                           : format("heap_limit = {}", operands[0] * world.tuning.pool_bytes)));
    case Opcode::kFail:
      return if_timed(format("hooks.FailAllocation({}, {});\n",
                             As<Failing>(operands[1]) == Failing::kNever ? 0 : operands[0] + 1,
                             As<Failing>(operands[1]) == Failing::kAlways));
    case Opcode::kStress:
      return if_timed(Configure(kStresses[operands[0]]));
    case Opcode::kExternal:
      return format("Memory::GetCollector().ReportExternalBytes({});\n", operands[0] << 20);
    case Opcode::kNest:
      return "const Memory::ScopedHeap nested;\n" +
             ObjectStatements(spell, {Opcode::kLoad, operands}).value_or("") +
             (KindOfRegister(operands[0]) == RegisterKind::kLocal
                  ? ObjectStatements(spell, {Opcode::kClear, {operands[1], operands[2]}})
                        .value_or("")
                  : "");
    case Opcode::kAbroad:
      return UnderNestedHeap(spell, operands);
    case Opcode::kJump:
      return JumpStatements(spell, operation);
    case Opcode::kWill: {
      const Register testator = ResolveTestator(world, operands[0]);
      if (!testator) return "";
      return if_timed(format("heirs[{}] = &{};\n", spell.NumberOf(spell.IdIn(testator)),
                             kRegisterNames[operands[1] % kFirstLocal]));
    }
    case Opcode::kCensus:
    case Opcode::kScene:
      return "// Its checks are the harness's own, and are left out here. Replay the trace.\n";
    default:
      return SafePoint(world, operation);
  }
}

}  // namespace Models
