// How `validate` reaches its verdict, in a checkout whose build and programs are mocks.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "tools/cli/Fixture.h"
#include "tools/compiled/Finding.h"
#include "tools/copy/Git.h"
#include "tools/copy/Patch.h"

namespace Validate {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr char kCode[] = "src/Code.cc";
constexpr char kCostTest[] = "PoolManagerTest.CompactionAndDeathReturnPagesToTheOs";

constexpr char kSearchLeavesAnInput[] = R"(case $0:${1:-} in *allocator_fuzzer_checked:*/corpus)
  printf bytes >"$TEST_UNDECLARED_OUTPUTS_DIR/crash-1"; exit 1 ;; esac)";
constexpr char kInputFails[] =
    "case $0:${1:-} in *allocator_fuzzer_checked:*/input) exit 1 ;; esac";

std::string FailingTest(const std::string& name) {
  return "test_log='[ RUN      ] " + name + "\\n[  FAILED  ] " + name + " (1 ms)\\n'";
}

class Validate : public Cli::Fixture {
 protected:
  Validate() {
    Copy::WriteTree({{"llvm-profdata-19", {"#!/bin/sh\n", Copy::File::kExecutable}},
                     {"llvm-cov-19",
                      {"#!/bin/sh\nprintf 'SF:src/Code.cc\\nDA:1,0\\nDA:2,5\\nDA:3,0\\nDA:4,0\\n'",
                       Copy::File::kExecutable}}},
                    programs_);
    Copy::WriteTree({{kCode, {"sound=1\n"}},
                     {"fuzz/corpus/seed", {}},
                     {"tools/bazel",
                      {Models::ReadFile("tools/validate/MockBazel.sh"), Copy::File::kExecutable}}},
                    checkout_);
    Copy::Git(checkout_, {"init"});
    Commit();
  }

  void Commit() const {
    Copy::Git(checkout_, {"add", "."});
    Copy::Git(checkout_, {"-c", "user.name=a", "-c", "user.email=a@a", "commit", "-m", "a"});
  }

  void Edit(const std::string& line) const {
    Models::WriteFile(checkout_ / kCode, Models::ReadFile(checkout_ / kCode) + line + '\n');
  }

  void TouchAllocators() const {
    std::filesystem::create_directory(checkout_ / "src/allocator");
    Models::WriteFile(checkout_ / "src/allocator/New.cc", "new\n");
  }

  Result Run(std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {"tools/cli/testbed", "validate", "--jobs=1"});
    return Execute(arguments, {{"TESTBED_ROOT", checkout_},
                               {"XDG_CACHE_HOME", folder_ / "the cache"},
                               {"PATH", programs_.native() + ":/usr/bin:/bin"}});
  }

  [[nodiscard]] Path PatchAdding(const std::string& lines) const {
    const Copy::Tree before = Copy::ReadWorkingTree(checkout_);
    Copy::Tree after = before;
    after[kCode].contents += lines + '\n';
    return Write("a change.patch", Copy::Diff(before, after, 3));
  }

  // The program and the seed of each search that a run starts.
  std::vector<std::string> Searches(const std::string& lines, std::vector<std::string> arguments) {
    const Path runs = Write("runs", "");
    arguments.push_back(PatchAdding(lines + " runs='" + runs.native() + "'"));
    EXPECT_EQ(Run(arguments).exit_code, 0);
    return Copy::Split(Models::ReadFile(runs), '\n');
  }

  const Path checkout_ = folder_ / "my checkout";
};

TEST_F(Validate, ASafePatchGetsItsCoverageAndFiguresAndLeavesTheCheckoutAlone) {
  const Copy::Tree before = Copy::ReadFolder(checkout_);
  const Result result = Run({PatchAdding("megabytes=20\na=1\nb=1\n# No code.")});
  EXPECT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("Verdict: no fault found"));
  EXPECT_THAT(result.output, HasSubstr("src/Code.cc: 3-4\n"));
  EXPECT_THAT(result.output, ContainsRegex("peak memory +10.00 MB +20.00 MB +\\+100% .* WORSE"));
  EXPECT_THAT(result.output, ContainsRegex("longest frame[^\n]*within noise"));
  EXPECT_THAT(result.output, Not(HasSubstr("Warning")));
  EXPECT_TRUE(Copy::ReadFolder(checkout_) == before);
}

