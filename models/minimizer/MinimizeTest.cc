// `minimize` and `replay --bisect` as a user runs them, on collectors that are really broken.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "models/generator/Swarm.h"
#include "models/program/Text.h"
#include "models/runner/Input.h"
#include "tools/cli/Fixture.h"

namespace Models {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr char kSound[] = "models/runner/replay";
constexpr char kStaleMembers[] = "models/faults/force-update-only-roots.replay";
constexpr char kHangAndStaleRead[] = "models/minimizer/hang-and-stale-read.replay";

constexpr char kStaleMember[] =
    "version 1\nheap pool=4096 addresses=reuse\nnew r3 Tuple\nnew r5 Leaf\nnew r6 Named\n"
    "store r3.2 r6\ncollect move=all\ndrop r3\n";

// Random operations that keep clear of the planted faults, then `ending`.
std::string ThousandOperations(const std::string& ending) {
  Random random(1);
  Program program = GenerateProgram(random, 4000);
  std::erase_if(program.operations, [](const Operation& operation) {
    return operation.code == Opcode::kLimit || operation.code == Opcode::kFail ||
           Print(operation).find("Aligned") != std::string::npos;
  });
  program.heap = {};
  program.operations.resize(1000 - std::ranges::count(ending, '\n'));
  return Print(program) + ending;
}

class Minimize : public Cli::Fixture {
 protected:
  Minimize() {
    Use(kStaleMembers);
    InstallInBothBuilds("record", fs::absolute("models/faults/force-update-only-roots.record"));
  }

  void Use(const char* replayer) const { InstallInBothBuilds("replay", fs::absolute(replayer)); }

  // The result's heap settings and operations, once it is seen to fail as it records.
  std::string Minimized(const std::string& trace, const std::string& kind,
                        const std::string& timeout = "10s") {
    const Path out = folder_ / "out.trace";
    const Result result =
        Testbed({"minimize", Write("in.trace", trace), "-o", out, "--timeout", timeout});
    EXPECT_EQ(result.exit_code, 1) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("; locally minimal"));
    EXPECT_EQ(Testbed({"replay", "--bisect", "--timeout", timeout, out}).exit_code, 1);
    Program program = ReadInput(out).program;
    EXPECT_EQ(std::exchange(program.provenance, {}).oracle, kind);
    return Print(program).substr(std::string_view("version 1\n").size());
  }

  std::string Refusal(const std::vector<std::string>& arguments, int exit_code = 2) {
    const Result result = Testbed(arguments);
    EXPECT_EQ(result.exit_code, exit_code) << result.output << result.errors;
    return result.errors;
  }

  const Path input_ = Write("it's.trace", kStaleMember);
};

TEST_F(Minimize, ShrinksAnOracleFailureWithItsOperandsAndSettings) {
  EXPECT_EQ(Minimized(kStaleMember, "dangling"), "new r0 Node\nstore r0.0 r0\ncollect move=all\n");
}

TEST_F(Minimize, ShrinksASanitizerReportAmongAThousandOperations) {
  Use(kHangAndStaleRead);
  EXPECT_EQ(
      Minimized(ThousandOperations("new r5 Aligned16\ncollect move=all\n"), "use-after-poison"),
      "new r0 Aligned16\ncollect move=all\n");
}

TEST_F(Minimize, ShrinksAHangAndDoesNotDriftToAnotherFault) {
  Use(kHangAndStaleRead);
  // Without the `drop`, or with the type one lower, the stale read comes first.
  EXPECT_EQ(Minimized("version 1\nnew r1 Aligned16\ndrop r1\nnew r4 Aligned64\ncollect move=all\n",
                      "hang", "500ms"),
            "new r0 Aligned64\ncollect move=all\n");
}

TEST_F(Minimize, ConfirmsASmallHangWithAFifthOfTheTimeout) {
  Use(kHangAndStaleRead);
  const Path file =
      Write("hang.trace", "version 1\nfailure hang\nnew r4 Aligned64\ncollect move=all\n");
  EXPECT_THAT(Testbed({"minimize", file}).output,
              HasSubstr("failure hang no end after 2 s\nnew r0 Aligned64\n"));
}

TEST_F(Minimize, SeesASanitizerReportThatExitsWithZero) {
  Use(kHangAndStaleRead);
  const Path file = Write("stale.trace", "version 1\nnew r0 Aligned16\ncollect move=all\n");
  const Result result = Execute(
      {"tools/cli/testbed", "minimize", file},
      {{"TESTBED_ROOT", "."}, {"TESTBED_PROGRAMS", programs_}, {"ASAN_OPTIONS", "exitcode=0"}});
  EXPECT_EQ(result.exit_code, 1) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("failure use-after-poison"));
}

