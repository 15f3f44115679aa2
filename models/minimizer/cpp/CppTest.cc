#include "models/minimizer/cpp/CppTest.h"

#include <algorithm>
#include <sstream>

#include "models/harness/Executor.h"
#include "models/harness/Handlers.h"
#include "models/minimizer/cpp/Pieces.h"
#include "models/minimizer/cpp/Statements.h"
#include "models/program/Text.h"

namespace Models {
namespace {

using fmt::format;

constexpr Operation kFinalCollection = {Opcode::kCollect,
                                        {0, static_cast<uint64_t>(StackChoice::kNone)}};

bool IsSafePoint(Opcode code) { return code >= Opcode::kCollect && code <= Opcode::kFrame; }

// Whether a destructor or a move changes the graph, at a moment that the collector picks.
bool ChangesGraphLater(const Operation& operation) {
  const auto changes = [](uint64_t script) {
    return As<Script>(script) == Script::kAllocate || As<Script>(script) >= Script::kPublish;
  };
  if (operation.code == Opcode::kWill) return true;
  return operation.code == Opcode::kActor &&
         (changes(operation.operands[3]) || changes(operation.operands[4]));
}

std::string Translate(const Spelling& spell, const Operation& operation, const Program& program) {
  std::string code =
      operation.code == Opcode::kActor ? ActorStatements(spell, operation, program) : "";
  for (const auto family :
       {ObjectStatements, PointerStatements, RawStatements, CollectorStatements}) {
    code += family(spell, operation).value_or("");
  }
  const World& world = spell.world;
  const bool short_of_memory = world.injecting_failures || world.options.heap_limit != SIZE_MAX;
  const bool throws = Mentions(code, "Refusal") || Mentions(code, "records_until_throw");
  std::string comment = format("// {}\n", Print(operation));
  if (code.empty()) return comment;
  if (throws || (short_of_memory && !IsSafePoint(operation.code))) {
    return format("{}MayThrow([&] {{\n{}}});\n", comment, code);
  }
  const bool declares = Mentions(code, "const") || Mentions(code, "auto") ||
                        Mentions(code, "head") || Mentions(code, "options");
  return comment + (declares ? "{\n" + code + "}\n" : code);
}

// The failing operation is never run here, since it may crash. A safe point leaves the model's
// graph as it was, so the model can still say what follows.
std::string FailingSafePoint(const Spelling& spell, const Operation& operation,
                             const Program& program) {
  World& world = spell.world;
  std::string code;
  std::string pins;
  for (size_t pin = kFirstPin; pin < kFirstWeak; ++pin) {
    if (spell.IdIn(pin) == kNull) continue;
    code += format("const Entity* const {0}_before = {0}.Get();\n", kRegisterNames[pin]);
    pins += format("EXPECT({0}.Get() == {0}_before);\n", kRegisterNames[pin]);
  }
  code +=
      Translate(spell, operation, program) + "\nEXPECT(Memory::GetCollector().Verify());\n" + pins;
  if (std::ranges::any_of(program.operations, ChangesGraphLater)) return code;

  const bool collects = operation.code == Opcode::kCollect;
  const bool drops_stack = collects && As<StackChoice>(operation.operands[1]) == StackChoice::kNone;
  for (size_t local = 0; drops_stack && local < kLocals; ++local)
    SetLocal(world, local, {}, 0, kNull);
  world.model.SafePoint();
  return code + LifeExpectations(spell, collects && world.stack == decltype(world.stack){}) +
         GraphExpectations(spell);
}

std::string FailingOperation(const Spelling& spell, const Operation& operation,
                             const Program& program) {
  if (IsSafePoint(operation.code)) return FailingSafePoint(spell, operation, program);
  // What it reads must be right beforehand, and the heap must be whole afterwards.
  spell.model.SafePoint();
  return "{\n" + GraphExpectations(spell) + "}\n" + Translate(spell, operation, program) +
         "EXPECT(Memory::GetCollector().Verify());\n";
}

std::string OpenHeap(const Memory::Tuning& tuning, std::string_view body) {
  const Memory::Tuning usual;
  if (!Mentions(body, "hooks") && !Mentions(body, "stack_words") &&
      tuning.pool_bytes == usual.pool_bytes && tuning.slice_bytes == usual.slice_bytes &&
      tuning.worklist_limit == usual.worklist_limit && tuning.rescan_limit == usual.rescan_limit &&
      tuning.first_serial == usual.first_serial && tuning.first_epoch == usual.first_epoch) {
    return "Memory::ScopedHeap heap;\n";
  }
  return format(
      "Memory::ScopedHeap heap({{}}, {{.pool_bytes = {}, .worklist_limit = {}, .slice_bytes = {},\n"
      "                             .quarantine = {}, .keep_pages = {}, .rescan_limit = {},\n"
      "                             .first_serial = {}, .first_epoch = {}}});\n"
      "Memory::Inspector hooks(heap);\nhooks.SetStack(stack_words);\n",
      tuning.pool_bytes,
      tuning.worklist_limit == SIZE_MAX ? "SIZE_MAX" : format("{}", tuning.worklist_limit),
      tuning.slice_bytes, tuning.quarantine, tuning.keep_pages, tuning.rescan_limit,
      tuning.first_serial, tuning.first_epoch);
}

// By braces at the ends of lines, which is all that the statements use.
std::string Indent(const std::string& code) {
  std::string indented;
  size_t depth = 0;
  std::istringstream lines(code);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  ") && !line.starts_with("   ")) line.erase(0, 2);
    if (line.starts_with('}')) --depth;
    indented += line.empty() ? "\n" : std::string(2 * depth, ' ') + line + '\n';
    if (line.ends_with('{')) ++depth;
  }
  return indented;
}

// Recorded text may hold anything, and a backslash would continue the comment.
std::string AsComment(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c == '\\' || c == '?'; }, ' ');
  return text;
}

}  // namespace