TEST_F(Validate, ACompiledProgramThatFailsIsUnsafeAndIsSaved) {
  const Compiled::Finding finding = {{}, {{"P1"}, "output", "1 for 2"}, "damage", "the source\n"};
  const Path patch = PatchAdding("compiled=" + Write("found.cpp", ToText(finding)).native());
  const Result result = Run({patch, "--only", "compiled", "--dir", folder_ / "kept"});
  EXPECT_EQ(result.exit_code, 1) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("unsafe. Found by compiled programs: output: 1 for 2"));
  EXPECT_THAT(result.output, HasSubstr("replay " + (folder_ / "kept/damage-").native()));
}

TEST_F(Validate, AFaultEndsTheRunAndItsSavedTraceReproducesIt) {
  const Path patch = PatchAdding("fault='graph an edge differs'");
  const Result result = Run({patch, "--dir", folder_ / "kept"});
  EXPECT_EQ(result.exit_code, 1) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("unsafe. Found by properties, checked: graph: an edge"));
  EXPECT_THAT(result.output, Not(HasSubstr("fuzzing")));
  std::map<std::string, Path> kept;
  for (const Path& file : std::filesystem::directory_iterator(folder_ / "kept")) {
    kept[file.extension()] = file;
  }
  EXPECT_THAT(result.output, HasSubstr("./testbed validate " + kept[".patch"].native() +
                                       " --trace " + kept[".trace"].native()));
  EXPECT_EQ(Run({kept[".patch"], "--trace", kept[".trace"]}).exit_code, 1);
  EXPECT_EQ(Run({PatchAdding("a=1"), "--trace", kept[".trace"]}).exit_code, 0);
}

