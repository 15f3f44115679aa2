#include <gmock/gmock.h>

#include "models/runner/Finding.h"
#include "tools/cli/Fixture.h"

namespace Cli {
namespace {

using std::filesystem::absolute;
using testing::HasSubstr;

class ExploreCommand : public Fixture {
 protected:
  Result Explore() {
    return Testbed({"explore", "--bound", "quick", "--jobs", "2", "--dir", folder_ / "a b"});
  }
};

TEST_F(ExploreCommand, TheQuickBoundHolds) {
  InstallInBothBuilds("explore", absolute("properties/explore/explore"));
  const Result result = Explore();
  EXPECT_EQ(result.exit_code, 0) << result.output << result.errors;
  // 1 + 8 + 324 graphs of up to two objects.
  EXPECT_THAT(result.output, testing::ContainsRegex("Collect +333 +333  up to 2 objects"));
  EXPECT_THAT(result.output, HasSubstr("No fault found"));
}

TEST_F(ExploreCommand, APlantedFaultGivesATraceThatReplays) {
  InstallInBothBuilds("explore", absolute("models/faults/force-update-only-roots.explore"));
  InstallInBothBuilds("replay", absolute("models/faults/force-update-only-roots.replay"));
  const Result result = Explore();
  ASSERT_EQ(result.exit_code, 1) << result.output << result.errors;
  Path trace;
  for (const Path& file : std::filesystem::directory_iterator(folder_ / "a b")) {
    if (file.extension() == ".trace") trace = file;
  }
  EXPECT_THAT(result.output, HasSubstr(Models::ReplayCommand(trace)));
  EXPECT_EQ(Testbed({"replay", trace}).exit_code, 1);
  InstallInBothBuilds("replay", absolute("models/runner/replay"));
  EXPECT_EQ(Testbed({"replay", trace}).exit_code, 0);
}

TEST_F(ExploreCommand, AWorkerThatDiesIsAFinding) {
  Mock("explore", "echo last words; kill -SEGV $$");
  const Result result = Explore();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("last words"));
}

TEST_F(ExploreCommand, AWorkerThatCoversNothingGivesNoVerdict) {
  Mock("explore", "exit 0");
  const Result result = Explore();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("without covering"));
}

TEST_F(ExploreCommand, AnUnknownBoundIsRefused) {
  const Result result = Testbed({"explore", "--bound", "5"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("--bound"));
}

}  // namespace
}  // namespace Cli