TEST_F(Minimize, OverwritesNothingUnasked) {
  const Path earlier = Write("it's.min.trace", "mine");
  EXPECT_THAT(Testbed({"minimize", input_}).output, HasSubstr("it'\\''s.min2.trace"));
  fs::create_symlink(input_, folder_ / "link");
  for (const char* const option : {"--output", "--cpp"}) {
    EXPECT_THAT(Refusal({"minimize", input_, option, folder_ / "link"}), HasSubstr("overwrite"));
  }
  EXPECT_THAT(Refusal({"explain", input_, "--html", input_}), HasSubstr("overwrite"));
  EXPECT_EQ(ReadFile(earlier), "mine");
  EXPECT_EQ(ReadFile(input_), kStaleMember);

  const Path neighbour = Write("it's.trace.partial", "mine");
  EXPECT_EQ(Testbed({"minimize", input_, "--in-place"}).exit_code, 1);
  EXPECT_EQ(ReadFile(neighbour), "mine");
  EXPECT_EQ(ReadFile(input_), ReadFile(folder_ / "it's.min2.trace"));
}

TEST_F(Minimize, KeepsATraceWhoseRecordedFailureIsHidden) {
  const std::string trace =
      "version 1\nfailure hang\nnew r0 Node\nstore r0.0 r0\ndrop r4\ncollect move=all\n";
  const Path file = Write("other.trace", trace);
  EXPECT_THAT(Refusal({"minimize", file, "--in-place"}), HasSubstr("was not replaced"));
  EXPECT_EQ(ReadFile(file), trace);
  EXPECT_THAT(Testbed({"minimize", file}).output, HasSubstr("not the recorded failure"));
}

TEST_F(Minimize, RefusesBadInputBeforeAnyWork) {
  EXPECT_THAT(Refusal({"minimize", Write("a.trace", "version 1\nmake r0\n")}),
              HasSubstr("a.trace:2"));
  EXPECT_THAT(Refusal({"minimize", input_, "-o", folder_ / "no/such"}),
              HasSubstr("does not exist"));
  EXPECT_THAT(Refusal({"minimize", input_, "-o", folder_}), HasSubstr("is a folder"));
  EXPECT_THAT(Refusal({"minimize", input_, "-o", folder_ / "x", "--cpp", folder_ / "x"}),
              HasSubstr("the trace goes to"));
  EXPECT_THAT(Refusal({"minimize", input_, "--time", "soon"}), HasSubstr("--time"));
  EXPECT_THAT(Refusal({"explain", input_}), HasSubstr("--html"));
  EXPECT_THAT(Testbed({"minimize", "--help"}).output, HasSubstr("--in-place"));
}

TEST_F(Minimize, WritesNothingForATraceThatHolds) {
  Use(kSound);
  const Result result = Testbed({"minimize", input_, "--json"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output, HasSubstr(R"("verdict": "held")"));
  EXPECT_FALSE(fs::exists(folder_ / "it's.min.trace"));
}

TEST_F(Minimize, WritesATestThatNeedsOnlyTheFrontDoor) {
  const Result result = Testbed({"minimize", input_, "--cpp", folder_ / "Test.cc", "--json"});
  EXPECT_THAT(result.output, HasSubstr(R"("locally_minimal": true)"));
  EXPECT_THAT(ReadFile(folder_ / "Test.cc"),
              AllOf(HasSubstr("Store(As<Node>(r0), 0, r0);"), HasSubstr("memory/Memory.h"),
                    Not(HasSubstr("Inspector")), Not(HasSubstr("models/"))));
}

// cpp:stale_member_test is the same file, on the real collector.
TEST_F(Minimize, AWrittenTestFailsOnTheBrokenCollector) {
  const Result result = Execute({"models/faults/force-update-only-roots.written_test"}, {});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.errors, HasSubstr("FAILED: "));
}

using Bisect = Minimize;

TEST_F(Bisect, BlamesOnlyTheRecordedFailure) {
  ASSERT_EQ(Testbed({"minimize", input_, "--in-place"}).exit_code, 1);
  EXPECT_EQ(Testbed({"replay", "--bisect", input_}).exit_code, 1);
  for (const char* const other : {"hang", "dangling a destructor can reach Node #1"}) {
    const Path file = Write("other.trace", std::string("version 1\nfailure ") + other +
                                               "\nnew r0 Node\nstore r0.0 r0\ncollect move=all\n");
    const Result result = Testbed({"replay", "--bisect", "--json", file});
    EXPECT_EQ(result.exit_code, 125);
    EXPECT_THAT(result.output, HasSubstr(R"("verdict": "cannot tell")"));
  }
  Use(kSound);
  EXPECT_EQ(Testbed({"replay", "--bisect", input_}).exit_code, 0);
}

TEST_F(Bisect, CannotTellWithoutAVerdict) {
  EXPECT_THAT(Refusal({"replay", "--bisect", input_}, 125), HasSubstr("records no failure"));
  Refusal({"replay", "--bisect", folder_ / "missing.trace"}, 125);
  Refusal({"replay", "--bisect", Write("new.trace", "version 99\nfailure graph\n")}, 125);
  Mock("replay", "exit 3");
  Refusal({"replay", "--bisect", Write("a.trace", "version 1\nfailure graph\n")}, 125);
}

}  // namespace
}  // namespace Models
