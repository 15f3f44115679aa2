// Each oracle can fail, and what the generator writes compiles. These use the real compilers.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "models/compiled/Generate.h"
#include "tools/compiled/Execute.h"
#include "tools/compiled/Reduction.h"

namespace Compiled {
namespace {

using testing::HasSubstr;

// Each program does to itself what a faulty collector would do to it.
constexpr char kPrograms[] = R"(
struct Item {
  long id = Born();
  ~Item() { Died(id); }
  void Show() { ShowAll(id); }
};
RootPtr<Item> shown; ROOT(shown);
RootPtr<Item> hidden;
PROGRAM(Sound) { shown = MakePtr<Item>(); Garbage(5000000); if (MayCollect()) Step(); }
PROGRAM(Output) { Print(Collects()); }
PROGRAM(Destroyed) { shown = MakePtr<Item>(); if (Collects()) Died(shown->id); }
PROGRAM(Undestroyed) { hidden = MakePtr<Item>(); }
PROGRAM(Leaked) { new RootPtr<long>(MakePtr<long>()); }
PROGRAM(Alarm) { if (Collects()) MakeArray<long>(1)[1] = 0; }
PROGRAM(Crash) { if (Collects()) __builtin_trap(); }
PROGRAM(Hang) { if (Collects()) { alarm(1); pause(); } }
PROGRAM(Stressed) {
  shown = MakePtr<Item>();
  if (MayCollect()) Step();
  Print(GetCollector().GetStats().collections);
}
PROGRAM(Broken) { __builtin_trap(); }
PROGRAM(Endless) { for (;;) Spent(1); }
)";

Toolchain& GetToolchain() {
  static Toolchain toolchain("tools/library/archive.tar");
  return toolchain;
}

TEST(Oracles, EachCanFail) {
  const std::filesystem::path executable =
      GetToolchain().Compile("#include <unistd.h>\n" + ToSource({}) + kPrograms, {}, "oracles");
  const auto verdict = [&](const char* program) -> std::string {
    const Outcome outcome = Execute(executable, {program}, {"collect,verify"});
    if (!outcome.failure) return outcome.discarded ? "discarded" : "held";
    return outcome.failure->oracle + " under " + outcome.failure->setting.stress;
  };
  EXPECT_EQ(verdict("Sound"), "held");
  EXPECT_GT(Execute(executable, {"Sound"}).covered.Count("cycles"), 0U);
  EXPECT_EQ(verdict("Output"), "output under default");
  EXPECT_EQ(verdict("Destroyed"), "destructor under default");
  EXPECT_EQ(verdict("Undestroyed"), "garbage under default");
  EXPECT_EQ(verdict("Leaked"), "garbage under default");
  EXPECT_EQ(verdict("Alarm"), "alarm under default");
  EXPECT_EQ(verdict("Crash"), "crash under default");
  EXPECT_EQ(verdict("Hang"), "hang under default");
  EXPECT_EQ(verdict("Stressed"), "output under collect,verify");
  EXPECT_EQ(verdict("Broken"), "crash under reference");
  EXPECT_EQ(verdict("Endless"), "discarded");
}

TEST(Oracles, GeneratedFilesCompileAndRunWithNoCollection) {
  ASSERT_EQ(GetToolchain().Compilers().size(), 2U);
  uint64_t seed = 0;
  for (const std::string& compiler : GetToolchain().Compilers()) {
    const Node file = Generate(++seed, 8);
    const std::filesystem::path executable =
        GetToolchain().Compile(ToSource(file), {compiler}, "generated");
    for (const std::string& program : ProgramsIn(file)) {
      const Outcome outcome = Execute(executable, {program});
      EXPECT_FALSE(outcome.failure && outcome.failure->setting.stress == kReference)
          << program << ": " << outcome.failure->difference;
    }
  }
}

TEST(Oracles, AFailureIsReducedToTheStatementThatCausesIt) {
  Node file = Generate(4, 1);
  std::vector<Node>& statements = file.children.back().children;
  statements.insert(statements.begin(), {.open = "Print(Collects());"});
  AssignIds(file);
  Reduction reduction(GetToolchain(), {}, file, {{ProgramsIn(file).front()}, "output", ""});
  ASSERT_TRUE(reduction.TurnOffStatements(
      GetToolchain().Compile(ToSource(file, true), {}, "switchable"), {}));
  EXPECT_EQ(reduction.LikelyGroup(), "damage");
  const Finding finding = reduction.Finish(0);
  EXPECT_THAT(finding.source, HasSubstr(") {\n  Print(Collects());\n}"));
  EXPECT_LT(finding.Lines(), 10U);
}

}  // namespace
}  // namespace Compiled
