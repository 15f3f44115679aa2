#include <gtest/gtest.h>

#include <random>
#include <set>

#include "models/harness/Harness.h"
#include "models/program/Bytes.h"
#include "models/program/Text.h"

namespace Models {
namespace {

Outcome Passing(const Program& program, Moving moving = Moving::kAsWritten) {
  Outcome outcome = RunProgram(program, {.moving = moving});
  EXPECT_FALSE(outcome.failure) << outcome.failure->difference << "\n" << Print(program);
  return outcome;
}

Outcome Passing(const std::string& operations, Moving moving = Moving::kAsWritten) {
  const Parsed parsed = Parse("version 1\n" + operations);
  EXPECT_FALSE(parsed.error) << parsed.error->cause;
  return Passing(parsed.program, moving);
}

Program RandomProgram(std::mt19937& random) {
  std::vector<uint8_t> bytes(215);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return Decode(bytes);
}

bool Reached(const Outcome& outcome, std::string_view name) {
  for (size_t state = 0; state < StateCount(); ++state) {
    if (StateName(state) == name) return outcome.coverage.states[state];
  }
  ADD_FAILURE() << "no such state: " << name;
  return false;
}

TEST(Harness, CountsWhatRan) {
  const Outcome outcome =
      Passing("load r0 r0.0\nnew r0 Node\nnew r1 File\nstep 1\ncollect move=all");
  EXPECT_EQ(outcome.coverage.operations, 5);
  EXPECT_EQ(outcome.coverage.effective_operations, 4);
  EXPECT_EQ(outcome.coverage.steps, 1);
  EXPECT_EQ(outcome.coverage.collections, 3);  // The one in progress, Collect's, and the last.
  EXPECT_EQ(outcome.coverage.objects_created, 2);
  EXPECT_EQ(outcome.coverage.objects_moved, 1);
  EXPECT_TRUE(Reached(outcome, "collect during roots"));
  EXPECT_TRUE(Reached(outcome, "Node moves in one cycle"));
  EXPECT_FALSE(Reached(outcome, "Node moves in two cycles"));
  EXPECT_EQ(CurrentRun().program, nullptr);
}

TEST(Harness, StatesHaveDistinctNames) {
  ASSERT_LE(StateCount(), kMaxStates);
  std::set<std::string> names;
  for (size_t state = 0; state < StateCount(); ++state) names.insert(StateName(state));
  EXPECT_EQ(names.size(), StateCount());
}

TEST(Harness, EveryTypeHoldsItsChildrenThroughBothKindsOfMove) {
  for (const std::string_view type : kTypeNames) {
    const Outcome outcome =
        Passing("fan r0 " + std::string(type) +
                " 4\nclone r1 r0\ncollect move=all\nuntil idle move=all\nload r2 r0.1\ndrop r0");
    EXPECT_TRUE(Reached(outcome, std::string(type) + " survives a safe point"));
  }
}

TEST(Harness, EverySceneHoldsAtEverySizeThatBytesGive) {
  for (uint64_t scene = 0; scene < std::size(kSceneNames); ++scene) {
    Program program;
    for (uint64_t size = 0; size < 256; ++size) {
      program.operations.push_back({Opcode::kScene, {scene, size, size == 255}});
    }
    Passing(program);
  }
}

TEST(Harness, TheDigestDependsOnTheGraphAlone) {
  const std::string pair = "new r0 Node\nnew r1 Node\nstore r0.0 r1\n";
  const uint64_t digest = Passing(pair).digest;
  EXPECT_EQ(Passing("new r0 Tracked\n" + pair + "collect move=all").digest, digest);
  for (const char* change : {"store r0.1 r1", "store r0.0 r0", "new r1 Node", "write r1 value=1"}) {
    EXPECT_NE(Passing(pair + change).digest, digest) << change;
  }
}

TEST(Harness, EachWayOfMovingDoesWhatItSays) {
  const std::string program = "new r0 Node\ncollect";
  EXPECT_TRUE(Reached(Passing(program, Moving::kTwoCycle), "Node moves in two cycles"));
  EXPECT_FALSE(Reached(Passing("new r0 Node\nuntil idle move=all", Moving::kOneCycle),
                       "Node moves in two cycles"));
  EXPECT_EQ(Passing(program + " move=all", Moving::kNever).coverage.objects_moved, 0);
}

TEST(Harness, MostRandomOperationsDoSomethingAndRunsRepeat) {
  std::mt19937 random(1);
  Coverage total;
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    const Program program = RandomProgram(random);
    const Outcome first = Passing(program);
    const Outcome second = Passing(program);
    EXPECT_EQ(first.digest, second.digest) << Print(program);
    EXPECT_EQ(first.coverage.states, second.coverage.states) << Print(program);
    total += first.coverage;
  }
  EXPECT_GT(total.effective_operations * 4, total.operations * 3);
}

}  // namespace
}  // namespace Models