TEST_F(Validate, AFailureOfTheUnchangedCodeIsNotBlamedOnTheChange) {
  Edit("fault='graph an edge differs'");
  Result result = Run({PatchAdding("a=1"), "--rounds=0"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.output, HasSubstr("Verdict: cannot tell"));
  EXPECT_EQ(Run({PatchAdding("fault='lifetime destroyed twice'")}).exit_code, 1);

  Edit("fault= cost='accounting too much' " + FailingTest("Old.Test"));
  result = Run({PatchAdding("a=1"), "--rounds=0"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output, HasSubstr("The unchanged code fails Old.Test too"));
  EXPECT_THAT(result.output, HasSubstr("The unchanged code fails the test-bed's footprint check"));
}

TEST_F(Validate, ACheckOfCostIsACostAndHidesNoFault) {
  const std::string cost = "cost='accounting too much memory' ";
  const Result result = Run({PatchAdding(cost + FailingTest(kCostTest)), "--rounds=0"});
  EXPECT_EQ(result.exit_code, 0) << result.output;
  EXPECT_THAT(result.output, HasSubstr("footprint check: too much memory"));
  EXPECT_THAT(result.output, HasSubstr(std::string(kCostTest) + ": a unit test of memory"));
  EXPECT_THAT(Run({PatchAdding(cost + "fault='accounting a wrong count'")}).output,
              ContainsRegex("Verdict: unsafe.*a wrong count"));
}

TEST_F(Validate, ATestThatNeedsMovingIsExcusedOnlyIfNothingMoves) {
  const std::string unmoving = "cost='structure it stayed put' check=moving ";
  Copy::Tree tree = Copy::ReadFolder(checkout_);
  tree["models/designs/no-compaction.patch"] = {
      Models::ReadFile(PatchAdding(FailingTest("A.Moves")))};
  Copy::WriteTree(tree, checkout_);
  const Result result = Run({PatchAdding(unmoving + FailingTest("A.Moves")), "--rounds=0"});
  EXPECT_EQ(result.exit_code, 0) << result.output;
  EXPECT_THAT(result.output, HasSubstr("1 unit tests that need an object to move"));
  EXPECT_EQ(Run({PatchAdding(unmoving + FailingTest("A.Other"))}).exit_code, 1);
  EXPECT_EQ(Run({PatchAdding(FailingTest("A.Moves"))}).exit_code, 1);
  EXPECT_THAT(
      Run({PatchAdding(unmoving + "moved=1 " + FailingTest("A.Moves")), "--rounds=0"}).output,
      ContainsRegex("cannot tell.*moves some but not others"));
}

TEST_F(Validate, AnyOtherTestOrACrashInATestOfCostIsUnsafe) {
  for (const std::string& lines :
       {FailingTest("Some.Test"), "test_log='[ RUN      ] " + std::string(kCostTest) + "'",
        FailingTest(kCostTest) + "'ERROR: LeakSanitizer'", std::string("test_log=early")}) {
    const Result result = Run({PatchAdding(lines)});
    EXPECT_EQ(result.exit_code, 1) << lines;
    EXPECT_THAT(result.output, HasSubstr(".patch' --only unit")) << lines;
  }
}

TEST_F(Validate, AnAssertionOfSafetyInATestOfCostIsUnsafe) {
  const std::string lines = "test_log='[ RUN      ] " + std::string(kCostTest) +
                            "\\nValue of: result.ok\\n[  FAILED  ] " + kCostTest + "'";
  EXPECT_EQ(Run({PatchAdding(lines), "--only=unit"}).exit_code, 1);
}

TEST_F(Validate, AFailureWithNoTraceMustRepeat) {
  const Result result = Run({PatchAdding("once=" + (folder_ / "once").native()), "--only=fuzzing"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.output, ContainsRegex("Only some stages ran.*failed once and then held"));
  EXPECT_EQ(Run({PatchAdding("broken=fuzzer_checked status=9"), "--only=fuzzing"}).exit_code, 1);
  EXPECT_THAT(Run({PatchAdding("broken=memory status=124"), "--only=benchmarks"}).output,
              HasSubstr("unsafe. Found by benchmarks: binary-trees does not end"));
}

TEST_F(Validate, StarvedFuzzersRunOnceMoreAndCountOnce) {
  const std::vector<std::string> arguments = {"--only=fuzzing", "--seed=7"};
  const std::vector<std::string> fed = Searches("microseconds=7000000", arguments);
  ASSERT_EQ(fed.size(), 2U);
  EXPECT_THAT(Searches("microseconds=1000", arguments),
              testing::ElementsAre(fed[0], fed[1], fed[0], fed[1]));
  EXPECT_THAT(Run({PatchAdding("microseconds=1000"), "--only=fuzzing"}).output,
              HasSubstr("held: 14 programs"));
}

TEST_F(Validate, AStageSearchesAlikeWhenItRunsAlone) {
  const std::vector<std::string> alone = Searches("", {"--only=fuzzing", "--seed=7"});
  ASSERT_EQ(alone.size(), 2U);
  EXPECT_NE(Copy::Split(alone[0], ' ').back(), Copy::Split(alone[1], ' ').back());
  EXPECT_THAT(Searches("", {"--only=properties,fuzzing", "--seed=7"}),
              testing::IsSupersetOf(alone));
  EXPECT_NE(Searches("", {"--only=fuzzing", "--seed=8"}), alone);
  EXPECT_THAT(Run({PatchAdding("broken=fuzzer_checked status=9"), "--seed=7", "--time=3s"}).output,
              HasSubstr(" --only fuzzing --seed 7 --time 3000ms --jobs 1\n"));
}

TEST_F(Validate, AFailureOfBazelIsNotBlamedOnTheChange) {
  const Result result = Run({PatchAdding("outage='the disk is full'")});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("Bazel failed with exit code 36:\nthe disk is full"));
  EXPECT_THAT(result.errors, Not(HasSubstr("compile")));

  Edit("outage='the disk is full'");
  EXPECT_THAT(Run({PatchAdding("outage= fault='graph an edge differs'")}).errors,
              ContainsRegex("not yet judged.*the disk is full"));
  EXPECT_EQ(Run({PatchAdding("outage= " + FailingTest("Some.Test")), "--only=unit"}).exit_code, 2);
}

TEST_F(Validate, MeasuringAloneSaysNothingOfSafety) {
  for (const char* const only : {"--only=benchmarks", "--only=changed"}) {
    const Result result = Run({PatchAdding("a=1"), only, "--rounds=1"});
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("Verdict: safety not examined")) << only;
  }
  EXPECT_THAT(Run({PatchAdding("a=1"), "--only=changed", "--json"}).output,
              HasSubstr(R"("verdict": "safety not examined")"));
}

TEST_F(Validate, AnInputThatFailsTheAllocatorsIsSaved) {
  TouchAllocators();
  Edit(kSearchLeavesAnInput);
  Edit(kInputFails);
  const Result result = Run({"--only=allocator", "--dir", folder_ / "kept"});
  EXPECT_EQ(result.exit_code, 1) << result.errors;
  Path input;
  for (const Path& file : std::filesystem::directory_iterator(folder_ / "kept")) {
    if (file.extension() == ".input") input = file;
  }
  EXPECT_EQ(Models::ReadFile(input), "bytes");
  EXPECT_THAT(result.output, HasSubstr("allocator_fuzz_bin -- " + input.native()));
}

TEST_F(Validate, AnInputThatFailsTheUnchangedAllocatorsIsNotBlamedOnTheChange) {
  Edit(kInputFails);
  Commit();
  TouchAllocators();
  Edit(kSearchLeavesAnInput);
  const Result result = Run({"--only=allocator"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.output, ContainsRegex("cannot tell.*the unchanged code fails"));
}

TEST_F(Validate, AChangeToTheAllocatorsMeetsTheCanaries) {
  TouchAllocators();
  Edit("broken=allocator_canaries_checked status=1");
  EXPECT_THAT(Run().output, HasSubstr("unsafe. Found by allocator canaries"));
}

TEST_F(Validate, TheStagesAfterTheFirstShareOneBuild) {
  const Path log = Write("builds", "");
  const Path patch = PatchAdding("builds='" + log.native() + "'");
  EXPECT_EQ(Run({patch, "--only=properties,regressions,exhaustive"}).exit_code, 0);
  EXPECT_THAT(Copy::Split(Models::ReadFile(log), '\n'),
              testing::ElementsAre(Not(HasSubstr("_unchecked")), HasSubstr("explore_unchecked")));
}

TEST_F(Validate, SaysWhenAPatchExpectsAnotherVerdict) {
  const std::string patch = Models::ReadFile(PatchAdding("a=1"));
  const auto run = [&](const std::string& verdict) {
    return Run({Write("design", "Expected verdict: " + verdict + "\n\n" + patch), "--only=unit"});
  };
  EXPECT_THAT(run("unsafe").output, HasSubstr("expects another verdict: unsafe"));
  EXPECT_THAT(run("no fault found; slower").output, Not(HasSubstr("expects")));
}

TEST_F(Validate, TakesUncommittedFilesAndBranchesAndWarnsOfWeakenedChecks) {
  EXPECT_THAT(Run().errors, HasSubstr("nothing differs in the uncommitted changes"));
  Copy::Git(checkout_, {"tag", "start"});
  Edit("fault='graph an edge differs'");
  Models::WriteFile(checkout_ / "src/Verifier.cc", "");
  EXPECT_THAT(Run().output, ContainsRegex("touches the verifier.*Verdict: unsafe"));
  Commit();
  EXPECT_THAT(Run({"--base", "start", "--json"}).output, HasSubstr(R"("verdict": "unsafe")"));
  EXPECT_THAT(Run({"--base", "nowhere"}).errors, HasSubstr("\"nowhere\" names no commit"));
}

TEST_F(Validate, ACompileErrorIsBadInputAndAWarningIsNot) {
  Result result = Run({PatchAdding("error='no such member'")});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, ContainsRegex("does not compile.*no such member"));
  result = Run({PatchAdding("warning=1"), "--rounds=0"});
  EXPECT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("The compiler warns"));
  EXPECT_THAT(Run({PatchAdding("elsewhere=1")}).errors, HasSubstr("the changed code does not"));
  Edit("elsewhere=1");
  EXPECT_THAT(Run({PatchAdding("a=1")}).errors, HasSubstr("the unchanged code does not"));
}

TEST_F(Validate, BeingTerminatedWhileJudgingKeepsTheFinding) {
  const Path patch = PatchAdding(
      "fault='graph differs'; case $0 in *replay*) kill -TERM $PPID; exec sleep 1000 ;; esac");
  EXPECT_EQ(Run({patch, "--dir", folder_ / "kept"}).exit_code, 128 + SIGTERM);
  EXPECT_FALSE(std::filesystem::is_empty(folder_ / "kept"));
}

}  // namespace
}  // namespace Validate
