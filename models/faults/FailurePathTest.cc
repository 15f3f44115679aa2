// From detection to a saved trace that replays, on a collector that is really broken.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "models/program/Bytes.h"
#include "models/runner/Finding.h"
#include "models/runner/Input.h"
#include "tools/cli/Fixture.h"

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

fs::path Broken(const std::string& suffix) {
  return fs::absolute("models/faults/force-update-only-roots." + suffix);
}

class FailurePath : public Cli::Fixture {
 protected:
  FailurePath() { InstallInBothBuilds("replay", Broken("replay")); }

  // The report must show the one trace that was saved, which must fail as it says on the broken
  // collector, and hold on the real one.
  Models::Program ExpectSavedTraceReplays(const std::string& report) {
    std::vector<fs::path> traces;
    for (const fs::path& file : fs::directory_iterator(findings_)) {
      if (file.extension() == ".trace") traces.push_back(file);
    }
    EXPECT_EQ(traces.size(), 1) << report;
    const fs::path trace = traces.at(0);
    Models::Program program = Models::ReadInput(trace).program;
    const std::string headline = "ASSERTION FAILED: " + program.provenance.oracle + "\n";
    EXPECT_THAT(report, HasSubstr(headline));
    EXPECT_THAT(report, HasSubstr(Models::ReadFile(trace)));
    EXPECT_THAT(report, HasSubstr("./testbed replay "));
    EXPECT_THAT(report, HasSubstr(trace.filename().native()));
    EXPECT_NE(program.provenance.build, "");

    const Result broken = Testbed({"replay", trace});
    EXPECT_EQ(broken.exit_code, 1) << broken.errors;
    EXPECT_THAT(broken.output, HasSubstr(headline));
    EXPECT_THAT(broken.output, HasSubstr(program.provenance.difference));

    InstallInBothBuilds("replay", fs::absolute("models/runner/replay"));
    const Result sound = Testbed({"replay", trace});
    EXPECT_EQ(sound.exit_code, 0) << sound.output;
    EXPECT_THAT(sound.output, HasSubstr("the recorded failure was " + program.provenance.oracle));
    return program;
  }

  // Its name needs quoting in a command.
  const fs::path findings_ = folder_ / "the test's outputs";
};

TEST_F(FailurePath, APropertyFindsShrinksAndSavesIt) {
  const Result result =
      Execute({Broken("properties"), "--gtest_filter=Collector.AgreesWithTheModel"},
              {{"TEST_UNDECLARED_OUTPUTS_DIR", findings_}});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_LE(ExpectSavedTraceReplays(result.errors).operations.size(), 8);
}

TEST_F(FailurePath, TheFuzzTargetAbortsAndSavesIt) {
  const std::vector<uint8_t> bytes = Encode(Models::ReadInput(Broken("trace")).program);
  const fs::path input = Write("input", {bytes.begin(), bytes.end()});
  const Result result =
      Execute({Broken("fuzz_replay"), input}, {{"TEST_UNDECLARED_OUTPUTS_DIR", findings_}});
  EXPECT_EQ(result.exit_code, 128 + SIGABRT);
  EXPECT_EQ(Testbed({"replay", input}).exit_code, 1);
  ExpectSavedTraceReplays(result.errors);
}

TEST_F(FailurePath, CheckGivesTheFindingAsItsVerdict) {
  MockEveryStage();
  InstallInBothBuilds("properties", Broken("properties"));
  const Result result = Testbed({"check", "--time", "1m", "--dir", findings_});
  EXPECT_EQ(result.exit_code, 1) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("Fault found by collector properties"));
  EXPECT_THAT(result.output, HasSubstr("test'\\''s outputs"));
  ExpectSavedTraceReplays(result.output);
}

TEST_F(FailurePath, ReplayNamesTheLineAndTheOracle) {
  const Result result = Testbed({"replay", "--json", Broken("trace")});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr(R"("line": 5)"));
  EXPECT_THAT(result.output, HasSubstr(R"("failure": "dangling")"));
}

}  // namespace
