// How `check` judges its stages, which are mocks here. //models/faults has a real failure.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "tools/cli/Fixture.h"

namespace Cli {
namespace {

using testing::HasSubstr;

class Check : public Fixture {
 protected:
  Check() {
    MockEveryStage();
    Mock("replay", "exit 0");
  }

  Result RunCheck() { return Testbed({"check", "--jobs", "2", "--dir", findings_}); }

  const Path findings_ = folder_ / "findings";
};

TEST_F(Check, AddsUpWhatBothBuildsCovered) {
  Mock("fuzzer", R"(echo stat::number_of_executed_units: 7
                    printf 'count 7 programs\nstate 1 idle\nstate 0 rare\n' >"$TESTBED_TALLY")");
  const Result result = RunCheck();
  EXPECT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("held: 6 tests"));
  EXPECT_THAT(result.output, HasSubstr("agreed with the model on 14 programs"));
  EXPECT_THAT(result.output, HasSubstr("reached 1 of its 2 states"));
  EXPECT_FALSE(std::filesystem::exists(findings_));
  EXPECT_THAT(Testbed({"check", "--json"}).output,
              HasSubstr("\"states_not_reached\": [\n    \"rare\"\n  ]"));
}

TEST_F(Check, AKilledJobInOneBuildIsAFinding) {
  Mock("properties", R"(echo '[  PASSED  ] 1'; case $0 in *_unchecked) kill -KILL $$; esac)");
  const Result result = RunCheck();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("by collector properties, in the unchecked build"));
  EXPECT_TRUE(std::filesystem::exists(findings_ / "properties_unchecked.log"));
}

TEST_F(Check, AnArtifactIsAFindingWhateverTheExitCode) {
  Mock("allocator_fuzzer", R"(printf input >"$TEST_UNDECLARED_OUTPUTS_DIR/oom-1")");
  const Result result = RunCheck();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("allocator_fuzz_bin -- " + (findings_ / "oom-1").native()));
  EXPECT_EQ(Models::ReadFile(findings_ / "oom-1"), "input");
}

TEST_F(Check, ACompiledFindingIsShownAndSaved) {
  EXPECT_THAT(RunCheck().output, HasSubstr("compiled programs      held: 8 programs"));
  MockCompiled(FindCompiled("damage+borrow") + "exit 1");
  const Result result = RunCheck();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("the source"));
  EXPECT_THAT(result.output, HasSubstr("replay " + (findings_ / "damage-borrow-").native()));
  EXPECT_THAT(result.output, HasSubstr("by compiled programs, in the unchecked build"));
}

TEST_F(Check, HavingNoCompilerIsAnErrorAndNotAFinding) {
  MockCompiled("echo no compiler; exit 2");
  const Result result = RunCheck();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("could not be tried: no compiler"));
}

TEST_F(Check, TheCanariesRunInTheCheckedBuildAndHaveTheirOwnReplayer) {
  std::filesystem::remove(programs_ / "allocator_canaries_unchecked");
  EXPECT_EQ(RunCheck().exit_code, 0);
  Mock("allocator_canaries", R"(printf input >"$TEST_UNDECLARED_OUTPUTS_DIR/overrun"; exit 1)");
  const Result result = RunCheck();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("by allocator canaries, in the checked build"));
  EXPECT_THAT(result.output,
              HasSubstr("canary_replay_checked -- " + (findings_ / "overrun").native()));
}

TEST_F(Check, APackagedTestbedNamesItsOwnFuzzer) {
  Mock("allocator_fuzzer", R"(printf input >"$TEST_UNDECLARED_OUTPUTS_DIR/oom-1")");
  const Result result = Execute({"tools/cli/testbed", "check", "--jobs", "2", "--dir", findings_},
                                {{"TESTBED_ROOT", "."},
                                 {"TESTBED_PROGRAMS", programs_},
                                 {"TESTBED_PACKAGED", "/a b/bin/testbed"}});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("LD_LIBRARY_PATH='/a b/libexec/memory' "
                                       "'/a b/libexec/memory/allocator_fuzzer_checked' " +
                                       (findings_ / "oom-1").native()));
}

TEST_F(Check, AFindingThatCannotBeSavedIsStillShown) {
  Mock("fuzzer", "echo the evidence; exit 1");
  const Result result = Testbed({"check", "--dir", Write("a-file", "")});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("the evidence\nNot saved: "));
}

TEST_F(Check, AFindingIsSavedThoughShrinkingBreaksOrIsInterrupted) {
  Mock("fuzzer", R"(printf input >"$TEST_UNDECLARED_OUTPUTS_DIR/crash-1")");
  for (const char* const shrinker : {"exit 3", "kill -TERM $PPID; exec sleep 1000"}) {
    Mock("replay", shrinker);
    std::filesystem::remove_all(findings_);
    EXPECT_EQ(RunCheck().exit_code, 1) << shrinker;
    EXPECT_EQ(Models::ReadFile(findings_ / "crash-1"), "input");
  }
}

TEST_F(Check, AStageThatRanNothingHasNotHeld) {
  Mock("regressions", "echo '[  PASSED  ] 0 tests.'");
  const Result result = RunCheck();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("collector regressions ran nothing"));
}

TEST_F(Check, BeingTerminatedEndsTheJobsAndRemovesTheirFiles) {
  const Path note = folder_ / "note";
  Mock("regressions",
       "printf %s \"$TEST_TMPDIR\" >" + note.native() + "; kill -TERM $PPID; exec sleep 1000");
  EXPECT_EQ(Testbed({"check", "--jobs", "1"}).exit_code, 128 + SIGTERM);
  EXPECT_FALSE(std::filesystem::exists(Models::ReadFile(note)));
}

TEST_F(Check, AnExportedWaiverReachesNoStage) {
  Mock("properties", R"(echo '[  PASSED  ] 1'; [ -z "$TESTBED_WAIVE" ])");
  const Result result = Execute(
      {"tools/cli/testbed", "check", "--jobs", "2", "--dir", findings_},
      {{"TESTBED_ROOT", "."}, {"TESTBED_PROGRAMS", programs_}, {"TESTBED_WAIVE", "moving"}});
  EXPECT_EQ(result.exit_code, 0) << result.output;
}

TEST_F(Check, TimesHaveUnits) {
  EXPECT_THAT(Testbed({"check", "--time", "1.5m"}).output, HasSubstr("for 90 s"));
  for (const char* const time : {"soon", "0", "-5s", "5x", "nan", "1e99h", "s"}) {
    const Result result = Testbed({"check", std::string("--time=") + time});
    EXPECT_EQ(result.exit_code, 2) << time;
    EXPECT_THAT(result.errors, HasSubstr("--time must be a time")) << time;
  }
}

}  // namespace
}  // namespace Cli
