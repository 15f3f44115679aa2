#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "models/minimizer/Minimizer.h"
#include "models/minimizer/Signature.h"
#include "models/program/Text.h"
#include "models/runner/Input.h"

namespace Models {
namespace {

using Fails = std::function<bool(const Program&)>;

Minimized MinimizeText(const std::string& text, const Fails& fails,
                       const MinimizeOptions& options = {}) {
  const Parsed parsed = Parse("version 1\n" + text);
  EXPECT_FALSE(parsed.error);
  EXPECT_TRUE(fails(parsed.program));
  const auto trial = [&](const Program& candidate) -> std::optional<Finding> {
    if (!fails(candidate)) return std::nullopt;
    return Finding{candidate, candidate.operations.size()};
  };
  return Minimize({parsed.program, parsed.program.operations.size()}, trial, options);
}

std::string Smallest(const std::string& text, const Fails& fails) {
  const Minimized minimized = MinimizeText(text, fails);
  EXPECT_TRUE(minimized.locally_minimal);
  return Print(minimized.finding.program).substr(std::string_view("version 1\n").size());
}

auto Count(const Program& program, Opcode code) {
  return std::ranges::count(program.operations, code, &Operation::code);
}

TEST(Minimizer, FindsTheThresholdOfANumber) {
  EXPECT_EQ(Smallest("new r1 Leaf\nchain r3 Tracked 90000\n",
                     [](const Program& program) {
                       return !program.operations.empty() &&
                              program.operations.back().operands[2] >= 1237;
                     }),
            "chain r0 Node 1237\n");
}

TEST(Minimizer, KeepsOnlyTheSettingsThatMatter) {
  EXPECT_EQ(Smallest("heap pool=256 worklist=2 slice=64 addresses=reuse\ndrop r1\n",
                     [](const Program& program) { return program.heap[kPoolSetting] >= 2; }),
            "heap pool=1024\n");
}

TEST(Minimizer, RenamesARegisterInAllItsUses) {
  EXPECT_EQ(Smallest("new p1 Node\ndrop p1\n",
                     [](const Program& program) {
                       const auto& operations = program.operations;
                       return operations.size() == 2 &&
                              operations[0].operands[0] == operations[1].operands[0];
                     }),
            "new r0 Node\ndrop r0\n");
}

TEST(Minimizer, RemovesTwoOperationsThatUndoEachOther) {
  EXPECT_EQ(Smallest("new r0 Node\ncollect\ndrop r0\n",
                     [](const Program& program) {
                       return Count(program, Opcode::kCollect) == 1 &&
                              Count(program, Opcode::kNew) == Count(program, Opcode::kDrop);
                     }),
            "collect\n");
}

TEST(Minimizer, PrefersPlainOperations) {
  EXPECT_EQ(Smallest("fan r0 Node 3\nuntil sweep\n",
                     [](const Program& program) { return program.operations.size() == 2; }),
            "new r0 Node\ncollect\n");
}

TEST(Minimizer, SaysWhenPatienceRanOut) {
  const Minimized minimized = MinimizeText(
      "drop r0\ndrop r1\n", [](const Program&) { return true; }, {std::chrono::seconds(0)});
  EXPECT_FALSE(minimized.locally_minimal);
  EXPECT_EQ(minimized.finding.program.operations.size(), 2);
}

bool Alike(const std::string& kind, const std::string& one, const std::string& other) {
  return IsAsRecorded({"checked", kind, one}, {"unchecked", kind, other});
}

TEST(Signature, IgnoresWhatVariesBetweenProgramsAndCommits) {
  EXPECT_TRUE(Alike("dangling", "slot 3 of Map #71 should name Leaf #2, but names freed memory",
                    "with one-cycle moving: slot 0 of Node #1 should name Node #1, but names freed "
                    "memory"));
  EXPECT_TRUE(Alike("use-after-poison", "at src/A.cc:10:3 in Move<std::pair<int, A>>(int)",
                    "at /other/src/A.cc:14:9 in Move<B>(long)"));
  EXPECT_TRUE(Alike("abort", "Models::Plain<Models::Side> has moved", "Models::Actor has moved"));
  EXPECT_TRUE(Alike("graph", "", "a trace may record the kind alone"));
}

TEST(Signature, TellsFailuresOfOneKindApart) {
  EXPECT_FALSE(Alike("dangling", "r0 names freed memory", "r0 names reused memory"));
  EXPECT_FALSE(Alike("use-after-poison", "src/A.cc:1 in Move()", "src/A.cc:1 in Sweep()"));
  EXPECT_FALSE(Alike("graph", "== or < is wrong", "== or < is right"));
  EXPECT_FALSE(IsAsRecorded({"", "graph", ""}, {"", "liveness", ""}));
}

// So that a new operation or type cannot be left out of the C++ test writer.
TEST(EveryFeatureTrace, HasEveryOperationAndType) {
  // These are in every-script.trace.
  std::set<Opcode> opcodes = {Opcode::kActor, Opcode::kWill, Opcode::kJump};
  std::set<uint64_t> types;
  const Input input = ReadInput("models/minimizer/cpp/every-feature.trace");
  for (const Operation& operation : input.program.operations) {
    opcodes.insert(operation.code);
    if (operation.code == Opcode::kFan) types.insert(operation.operands[1]);
  }
  EXPECT_EQ(opcodes.size(), kOpcodes);
  EXPECT_EQ(types.size(), kObjectTypes);
}

}  // namespace
}  // namespace Models