std::string WriteCppTest(const Finding& finding) {
  const Program& program = finding.program;
  const std::vector<Operation>& operations = program.operations;
  Executor executor(program.heap, {.moving = MovingOf(finding)});
  const Spelling spell(executor.GetWorld());
  std::string body;
  for (size_t i = 0; i < std::min(finding.operation, operations.size()); ++i) {
    body += Translate(spell, operations[i], program);
    const std::array<Local, kLocals> before = spell.world.locals;
    if (!IsAboutThreads(operations[i].code)) executor.Execute(operations[i]);
    // An operation that changes a container ends the loans from it.
    for (size_t local = 0; local < kLocals; ++local) {
      if (!before[local].is_loan || spell.world.stack[local] != 0) continue;
      body += format("stack_words[{}] = 0;\n", local);
    }
  }
  const bool at_end = finding.operation >= operations.size();
  body +=
      FailingOperation(spell, at_end ? kFinalCollection : operations[finding.operation], program);

  if (body.find("heap_limit") != std::string::npos ||
      body.find("FailAllocation") != std::string::npos) {
    body.insert(
        0, "// If memory runs out at another operation than in the trace, this fails wrongly.\n");
  }
  if (std::ranges::any_of(operations, IsAboutThreads, &Operation::code)) {
    body.insert(0,
                "// One thread does the work of all here, so this may pass. Replay the trace.\n");
  }
  std::string code = "\nvoid Run() {\n" + OpenHeap(spell.world.tuning, body) + '\n' + body + "}\n";
  const std::string preamble = PreambleFor(code);
  code += "\nint main() {\nRun();\n";
  if (Mentions(preamble, "deaths")) {
    code += "for (const auto& [number, count] : deaths) EXPECT(count == 1);\n";
  }
  if (Mentions(preamble, "records")) code += "EXPECT(records == 0);\n";
  code += "std::puts(\"passed\");\n}\n";

  const std::string failure = finding.Kind().empty()
                                  ? "This trace held"
                                  : format("{}: {}", finding.Kind(), finding.Difference());
  return format(
      "// {}\n//\n// Written by `testbed minimize`, from the {} build. It exits with 0 if all "
      "holds.\n"
      "// Link it with the library, under AddressSanitizer. With Bazel:\n"
      "//   cc_test(name = \"NAME\", srcs = [\"NAME.cc\"], deps = [\"//src/memory{}\"])\n\n{}{}",
      AsComment(failure), BuildName(), Mentions(code, "hooks") ? ":inspector" : "", preamble,
      Indent(code));
}

}  // namespace Models
